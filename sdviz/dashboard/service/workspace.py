"""All that the server holds, and the one door through which a page reaches it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

from flask import Flask

from sdviz.applied.opened import Opened
from sdviz.core.question import Question, outcome_of
from sdviz.dashboard.service.jobs import Jobs, Tasks, key_of
from sdviz.dashboard.service.readers import Readers
from sdviz.dashboard.service.reading import Attempt, unlabelled
from sdviz.dashboard.service.store import Dropped, Reading, Source, Store
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.work import Work
from sdviz.errors import SdvizError
from sdviz.evidence.executors import Executor
from sdviz.search.work import Progress
from sdviz.study import Study
from sdviz.study.file import File
from sdviz.tables.examples import EXAMPLES, example_dataset
from sdviz.tables.options import only_for
from sdviz.tables.reading import Glimpse, relabelled
from sdviz.tables.schema import Table

# The one that the dashboard opens on. An example's id is its name.
EXAMPLE = "heart"


class NotReady(Exception):
    """The study's table is not open just now. The frame says why, so a view need say nothing."""


class Workspace:
    """`visitor` names the browser that is asking, and an upload is given only to its sender."""

    def __init__(
        self,
        server: Flask,
        visitor: Callable[[], str],
        most_bytes: int,
        executor: Executor | None = None,
    ) -> None:
        self.store, self._visitor, self._readers = Store(most_bytes), visitor, Readers()
        self.readings: Jobs[Reading] = Jobs(self.store, at_once=2)
        self.work = Work(server, executor)
        # The study that each link opens on.
        self.linked: dict[str, Study] = {}

        self.credits: dict[str, str] = {}
        for name in EXAMPLES:
            example = example_dataset(name)
            file = self.store.add(example.title, example.path.read_bytes(), None, name)
            columns = example.stage.columns if example.stage else None
            question = Question(example.target, example.positive, columns=columns, bag=example.bag)
            self.linked[name] = Study(file, example.reading, question, True, example.stages)
            self.credits[name] = example.credit
        self.hold(self.linked[EXAMPLE], example_dataset(EXAMPLE).table)

    def hold(self, study: Study, table: Table) -> Opened:
        """Keep a table that has been read already, as the reading of the study's file."""
        reading = _reading(study, Attempt(Glimpse(), table))
        self.store.set(self.reading_key(study), reading)
        return cast(Opened, reading.opened)

    def receive(self, name: str, data: bytes) -> File:
        return self.store.add(name, data, self._visitor())

    def find(self, digest: str, known: Iterable[File] = ()) -> File | None:
        """A file with this content, among the examples, the visitor's uploads and `known` ids."""
        visitor, examples = self._visitor(), [self.linked[name].file for name in EXAMPLES]
        files = (*known, *self.store.uploads(visitor), *examples)
        same = (self.store.source(file.id, visitor) for file in files if file.digest == digest)
        return next((s.file for s in same if s and s.file.digest == digest), None)

    def could_answer(self, study: Study, question: Question) -> bool:
        """Whether the study is on an open table of the user's own that has this outcome."""
        try:
            outcome_of(self.opened(study).table, question)
        except (NotReady, SdvizError):
            return False
        return study.file.id not in EXAMPLES

    def second(self, study: Study) -> Study | None:
        """A study that only serves to read the hold-out's file, where there is one."""
        if not (file := study.hold_out and study.hold_out.file):
            return None
        if (held := self.find(file.digest)) is None:
            raise SdvizError(f"{file.name} is not in memory. Load it again to use the hold-out.")
        return Study(held, study.second_reading)

    def second_table(self, study: Study) -> Table | None:
        """The hold-out's file, if it has one that is in memory and has been read."""
        try:
            second = self.second(study)
            return self.opened(second).table if second else None
        except (NotReady, SdvizError):
            return None

    @staticmethod
    def reading_key(study: Study) -> str:
        return key_of(study.file, study.reading, study.split)

    def reading_tasks(self, study: Study) -> Tasks[Reading]:
        task = partial(self._read, self._source(study), study)
        return {self.reading_key(study): task}

    def reading(self, study: Study) -> Reading:
        if self.store.source(study.file.id, self._visitor()) and (
            found := self.readings.result(self.reading_key(study))
        ):
            return found
        raise NotReady

    def opened(self, study: Study) -> Opened:
        if (opened := self.reading(study).opened) is None:
            raise NotReady
        return opened

    def view(self, study: Study) -> View:
        try:
            return View(study, self.opened(study), self.work)
        except SdvizError:
            raise NotReady from None

    def close(self) -> None:
        self.readings.close()
        self.work.close()
        self._readers.close()

    def _source(self, study: Study) -> Source:
        if not study.file.id:
            raise SdvizError(
                f"This study was made on {study.file.name}, and holds no patients. Open that file "
                "to go on, or another with the same columns to apply the groups to it."
            )
        source = self.store.source(study.file.id, self._visitor())
        if source is None or source.file != study.file:
            raise Dropped(study.file.name)
        return source

    def _read(self, source: Source, study: Study, progress: Progress) -> Reading:
        for earlier in self.store.readings(source.file):
            if unlabelled(earlier.options) == unlabelled(study.reading):
                return _reading(study, earlier.attempt)
        tried = self._readers.read(source.data, source.file.name, study.reading, progress)
        return _reading(study, tried)


def _reading(study: Study, tried: Attempt) -> Reading:
    file, options = study.file, study.reading
    if tried.table is None:
        return Reading(file, options, tried, None)
    table = relabelled(tried.table, only_for(options, tried.table.schema.by_name))
    try:
        return Reading(file, options, tried, Opened(table, study.split))
    except SdvizError as error:
        return Reading(file, options, tried, None, f"The hold-out no longer fits. {error}")
