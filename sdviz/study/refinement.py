"""A score as the expert is revising it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sdviz.analysis.scoring.score import Score
from sdviz.study.history import Undoable


@dataclass(frozen=True)
class Refinement(Undoable):
    """`loaded` is the score as it last came from a file, to compare the revisions with."""

    TRACKED = "score"
    score: Score = field(default_factory=Score)
    loaded: Score = field(default_factory=Score)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        score, loaded = (Score.from_dict(saved[name]) for name in ("score", "loaded"))
        earlier, undone = (tuple(map(Score.from_dict, saved[n])) for n in ("earlier", "undone"))
        return cls(score, loaded, earlier=earlier, undone=undone)

    def loading(self, score: Score) -> Self:
        return replace(self.changed_to(score), loaded=score)

    def without_exclusions(self) -> Self:
        """For when the table's rows have moved, and a position would name another patient."""
        score, loaded = (replace(each, excluded=()) for each in (self.score, self.loaded))
        earlier, undone = (
            tuple(replace(each, excluded=()) for each in scores)
            for scores in (self.earlier, self.undone)
        )
        return type(self)(score, loaded, earlier=earlier, undone=undone)
