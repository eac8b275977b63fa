"""The levels or the bound of one column that set the compared positives apart, if any do."""

import math

import numpy as np
from scipy.special import chdtrc

from sdviz.core.arrays import Floats, Ints, Mask, Values
from sdviz.core.bags import held_values
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition, Op, Value, is_known
from sdviz.core.measures import binomial
from sdviz.core.significance import LEVEL, Tally
from sdviz.search.cuts import cut_offs
from sdviz.search.space import bin_numbers
from sdviz.tables.schema import Column

MOST_INTERVALS = 30
LEAST_IN_INTERVAL = 5


def characteristic(cohort: Cohort, column: Column, compared: Mask) -> list[Condition]:
    """If the column differs as a whole: its over-represented values, or its best bound."""
    if cohort.bags is not None and cohort.has_repeats:
        return _among_bags(cohort, cohort.bags, column, compared)
    values = cohort.unit_values(column.name)
    usable = compared & is_known(values)
    values, positive = values.compress(usable), cohort.positive.compress(usable)
    if positive.all() or not positive.any():
        return []
    if column.kind == "nominal":
        return _levels(column, list(column.levels), _crossed(values, positive, len(column.levels)))
    distinct, counts = np.unique(values, return_counts=True)
    if _is_flag(column, distinct):
        return _levels(column, distinct.tolist(), _crossed(values > distinct[0], positive, 2))
    cuts = _interval_edges(distinct, counts, column)
    table = _crossed(bin_numbers(values, cuts), positive, len(cuts) + 1)
    if not _differs(table):
        return []
    z = binomial(*table.cumsum(axis=1)[:, :-1], *table.sum(axis=1))
    best = int(np.abs(z).argmax())
    return [Condition(column.name, "<=" if z[best] > 0 else ">", float(cuts[best]))]


def _among_bags(cohort: Cohort, bags: Ints, column: Column, compared: Mask) -> list[Condition]:
    """A bag can hold several levels and lie on both sides of a cut, so no 2 × k table counts it.

    Each level or bound is tested as a rule is, among bags with a like number of known rows. The
    column differs if the best of them passes after Bonferroni's correction.
    """
    values = cohort.values(column.name)
    known = np.bincount(bags[is_known(values)], minlength=len(compared)) >= cohort.min_instances
    usable = compared & known
    by_level = column.kind == "nominal" or _is_flag(column, cohort.distinct(column.name)[0])
    conditions, covered = (
        _level_counts(cohort, bags, column, usable)
        if by_level
        else _bound_counts(cohort, column, usable)
    )
    if not conditions:
        return []
    units = np.flatnonzero(usable)
    among = _by_stratum(cohort, column, units, np.zeros_like(units), 1)
    logs = cohort.log_p(Tally(*covered, *among.repeat(len(conditions), axis=1)), (column.name,))
    if logs.min() >= math.log(LEVEL / len(conditions)):
        return []
    chosen = np.flatnonzero(logs < math.log(LEVEL / 2)) if by_level else [logs.argmin()]
    return [conditions[i] for i in chosen]


def _level_counts(
    cohort: Cohort, bags: Ints, column: Column, usable: Mask
) -> tuple[list[Condition], Ints]:
    holders, held, rows = held_values(cohort.values(column.name), bags)
    kept = usable[holders] & (rows >= cohort.min_instances)
    distinct, places = np.unique(held[kept], return_inverse=True)
    levels = [column.levels[code] for code in distinct] if column.levels else distinct.tolist()
    conditions = [Condition(column.name, "=", level) for level in levels]
    return conditions, _by_stratum(cohort, column, holders[kept], places, len(levels))


def _bound_counts(cohort: Cohort, column: Column, usable: Mask) -> tuple[list[Condition], Ints]:
    every_row, units = np.ones(len(cohort.table.frame), dtype=bool), np.flatnonzero(usable)
    signs: tuple[Op, Op] = ("<=", ">")
    conditions, covered = [], []
    for op in signs:
        values = cohort.deciding_values(column.name, every_row, highest=op == ">")[units]
        cuts = _interval_edges(*np.unique(values, return_counts=True), column)
        bins = bin_numbers(values, cuts)
        upto = _by_stratum(cohort, column, units, bins, len(cuts) + 1).cumsum(axis=1)
        conditions += [Condition(column.name, op, cut) for cut in cuts.tolist()]
        covered.append((upto if op == "<=" else upto[:, -1:] - upto)[:, :-1])
    return conditions, np.concatenate(covered, axis=1)


def _by_stratum(cohort: Cohort, column: Column, units: Ints, bins: Ints, count: int) -> Ints:
    """The units in each bin, shaped (positive or negative, bin, stratum)."""
    stratum, strata = cohort.strata_for((column.name,))
    shape = (2, count, strata)
    cells = (~cohort.positive[units] * count + bins) * strata + stratum[units]
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def _is_flag(column: Column, distinct: Values) -> bool:
    return len(distinct) == 2 and column.lower_limit is None and column.upper_limit is None


def _levels(column: Column, levels: list[Value], table: Ints) -> list[Condition]:
    if not _differs(table):
        return []
    z = binomial(*table, *table.sum(axis=1))
    standing_out = (z > 0) & (chdtrc(1, z**2) < LEVEL)
    return [Condition(column.name, "=", levels[i]) for i in np.flatnonzero(standing_out)]


def _interval_edges(distinct: Floats, counts: Ints, column: Column) -> Floats:
    """Round edges of about equal frequency. An interval that is too small joins a neighbour."""
    below = counts.cumsum()
    intervals = min(MOST_INTERVALS, int(counts.sum()) // LEAST_IN_INTERVAL)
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
