"""A scoring rule base as one frozen value. Every fix returns a new one."""

from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Self

from sdviz.errors import SdvizError

DEFAULT_THRESHOLD = 41.0
# Points are added as whole millionths, so that 0.1 + 0.2 is not above a threshold of 0.3.
DECIMALS = 6
MOST_POINTS = 1_000_000
# In a score's file these stand in the place of a condition.
THRESHOLD, EXCLUDE = "threshold", "exclude case"


def checked_points(points: object) -> float:
    if not isinstance(points, Real) or not abs(float(points)) <= MOST_POINTS:
        raise SdvizError(f"Points must be a number within ±{MOST_POINTS:,}, not {points!r}.")
    if abs(round(float(points), DECIMALS) - float(points)) > 1e-9:
        raise SdvizError(f"Points may have {DECIMALS} decimals at most. Round {points!r}.")
    return round(float(points), DECIMALS) + 0.0


def checked_text(text: object, role: str) -> str:
    if text is None or not str(text).strip():
        raise SdvizError(f"The {role} is empty. Fill it in.")
    return str(text).strip()


@dataclass(frozen=True)
class ScoreRule:
    """Where the text `condition` is true, `points` count towards `diagnosis`."""

    diagnosis: str
    condition: str
    points: float

    def __post_init__(self) -> None:
        for role in ("diagnosis", "condition"):
            object.__setattr__(self, role, checked_text(getattr(self, role), role))
        object.__setattr__(self, "points", checked_points(self.points))
        if self.condition.casefold() in (THRESHOLD, EXCLUDE):
            raise SdvizError(f"'{self.condition}' is not a condition. Write one such as age > 60.")


@dataclass(frozen=True)
class Score:
    """A diagnosis is established where the points of its true rules sum to above its threshold.

    `thresholds` holds those that differ from the default, and `excluded` the row positions of
    cases to leave out. Diagnoses that differ only in letter case are one.
    """

    rules: tuple[ScoreRule, ...] = ()
    thresholds: tuple[tuple[str, float], ...] = ()
    excluded: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        # One form for each score, so that equal scores compare and hash alike.
        spellings: dict[str, str] = {}

        def spelled(diagnosis: str) -> str:
            name = checked_text(diagnosis, "diagnosis")
            return spellings.setdefault(name.casefold(), name)

        rules = tuple(replace(rule, diagnosis=spelled(rule.diagnosis)) for rule in self.rules)
        given = {spelled(name): checked_points(points) for name, points in self.thresholds}
        thresholds = sorted(pair for pair in given.items() if pair[1] != DEFAULT_THRESHOLD)
        for row in self.excluded:
            _require_row(row)
        object.__setattr__(self, "rules", rules)
        object.__setattr__(self, "thresholds", tuple(thresholds))
        object.__setattr__(self, "excluded", tuple(sorted(set(map(int, self.excluded)))))

    @property
    def diagnoses(self) -> tuple[str, ...]:
        names = [rule.diagnosis for rule in self.rules] + [name for name, _ in self.thresholds]
        return tuple(dict.fromkeys(names))

    def threshold(self, diagnosis: str) -> float:
        by_name = {name.casefold(): points for name, points in self.thresholds}
        return by_name.get(diagnosis.strip().casefold(), DEFAULT_THRESHOLD)

    def with_points(self, place: int, points: float) -> Self:
        return self._spliced(place, replace(self._rule(place), points=points))

    def with_condition(self, place: int, condition: str) -> Self:
        return self._spliced(place, replace(self._rule(place), condition=condition))

    def with_threshold(self, diagnosis: str, threshold: float) -> Self:
        return replace(self, thresholds=(*self.thresholds, (diagnosis, threshold)))

    def with_rule(self, diagnosis: str, condition: str, points: float) -> Self:
        return replace(self, rules=(*self.rules, ScoreRule(diagnosis, condition, points)))

    def without_rule(self, place: int) -> Self:
        self._rule(place)
        return self._spliced(place)

    def without_case(self, row: int) -> Self:
        return replace(self, excluded=(*self.excluded, row))

    def _rule(self, place: int) -> ScoreRule:
        if not 0 <= place < len(self.rules):
            raise SdvizError(
                f"The score has no rule at place {place}: it has {len(self.rules)}, counted from 0."
            )
        return self.rules[place]

    def _spliced(self, place: int, *rules: ScoreRule) -> Self:
        return replace(self, rules=(*self.rules[:place], *rules, *self.rules[place + 1 :]))


def _require_row(row: object) -> None:
    if not isinstance(row, Integral) or int(row) < 0:
        raise SdvizError(f"A case is excluded by its row position, from 0 up, not by {row!r}.")
