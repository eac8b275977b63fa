"""The expert's decisions, as one frozen value that travels as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

from sdviz.core.question import Question
from sdviz.errors import SdvizError
from sdviz.search.settings import Settings

# As many as there are colours that everyone can tell apart.
MOST_PICKS = 8


@dataclass(frozen=True)
class Pick:
    """A chosen rule. It keeps its name and its colour, a place in the palette, in every view."""

    rule: str
    name: str
    colour: int


@dataclass(frozen=True)
class Study:
    """`table` is the id under which the server holds the data."""

    table: str
    question: Question
    settings: Settings = Settings()  # noqa: RUF009 (frozen)
    picks: tuple[Pick, ...] = ()

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        picks = tuple(Pick(**pick) for pick in saved["picks"])
        return cls(
            saved["table"], question_from(saved["question"]), Settings(**saved["settings"]), picks
        )

    def toggled(self, rule: str, letter: str) -> Self:
        """Drop the rule if it is picked. If not, pick it under the first free name and colour."""
        others = tuple(pick for pick in self.picks if pick.rule != rule)
        if len(others) < len(self.picks):
            return replace(self, picks=others)
        if len(others) >= MOST_PICKS:
            raise SdvizError(f"Up to {MOST_PICKS} groups can be compared. Untick one first.")
        name = next(
            f"{letter}{n}" for n in count(1) if all(p.name != f"{letter}{n}" for p in others)
        )
        colour = next(n for n in count() if all(pick.colour != n for pick in others))
        return replace(self, picks=(*others, Pick(rule, name, colour)))


def question_from(saved: Mapping[str, Any]) -> Question:
    asked: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in saved.items()}
    return Question(**asked)
