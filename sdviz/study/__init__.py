"""The expert's decisions, as one frozen value that travels as JSON. It holds no patient rows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import msgspec

from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.core.question import Question
from sdviz.evidence.holdout import Split
from sdviz.search.settings import Settings
from sdviz.study.file import File
from sdviz.study.picks import Picks
from sdviz.study.plan import Plan
from sdviz.study.refinement import Refinement
from sdviz.study.sealing import HoldOut, Opening
from sdviz.tables.examples import Stage
from sdviz.tables.options import PER_COLUMN, ReadOptions

_WORK = ("settings", "picks_by_outcome", "focus", "refinement", "exploring", "plan", "found_on")


@dataclass(frozen=True)
class Study:
    """`confirmed` says that the user has agreed to the question, which starts as a guess.

    Each outcome has its own picks, which are there on coming back to it. `focus` names the pick
    being edited, and is "" for a new one. While `exploring` is set, to a kind of error and whether
    the population is restricted, the score's errors are the outcome. `openings` outlast the
    hold-out that they opened. `found_on` is the file of a study that has moved to other data.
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
    plan: Plan = field(default_factory=Plan)
    hold_out: HoldOut | None = None
    openings: tuple[Opening, ...] = ()
    found_on: File | None = None

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])

    @classmethod
    def from_dict(cls, saved: object) -> Self:
        return msgspec.convert(saved, cls)

    def on_file(self, file: File) -> Self:
        """The same work on a file sent again, or on other data. There, row numbers mean nothing."""
        if file.digest == self.file.digest:
            return replace(self, file=file)
        origin = self.found_on or replace(self.file, id="")
        return replace(
            self._with_rows_moved(),
            file=file,
            reading=replace(self.reading, header_row=None, skip_rows=()),
            confirmed=False,
            plan=replace(self.plan, is_cohort=False),
            found_on=origin if self.picks_by_outcome and origin.digest != file.digest else None,
        )

    def read_with(self, options: ReadOptions) -> Self:
        rows = [(o.sheet, o.header_row, o.skip_rows, o.separator) for o in (self.reading, options)]
        study = self if rows[0] == rows[1] else self._with_rows_moved()
        if self.split and self._decides_the_split(self.reading) != self._decides_the_split(options):
            study = study.setting_aside(self.split)
        confirmed = self.confirmed and options.sheet == self.reading.sheet
        return replace(study, reading=options, confirmed=confirmed)

    def afresh(self) -> Self:
        """Without groups, score or settings. A hold-out stays sealed, and its record stands."""
        blank = {name: getattr(Study(self.file), name) for name in _WORK}
        return replace(self, **blank).asking(columns=None)

    def with_record_of(self, other: "Study") -> Self:
        """Going back to earlier work on a table does not undo what has been seen of it since."""
        if other.file.digest != self.file.digest:
            return self
        study = replace(self, openings=tuple(dict.fromkeys((*self.openings, *other.openings))))
        if self.split and other.is_explored and other.split != self.split:
            return replace(study, hold_out=HoldOut(self.split, explored=True))
        return study

    def setting_aside(self, split: Split) -> Self:
        return replace(self, hold_out=HoldOut(split, explored=self.is_explored))

    def planning(self, **changes: Any) -> Self:
        return replace(self, plan=replace(self.plan, **changes))

    @property
    def is_explored(self) -> bool:
        """A search is shown as soon as the outcome is confirmed."""
        return self.confirmed or bool(self.picks_by_outcome)

    @property
    def second_reading(self) -> ReadOptions:
        """For a second file: what was decided about the columns, and nothing about the layout."""
        return ReadOptions(
            **{name: getattr(self.reading, name) for name in (*PER_COLUMN, "decimal")}
        )

    @property
    def split(self) -> Split | None:
        return self.hold_out.split if self.hold_out else None

    def _decides_the_split(self, options: ReadOptions) -> list[object]:
        """The decisions that could let held-out rows in: those on any column that it may name."""
        named = f"{self.split.rule or ''} {self.split.bag or ''}".casefold() if self.split else ""
        decimal: list[object] = [self.split and self.split.rule and options.decimal]
        return decimal + [
            (option, column, value)
            for option in ("kinds", "missing", "keep", "levels")
            for column, value in getattr(options, option).items()
            if column.casefold() in named or options.labels.get(column, column).casefold() in named
        ]

    def _with_rows_moved(self) -> Self:
        study = replace(self, refinement=self.refinement.without_exclusions())
        # A share is drawn by place, so it now holds other patients.
        return study.setting_aside(self.split) if self.split and self.split.share else study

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
