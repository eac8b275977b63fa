"""Whether a rule was among those searched, decided without the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sdviz.core.arrays import Ints, Values
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition
from sdviz.search.space import ABOVE, AT_MOST, EQUAL, UNEQUAL, ColumnSpace, bin_numbers


@dataclass(frozen=True, eq=False)
class SearchedColumn:
    """`probes` are the levels present, or the values at both ends of each bin.

    A condition that splits the probes as a searched one does selects the same rows.
    """

    space: ColumnSpace
    probes: Values
    bins: Ints

    @classmethod
    def of(cls, cohort: Cohort, space: ColumnSpace) -> Self:
        values, _ = cohort.distinct(space.column.name)
        if space.cuts is None:
            return cls(space, values, values)
        starts = np.unique(np.r_[0, values.searchsorted(space.cuts, "right"), len(values)])
        first, last = starts[:-1], starts[1:] - 1
        # This stands for the values inside a bin, which a list of its two ends would miss.
        inside = np.nextafter(values[first[last - first > 1]], np.inf)
        probes = np.r_[values[first], values[last], inside]
        return cls(space, probes, bin_numbers(probes, space.cuts))

    def length(self, conditions: Sequence[Condition]) -> int | None:
        """How many searched conditions these amount to. None if one was not searched."""
        if self.space.intervals and all(condition.op[0] in "<>" for condition in conditions):
            return 1 if self._has(conditions) else None
        return len(conditions) if all(self._has([each]) for each in conditions) else None

    def _has(self, conditions: Sequence[Condition]) -> bool:
        space, at = self.space, self.space.bins
        met = np.logical_and.reduce([each.holds(self.probes, space.column) for each in conditions])
        taken, left = set(self.bins[met].tolist()), set(self.bins[~met].tolist())
        if not taken or not left or taken & left:
            return False
        same = {
            AT_MOST: (max(taken) <= at) & (at < min(left)),
            ABOVE: (max(left) <= at) & (at < min(taken)),
            EQUAL: (at == min(taken)) & (len(taken) == 1),
            UNEQUAL: (at == min(left)) & (len(left) == 1),
        }
        return any((where & (space.ops == op)).any() for op, where in same.items())
