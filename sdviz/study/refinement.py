"""A score as the expert is revising it."""

from dataclasses import dataclass, field, replace
from typing import Self

from sdviz.analysis.scoring.score import Score
from sdviz.study.history import Undoable


@dataclass(frozen=True)
class Version:
    """`loaded` is the score from a file that this one descends from, to compare it with."""

    score: Score = field(default_factory=Score)
    loaded: Score = field(default_factory=Score)


@dataclass(frozen=True)
class Refinement(Undoable[Version]):
    TRACKED = "version"
    version: Version = field(default_factory=Version)

    @property
    def score(self) -> Score:
        return self.version.score

    @property
    def loaded(self) -> Score:
        return self.version.loaded

    def with_score(self, score: Score) -> Self:
        return self.changed_to(Version(score, self.loaded))

    def loading(self, score: Score) -> Self:
        return self.changed_to(Version(score, score))

    def without_exclusions(self) -> Self:
        """For when the table's rows have moved, and a position would name another patient."""

        def cleared(each: Version) -> Version:
            return Version(*(replace(score, excluded=()) for score in (each.score, each.loaded)))

        earlier, undone = (tuple(map(cleared, steps)) for steps in (self.earlier, self.undone))
        return type(self)(cleared(self.version), earlier=earlier, undone=undone)
