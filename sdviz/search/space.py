"""The conditions that a search may use, column by column."""

from dataclasses import dataclass, field, replace

import numpy as np

from sdviz.core.arrays import Floats, Ints, Values
from sdviz.core.cohort import Cohort
from sdviz.core.compiled import kernel
from sdviz.core.condition import Condition, Op
from sdviz.search.cuts import cut_offs, cuts_between
from sdviz.search.discretise import equal_frequency_gaps, fayyad_irani_gaps
from sdviz.search.fuzzy import Labels, fit_labels
from sdviz.search.settings import DEFAULT_CUTS, Cuts, Settings
from sdviz.tables.schema import Column

# `!=` is offered for this many of a column's commonest levels. Beyond them it removes under 3%.
MOST_NEGATIONS = 32

OPS: tuple[Op, ...] = ("<=", ">", "=", "!=", "in")
AT_MOST, ABOVE, EQUAL, UNEQUAL, ONE_OF = range(5)


@dataclass(frozen=True, eq=False)
class ColumnSpace:
    """Conditions on one column, in a fixed order: cuts ascending, and `=` before `!=`.

    The column's values fall into numbered bins: between `cuts`, or one for each level. Condition
    i compares the bin number with `bins[i]` by `OPS[ops[i]]`, and `points[bins[i]]` is the value
    that it is written with. `shares[i]` is the share of known rows that meet it. For `IN`,
    `bins[i]` is a row of `sets`, which lists level codes padded with -1. With `intervals`, each
    condition is one bin between the cuts, and `labels` are the bins' fuzzy labels if they have any.
    """

    column: Column
    cuts: Floats | None
    points: Values | tuple[str, ...]
    ops: Ints
    bins: Ints
    shares: Floats
    has_gaps: bool
    sets: Ints = field(default_factory=lambda: np.empty((0, 0), np.int64))
    intervals: bool = False
    labels: Labels | None = None

    def __len__(self) -> int:
        return len(self.ops)

    @property
    def bin_count(self) -> int:
        return len(self.points) if self.cuts is None else len(self.cuts) + 1

    def condition(self, i: int) -> Condition:
        if self.ops[i] == ONE_OF:
            levels = (self.column.levels[code] for code in self.sets[self.bins[i]] if code >= 0)
            return Condition(self.column.name, "in", tuple(levels))
        point = self.points[self.bins[i]]
        value = point if isinstance(point, str) else float(point)
        return Condition(self.column.name, OPS[self.ops[i]], value)

    def selector(self, i: int) -> tuple[Condition, ...]:
        """Condition i as it is printed: an interval has a bound on each side that is not open."""
        if not self.intervals:
            return (self.condition(i),)
        bounds: tuple[tuple[Op, int], ...] = ((">", i - 1), ("<=", i))
        return tuple(
            Condition(self.column.name, op, float(self.points[at]))
            for op, at in bounds
            if 0 <= at < len(self.points)
        )

    def with_sets(self, sets: list[tuple[int, ...]], cohort: Cohort) -> "ColumnSpace":
        """The same with an `IN` condition for each set of level codes, after all others."""
        if not sets:
            return self
        width = max(map(len, sets))
        padded = np.array([[*codes, *[-1] * (width - len(codes))] for codes in sets], np.int64)
        codes, counts = cohort.distinct(self.column.name)
        shares = np.zeros(len(self.points) + 1)
        shares[codes] = counts / counts.sum()
        return replace(
            self,
            ops=np.r_[self.ops, np.full(len(sets), ONE_OF)],
            bins=np.r_[self.bins, np.arange(len(sets))],
            shares=np.r_[self.shares, shares[padded].sum(axis=1)],
            sets=padded,
        )

    def binned(self, cohort: Cohort) -> Ints:
        """Each row's bin, or -1 where the value is missing."""
        values = cohort.values(self.column.name)
        return values if self.cuts is None else bin_numbers(values, self.cuts)


def threshold_space(cohort: Cohort, name: str, settings: Settings) -> ColumnSpace:
    cuts, min_tp = settings.cuts or DEFAULT_CUTS, settings.min_tp_for(cohort.census)
    return column_space(cohort, name, cuts, settings.negations, min_tp)


