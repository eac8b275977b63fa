"""Principal and supporting factors: a group's true positives against all negatives.

The p-values are not adjusted, and the group was chosen on the same data. They are exploratory.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, log_ndtr

from sdviz.core.arrays import Floats, Ints, Mask, Values
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition, Value, is_known
from sdviz.core.measures import binomial
from sdviz.core.rule import Rule
from sdviz.core.significance import LEVEL
from sdviz.search.cuts import cut_offs
from sdviz.search.space import bin_numbers
from sdviz.tables.schema import Column

MOST_INTERVALS = 30
LEAST_IN_INTERVAL = 5


@dataclass(frozen=True)
class Factor:
    """It holds for `positives` of the `known_positives` true positives that have a value for it,
    and for `negatives` of all `known_negatives`. Chi-square is Pearson's, without Yates's term."""

    condition: Condition
    positives: int
    known_positives: int
    negatives: int
    known_negatives: int

    @property
    def positive_share(self) -> float | None:
        return self.positives / self.known_positives if self.known_positives else None

    @property
    def negative_share(self) -> float | None:
        return self.negatives / self.known_negatives if self.known_negatives else None

    @property
    def phi(self) -> float:
        return self._z / math.sqrt(max(self.known_positives + self.known_negatives, 1))

    @property
    def chi_square(self) -> float:
        return self._z**2

    @property
    def log_p(self) -> float:
        return min(0.0, math.log(2) + float(log_ndtr(-abs(self._z))))

    @property
    def p(self) -> float:
        return math.exp(self.log_p)

    @property
    def _z(self) -> float:
        known = self.known_positives, self.known_negatives
        return float(binomial(self.positives, self.negatives, *known))


@dataclass(frozen=True)
class Factors:
    """`principal` are the rule's conditions in its order, and `supporting` fall by phi."""

    principal: tuple[Factor, ...]
    supporting: tuple[Factor, ...]

    @property
    def query(self) -> tuple[Condition, ...]:
        return tuple(factor.condition for factor in (*self.principal, *self.supporting))


def factors(cohort: Cohort, rule: Rule) -> Factors:
    """Supporting factors come from the searched columns that the rule does not use."""
    cohort.require_analysable(rule.columns, rule)
    compared = cohort.cover(rule) | ~cohort.positive
    candidates = [
        _factor(cohort, condition, compared)
        for name in cohort.columns
        if name not in rule.columns
        for condition in _characteristic(cohort, cohort.schema.column(name), compared)
    ]
    supporting = [factor for factor in candidates if factor.phi > 0 and factor.p < LEVEL]
    return Factors(
        tuple(_factor(cohort, condition, compared) for condition in rule.conditions),
        tuple(sorted(supporting, key=lambda factor: -factor.phi)),
    )


def _factor(cohort: Cohort, condition: Condition, compared: Mask) -> Factor:
    alone = Rule((condition,))
    tp, fp = cohort.count(compared & cohort.cover(alone))
    pos, neg = cohort.count(compared & cohort.units(alone.known(cohort.table)))
    return Factor(condition, tp, pos, fp, neg)


def _characteristic(cohort: Cohort, column: Column, compared: Mask) -> list[Condition]:
    """If the column differs as a whole: its over-represented values, or its best bound."""
    values = cohort.unit_values(column.name)
    usable = compared & is_known(values)
    values, positive = values.compress(usable), cohort.positive.compress(usable)
    if positive.all() or not positive.any():
        return []
    if column.kind == "nominal":
        return _levels(column, list(column.levels), _crossed(values, positive, len(column.levels)))
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) == 2 and column.lower_limit is None and column.upper_limit is None:
        return _levels(column, distinct.tolist(), _crossed(values > distinct[0], positive, 2))
    cuts = _interval_edges(distinct, counts, column)
    table = _crossed(bin_numbers(values, cuts), positive, len(cuts) + 1)
    if not _differs(table):
        return []
    z = binomial(*table.cumsum(axis=1)[:, :-1], *table.sum(axis=1))
    best = int(np.abs(z).argmax())
    return [Condition(column.name, "<=" if z[best] > 0 else ">", float(cuts[best]))]


def _levels(column: Column, levels: list[Value], table: Ints) -> list[Condition]:
    if not _differs(table):
        return []
    z = binomial(*table, *table.sum(axis=1))
    standing_out = (z > 0) & (chdtrc(1, z**2) < LEVEL)
    return [Condition(column.name, "=", levels[i]) for i in np.flatnonzero(standing_out)]


def _interval_edges(distinct: Floats, counts: Ints, column: Column) -> Floats:
    """Round edges of about equal frequency. An interval that is too small joins a neighbour."""
    below = counts.cumsum()
    intervals = min(MOST_INTERVALS, int(below[-1]) // LEAST_IN_INTERVAL)
    edges, used = [], 0
    for cut in cut_offs(distinct, counts, column, intervals - 1) if intervals > 1 else ():
        upto = below[distinct.searchsorted(cut, "right") - 1]
        if min(upto - used, below[-1] - upto) >= LEAST_IN_INTERVAL:
            edges.append(cut)
            used = upto
    return np.array(edges, dtype=np.float64)


def _crossed(bins: Values, positive: Mask, count: int) -> Ints:
    """Positives and negatives in each bin, as two rows."""
    return np.bincount(bins + count * ~positive, minlength=2 * count).reshape(2, count)


def _differs(table: Ints) -> bool:
    """Pearson's test of a 2 × k table, without its empty columns."""
    table = table[:, table.any(axis=0)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    chi_square = ((table - expected) ** 2 / expected).sum()
    return table.shape[1] > 1 and bool(chdtrc(table.shape[1] - 1, chi_square) < LEVEL)
