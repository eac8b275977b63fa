"""The sets of levels that a search within a group may write as `IN`."""

from itertools import combinations

import numpy as np

from sdviz.core.arrays import Mask
from sdviz.core.cohort import Cohort
from sdviz.tables.schema import Column

# Up to this many levels, every subset is tried: 246 at most.
MOST_FOR_EVERY_SUBSET = 8
# A longer list is not a rule that anyone reads.
MOST_VALUES = 12


def value_sets(
    cohort: Cohort, column: Column, within: Mask, negations: bool
) -> list[tuple[int, ...]]:
    """Sets of two or more of the level codes that occur in these rows, the smallest first.

    Ordered levels give their ranges. Too many unordered ones are ranked by their share of
    positives and give the top two, top three and so on, where the best two-way split lies.
    """
    codes = cohort.values(column.name)
    usable = within[cohort.rows] & (codes >= 0)
    counts = np.bincount(codes[usable], minlength=len(column.levels))
    present = np.flatnonzero(counts).tolist()
    # All levels but one are written with `!=`.
    sizes = range(2, min(len(present) - 1 - negations, MOST_VALUES) + 1)
    if column.ordered:
        return [tuple(present[i : i + n]) for n in sizes for i in range(len(present) - n + 1)]
    if len(present) <= MOST_FOR_EVERY_SUBSET:
        return [subset for n in sizes for subset in combinations(present, n)]
    positive = cohort.positive[cohort.units_at(np.arange(len(within))[cohort.rows])]
    shares = np.bincount(codes[usable & positive], minlength=len(counts)) / np.maximum(counts, 1)
    ranked = sorted(present, key=lambda code: (-shares[code], -counts[code]))
    return [tuple(sorted(ranked[:n])) for n in sizes]
