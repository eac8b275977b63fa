"""All that the server holds, and the one door through which a page reaches it."""

from collections.abc import Callable
from functools import partial
from typing import cast

from flask import Flask

from sdviz.analysis.hulls import Hulls
from sdviz.core.question import Question
from sdviz.dashboard.service.jobs import Jobs, Tasks, key_of
from sdviz.dashboard.service.opened import Opened
from sdviz.dashboard.service.readers import Readers
from sdviz.dashboard.service.reading import Attempt, unlabelled
from sdviz.dashboard.service.results import result_cache
from sdviz.dashboard.service.store import Dropped, Reading, Source, Store
from sdviz.dashboard.service.view import View
from sdviz.errors import SdvizError
from sdviz.search.findings import Findings
from sdviz.search.work import Progress
from sdviz.study import File, Study
from sdviz.tables.examples import EXAMPLES, example_dataset
from sdviz.tables.options import ReadOptions, only_for
from sdviz.tables.reading import Glimpse, relabelled
from sdviz.tables.schema import Table

# The one that the dashboard opens on. An example's id is its name.
EXAMPLE = "heart"
_RESULT_BYTES = 200_000_000


class NotReady(Exception):
    """The study's table is not open just now. The frame says why, so a view need say nothing."""


class Workspace:
    """`visitor` names the browser that is asking, and an upload is given only to its sender."""

    def __init__(self, server: Flask, visitor: Callable[[], str], most_bytes: int) -> None:
        self.store, self._visitor, self._readers = Store(most_bytes), visitor, Readers()
        # Each kind of job has threads of its own, so that hulls never hold up a list.
        self.readings: Jobs[Reading] = Jobs(self.store, at_once=2)
        self.searches: Jobs[Findings] = Jobs(result_cache(server, _RESULT_BYTES), at_once=8)
        self.sweeps: Jobs[Hulls] = Jobs(result_cache(server, _RESULT_BYTES // 10), at_once=2)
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
        reading = _reading(study.file, study.reading, Attempt(Glimpse(), table))
        self.store.set(key_of(study.file, study.reading), reading)
        return cast(Opened, reading.opened)

    def receive(self, name: str, data: bytes) -> File:
        return self.store.add(name, data, self._visitor())

    def reading_tasks(self, study: Study) -> Tasks[Reading]:
        task = partial(self._read, self._source(study), study.reading)
        return {key_of(study.file, study.reading): task}

    def reading(self, study: Study) -> Reading:
        if self.store.source(study.file.id, self._visitor()) and (
            found := self.readings.result(key_of(study.file, study.reading))
        ):
            return found
        raise NotReady

    def opened(self, study: Study) -> Opened:
        if (opened := self.reading(study).opened) is None:
            raise NotReady
        return opened

    def view(self, study: Study) -> View:
        try:
            return View(study, self.opened(study), self.searches, self.sweeps)
        except SdvizError:
            raise NotReady from None

    def close(self) -> None:
        for jobs in (self.readings, self.searches, self.sweeps):
            jobs.close()
        self._readers.close()

    def _source(self, study: Study) -> Source:
        source = self.store.source(study.file.id, self._visitor())
        if source is None or source.file != study.file:
            raise Dropped(study.file.name)
        return source

    def _read(self, source: Source, options: ReadOptions, progress: Progress) -> Reading:
        for earlier in self.store.readings(source.file):
            if unlabelled(earlier.options) == unlabelled(options):
                return _reading(source.file, options, earlier.attempt)
        tried = self._readers.read(source.data, source.file.name, options, progress)
        return _reading(source.file, options, tried)


def _reading(file: File, options: ReadOptions, tried: Attempt) -> Reading:
    if tried.table is None:
        return Reading(file, options, tried, None)
    table = relabelled(tried.table, only_for(options, tried.table.schema.by_name))
    return Reading(file, options, tried, Opened(table))
