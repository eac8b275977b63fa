"""The conditions that a search may use, column by column."""

from dataclasses import dataclass, field, replace

import numpy as np

from sdviz.core.arrays import Floats, Ints, Values
from sdviz.core.cohort import Cohort
from sdviz.core.compiled import kernel
from sdviz.core.condition import Condition, Op
from sdviz.search.cuts import cut_offs
from sdviz.search.settings import Cuts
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
    `bins[i]` is a row of `sets`, which lists level codes padded with -1.
    """

    column: Column
    cuts: Floats | None
    points: Values | tuple[str, ...]
    ops: Ints
    bins: Ints
    shares: Floats
    has_gaps: bool
    sets: Ints = field(default_factory=lambda: np.empty((0, 0), np.int64))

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


def column_space(
    cohort: Cohort, name: str, cuts: Cuts, negations: bool, min_tp: int
) -> ColumnSpace:
    column = cohort.schema.column(name)
    values, counts = cohort.distinct(name)
    known = int(counts.sum())
    gaps = known < len(cohort.positive if cohort.bags is None else cohort.bags)
    censored = column.lower_limit is not None or column.upper_limit is not None

    if column.kind == "numeric" and (len(values) != 2 or censored):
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