def chosen_space(cohort: Cohort, name: str, settings: Settings) -> ColumnSpace:
    """Thresholds or intervals, as `settings.discretise` says."""
    if settings.discretise == "cuts":
        return threshold_space(cohort, name, settings)
    column = cohort.schema.column(name)
    values, counts = cohort.distinct(name)
    if not _is_continuous(column, values):
        return threshold_space(cohort, name, settings)
    if settings.discretise == "equal-frequency":
        gaps = equal_frequency_gaps(counts, settings.bins)
    else:
        positive = cohort.positive if cohort.bags is None else cohort.positive[cohort.bags]
        # Missing values sort last, beyond every count.
        upto = np.sort(cohort.values(name)[positive]).searchsorted(values, "right")
        gaps = fayyad_irani_gaps(np.diff(upto, prepend=0), counts)
    edges = cuts_between(values[gaps], values[gaps + 1], values, column)
    return _interval_space(cohort, column, edges, values, counts)


def fuzzy_space(cohort: Cohort, name: str, settings: Settings) -> ColumnSpace:
    """The range in which each fuzzy label is the strongest, or else each level."""
    column = cohort.schema.column(name)
    values, counts = cohort.distinct(name)
    if not _is_continuous(column, values):
        return threshold_space(cohort, name, replace(settings, negations=False))
    labels = fit_labels(values, column, settings.fuzzy_labels)
    edges = np.array(labels.cuts if labels else ())
    return replace(_interval_space(cohort, column, edges, values, counts), labels=labels)


def _interval_space(
    cohort: Cohort, column: Column, edges: Floats, values: Floats, counts: Ints
) -> ColumnSpace:
    bins = np.arange(len(edges) + 1 if len(edges) else 0)
    rows = np.bincount(edges.searchsorted(values), counts, len(bins))[bins]
    shares, gaps = rows / max(counts.sum(), 1), _has_gaps(cohort, counts)
    ops = np.full(len(bins), EQUAL)
    return ColumnSpace(column, edges, edges, ops, bins, shares, gaps, intervals=True)


def _is_continuous(column: Column, values: Values) -> bool:
    """A numeric column of two exact values is treated as two levels."""
    censored = column.lower_limit is not None or column.upper_limit is not None
    return column.kind == "numeric" and (len(values) != 2 or censored)


def _has_gaps(cohort: Cohort, counts: Ints) -> bool:
    return int(counts.sum()) < len(cohort.positive if cohort.bags is None else cohort.bags)


def column_space(
    cohort: Cohort, name: str, cuts: Cuts, negations: bool, min_tp: int
) -> ColumnSpace:
    column = cohort.schema.column(name)
    values, counts = cohort.distinct(name)
    known, gaps = int(counts.sum()), _has_gaps(cohort, counts)

    if _is_continuous(column, values):
        edges = cut_offs(values, counts, column, cuts)
        bins, ops = np.divmod(np.arange(2 * len(edges)), 2)
        below = counts.cumsum()[values.searchsorted(edges, "right") - 1][bins] / max(known, 1)
        shares = np.where(ops == AT_MOST, below, 1 - below)
        return ColumnSpace(column, edges, edges, ops, bins, shares, gaps)

    # A level with fewer rows than the least TP cannot be part of any rule.
    equal = np.flatnonzero(counts >= min_tp) if len(values) > 1 else np.arange(0)
    unequal = np.arange(0)
    if negations and len(values) > 2:
        unequal = np.sort(np.argsort(-counts, kind="stable")[:MOST_NEGATIONS])
    chosen = np.concatenate([equal, unequal])
    ops = np.where(np.arange(len(chosen)) < len(equal), EQUAL, UNEQUAL)
    shares = np.where(ops == EQUAL, counts[chosen], known - counts[chosen]) / max(known, 1)
    if column.kind == "numeric":
        return ColumnSpace(column, values[:1], values, ops, chosen, shares, gaps)
    return ColumnSpace(column, None, column.levels, ops, values[chosen], shares, gaps)


@kernel
def bin_numbers(values: Floats, cuts: Floats) -> Ints:
    """The cuts below each value, or -1 for NaN. A binary search, in steps that vectorise."""
    size = 1
    while size <= len(cuts):
        size *= 2
    padded = np.full(size, np.inf)
    for i in range(len(cuts)):
        padded[i] = cuts[i]
    bins = np.zeros(len(values), np.int32)
    for start in range(0, len(values), 2048):
        block, found = values[start : start + 2048], bins[start : start + 2048]
        step = size // 2
        while step:
            for i in range(len(block)):
                found[i] += step * (padded[np.uint32(found[i] + step - 1)] < block[i])
            step //= 2
        for i in range(len(block)):
            found[i] -= np.isnan(block[i])
    return bins
