"""Fuzzy labels such as Low and High, and the degree to which a unit meets a rule made of them."""

import math
from dataclasses import dataclass

import numpy as np

from sdviz.core.arrays import Floats
from sdviz.core.cohort import Cohort
from sdviz.search.cuts import roundest
from sdviz.tables.schema import Column

_NAMES = ("Extremely low", "Very low", "Low", "Medium", "High", "Very high", "Extremely high")
# A printed bound lies within this share of a label's spacing from where two labels cross.
_LEEWAY = 0.1


@dataclass(frozen=True)
class Labels:
    """Evenly spaced triangles with their tips at `peaks`.

    Label j is the strongest in (cuts[j - 1], cuts[j]], and those crisp ranges are what is counted.
    """

    peaks: tuple[float, ...]
    cuts: tuple[float, ...]

    @property
    def names(self) -> tuple[str, ...]:
        unused = (len(_NAMES) - len(self.peaks)) // 2
        return _NAMES[unused : len(_NAMES) - unused]

    def membership(self, label: int, values: Floats) -> Floats:
        """Values beyond the outer peaks count as at them, and missing ones belong to no label."""
        heights = np.arange(len(self.peaks)) == label
        degrees: Floats = np.interp(values, self.peaks, heights)
        return np.nan_to_num(degrees)


def fit_labels(values: Floats, column: Column, count: int) -> Labels | None:
    """Labels over the range of these distinct values and within the detection limits, if any."""
    if len(values) < 2:
        return None
    low = values[0] if column.lower_limit is None else max(values[0], column.lower_limit)
    high = values[-1] if column.upper_limit is None else min(values[-1], column.upper_limit)
    marks = np.linspace(low, high, 2 * count - 1)
    if not (np.diff(marks) > 0).all():
        return None
    peaks, crossings = marks[::2], marks[1::2]
    leeway = _LEEWAY * (peaks[1] - peaks[0])
    # Rounding stays in the crossing's gap, so every value keeps its strongest label.
    above = values.searchsorted(crossings, "right")
    lows = np.maximum(values[above - 1], crossings - leeway)
    highs = np.minimum(values[above], crossings + leeway)
    return Labels(tuple(peaks.tolist()), tuple(map(roundest, lows, highs)))


def unit_degrees(cohort: Cohort, memberships: list[Floats]) -> Floats:
    """A row's degree is its least membership, and a bag's that of its `min_instances`-th best."""
    degrees: Floats = np.min(memberships, axis=0)
    if cohort.bags is None:
        return degrees
    best_first = degrees[np.lexsort((-degrees, cohort.bags))]
    places = cohort.sizes.cumsum() - cohort.sizes + cohort.min_instances - 1
    return np.where(cohort.sizes >= cohort.min_instances, best_first.take(places, mode="clip"), 0)


def fuzzy_confidence(cohort: Cohort, memberships: list[Floats]) -> float:
    """The positives' share of all the units' degrees; 0 when nothing matches."""
    degrees = unit_degrees(cohort, memberships)
    # Exact sums do not depend on the order of the rows.
    total = math.fsum(degrees[degrees > 0])
    return math.fsum(degrees[cohort.positive]) / total if total else 0.0
