"""How to search and how to rank. Values are checked here, once."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Literal

from sdviz.core.cohort import Census
from sdviz.core.measures import MEASURES, Measure
from sdviz.errors import SdvizError, suggestion

Cuts = int | Literal["all"]

DEFAULT_CUTS = 32
LIMITS = {"depth": 10, "width": 1_000, "top": 10_000}
LIMITS |= {"population": 2_000, "generations": 100_000, "evaluations": 10_000_000}
DISCRETISERS = ("cuts", "fayyad-irani", "equal-frequency")
FUZZY_LABELS = (3, 5, 7)


class _Unset(str):
    """A default name, told apart from the same name chosen by the caller."""


_METHOD, _MEASURE = _Unset("guided"), _Unset("qg")


@dataclass(frozen=True)
class Settings:
    """None stands for a default that depends on the cohort or on the method.

    `start` is the text of a rule to search within, and `depth` then counts added conditions.
    With it, `method` and `measure` are beam and binomial unless they are given.
    `min_support` is a share of all units, TP / N; the larger of it and `min_tp` applies.
    `generations` is the budget of cgba and `evaluations` that of nmeef.
    """

    method: str = _METHOD
    measure: str = _MEASURE
    g: float | None = None
    c: float = 2.0
    depth: int = 3
    width: int = 20
    top: int = 10
    min_tp: int | None = None
    cuts: Cuts | None = None
    negations: bool = True
    distinct: bool | None = None
    seed: int = 0
    force: bool = False
    start: str | None = None
    discretise: str = "cuts"
    bins: int = 10
    fuzzy_labels: int = 3
    population: int = 50
    generations: int = 100
    evaluations: int = 10_000
    min_confidence: float | None = None
    min_support: float | None = None

    def __post_init__(self) -> None:
        for name, from_start in (("method", "beam"), ("measure", "binomial")):
            if isinstance(unset := getattr(self, name), _Unset):
                object.__setattr__(self, name, str(unset) if self.start is None else from_start)
        if self.measure not in MEASURES:
            raise SdvizError(
                f"There is no measure '{self.measure}'. {suggestion(str(self.measure), MEASURES)}"
            )
        for name, value in (("g", 1 if self.g is None else self.g), ("c", self.c)):
            if not isinstance(value, Real) or not 1e-9 <= float(value) <= 1e12:
                raise SdvizError(f"{name} must be a number above 0 (1e-9 to 1e12), not {value!r}.")
        for name, most in LIMITS.items():
            require_count(name, getattr(self, name), most)
        if self.min_tp is not None:
            require_count("min_tp", self.min_tp, 10**9)
        if self.cuts not in (None, "all"):
            require_count("cuts", self.cuts, 10**9, "'all' or ")
        if self.discretise not in DISCRETISERS:
            hint = suggestion(str(self.discretise), DISCRETISERS)
            raise SdvizError(f"There is no way to discretise called '{self.discretise}'. {hint}")
        if not isinstance(self.bins, Integral) or not 2 <= self.bins <= 1_000:
            raise SdvizError(f"bins must be a whole number from 2 to 1,000, not {self.bins!r}.")
        if not isinstance(self.fuzzy_labels, Integral) or self.fuzzy_labels not in FUZZY_LABELS:
            raise SdvizError(f"fuzzy_labels must be 3, 5 or 7, not {self.fuzzy_labels!r}.")
        for name in ("min_confidence", "min_support"):
            share = getattr(self, name)
            if share is not None and not (isinstance(share, Real) and 0 <= float(share) < 1):
                raise SdvizError(f"{name} must be at least 0 and below 1, not {share!r}.")

    def within(self, start: str) -> "Settings":
        """These settings for a search from a rule, with that search's method and measure."""
        return replace(self, start=start, method=_METHOD, measure=_MEASURE)

    def g_for(self, census: Census) -> float:
        return max(1.0, census.negatives / 16) if self.g is None else self.g

    def measure_for(self, census: Census) -> Measure:
        return MEASURES[self.measure](self.g_for(census), self.c)

    def min_tp_for(self, census: Census) -> int:
        units = census.positives + census.negatives
        # Rounded first, or 0.07 * 100 would ask for 8.
        supported = math.ceil(round((self.min_support or 0) * units, 9))
        return max(supported, self.min_tp or min(20, math.ceil(math.sqrt(census.positives))))

    @property
    def lists_distinct(self) -> bool:
        return self.method == "guided" if self.distinct is None else self.distinct


def g_range(census: Census) -> tuple[float, float]:
    """From the most specific to the most general. g is on the scale of the negatives."""
    return 0.1, max(100.0, census.negatives)


C_RANGE = (0.1, 50.0)


def require_count(name: str, value: object, most: int, other: str = "") -> None:
    if not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise SdvizError(f"{name} must be {other}a whole number from 1 to {most:,}, not {value!r}.")
