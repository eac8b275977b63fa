"""The expert's decisions, as one frozen value that travels as JSON. It holds no patient rows."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.core.question import Question
from sdviz.search.settings import Settings
from sdviz.study.picks import Pick, Picks
from sdviz.study.refinement import Refinement
from sdviz.tables.examples import Stage
from sdviz.tables.options import ReadOptions


@dataclass(frozen=True)
class File:
    """`id` is what the server holds the file under, and `digest` a hash of its content."""

    id: str
    name: str
    digest: str


@dataclass(frozen=True)
class Study:
    """`confirmed` says that the user has agreed to the question, which starts as a guess.

    Each outcome has its own picks, which are there on coming back to it. `focus` names the pick
    being edited, and is "" for a new one. While `exploring` is set, to a kind of error and whether
    the population is restricted, the score's errors are the outcome.
    """

    file: File
    reading: ReadOptions = field(default_factory=ReadOptions)
    question: Question = field(default_factory=lambda: Question(""))
    confirmed: bool = False
    stages: tuple[Stage, ...] = ()
    settings: Settings = field(default_factory=Settings)
    picks_by_outcome: Mapping[str, Picks] = field(default_factory=dict)
    focus: str | None = None
    refinement: Refinement = field(default_factory=Refinement)
    exploring: tuple[str, bool] | None = None

    def to_dict(self) -> dict[str, Any]:
        saved: dict[str, Any] = json.loads(json.dumps(asdict(self)))
        return saved

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        return cls(
            File(**saved["file"]),
            ReadOptions.from_dict(saved["reading"]),
            Question(**_frozen(saved["question"])),
            saved["confirmed"],
            tuple(Stage(**_frozen(stage)) for stage in saved["stages"]),
            Settings(**saved["settings"]),
            {
                outcome: tuple(Pick(**_frozen(pick)) for pick in picks)
                for outcome, picks in saved["picks_by_outcome"].items()
            },
            saved["focus"],
            Refinement.from_dict(saved["refinement"]),
            _frozen(saved)["exploring"],
        )

    def on_file(self, file: File) -> Self:
        """The same work on a file sent again. If it has changed, row numbers mean nothing now."""
        if file.digest == self.file.digest:
            return replace(self, file=file)
        reading = replace(self.reading, header_row=None, skip_rows=())
        refinement = self.refinement.without_exclusions()
        return replace(self, file=file, reading=reading, confirmed=False, refinement=refinement)

    def read_with(self, options: ReadOptions) -> Self:
        rows = [(o.sheet, o.header_row, o.skip_rows, o.separator) for o in (self.reading, options)]
        refinement = self.refinement if rows[0] == rows[1] else self.refinement.without_exclusions()
        confirmed = self.confirmed and options.sheet == self.reading.sheet
        return replace(self, reading=options, refinement=refinement, confirmed=confirmed)

    def with_stages(self, stages: tuple[Stage, ...]) -> Self:
        """A search at one of the stages follows that stage's new attributes."""
        ticked = set(self.question.columns or ())
        for old, new in zip(self.stages, stages, strict=False):
            if ticked and set(old.columns) == ticked and len(stages) == len(self.stages):
                return replace(self.asking(columns=new.columns), stages=stages)
        return replace(self, stages=stages)

    def asking(self, **changes: Any) -> Self:
        return replace(self, question=replace(self.question, **changes))

    @property
    def errors(self) -> ScoreErrors | None:
        return self.exploring and ScoreErrors(self.refinement.score, *self.exploring)

    @property
    def picks(self) -> Picks:
        return self.picks_by_outcome.get(self._outcome, ())

    @property
    def has_picked(self) -> bool:
        """Whether groups were ever picked for this outcome, even if all were dropped again."""
        return self._outcome in self.picks_by_outcome

    def with_picks(self, picks: Picks) -> Self:
        return replace(self, picks_by_outcome={**self.picks_by_outcome, self._outcome: picks})

    @property
    def _outcome(self) -> str:
        return json.dumps([self.question.target, self.question.positive, self.exploring])


def _frozen(saved: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value for name, value in saved.items()
    }
