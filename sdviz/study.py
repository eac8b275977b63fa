"""The expert's decisions, as one frozen value that travels as JSON. It holds no patient rows."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from typing import Any, Self

from sdviz.core.question import Question
from sdviz.errors import SdvizError
from sdviz.search.settings import Settings
from sdviz.tables.examples import Stage
from sdviz.tables.options import ReadOptions

# As many as there are colours that everyone can tell apart.
MOST_PICKS = 8


@dataclass(frozen=True)
class File:
    """`id` is what the server holds the file under, and `digest` a hash of its content."""

    id: str
    name: str
    digest: str


@dataclass(frozen=True)
class Pick:
    """A chosen rule. It keeps its name and its colour, a place in the palette, in every view."""

    rule: str
    name: str
    colour: int


@dataclass(frozen=True)
class Study:
    """`confirmed` says that the user has agreed to the question, which starts as a guess.

    Each outcome has its own picks, which are there on coming back to it.
    """

    file: File
    reading: ReadOptions = field(default_factory=ReadOptions)
    question: Question = field(default_factory=lambda: Question(""))
    confirmed: bool = False
    stages: tuple[Stage, ...] = ()
    settings: Settings = field(default_factory=Settings)
    picks_by_outcome: Mapping[str, tuple[Pick, ...]] = field(default_factory=dict)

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
        )

    def on_file(self, file: File) -> Self:
        """The same work on a file sent again. If it has changed, row numbers mean nothing now."""
        if file.digest == self.file.digest:
            return replace(self, file=file)
        reading = replace(self.reading, header_row=None, skip_rows=())
        return replace(self, file=file, reading=reading, confirmed=False)

    def asking(self, **changes: Any) -> Self:
        return replace(self, question=replace(self.question, **changes))

    @property
    def picks(self) -> tuple[Pick, ...]:
        return self.picks_by_outcome.get(self._outcome, ())

    @property
    def has_picked(self) -> bool:
        """Whether groups were ever picked for this outcome, even if all were dropped again."""
        return self._outcome in self.picks_by_outcome

    def with_picks(self, picks: Iterable[Pick]) -> Self:
        return replace(
            self, picks_by_outcome={**self.picks_by_outcome, self._outcome: tuple(picks)}
        )

    def toggled(self, rule: str, letter: str) -> Self:
        """Drop the rule if it is picked. If not, pick it under the first free name and colour."""
        others = [pick for pick in self.picks if pick.rule != rule]
        if len(others) < len(self.picks):
            return self.with_picks(others)
        if len(others) >= MOST_PICKS:
            raise SdvizError(f"Up to {MOST_PICKS} groups can be compared. Untick one first.")
        names, colours = {pick.name for pick in others}, {pick.colour for pick in others}
        name = next(f"{letter}{n}" for n in count(1) if f"{letter}{n}" not in names)
        colour = next(n for n in count() if n not in colours)
        return self.with_picks([*others, Pick(rule, name, colour)])

    @property
    def _outcome(self) -> str:
        return json.dumps([self.question.target, self.question.positive])


def _frozen(saved: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value for name, value in saved.items()
    }
