"""How many rows the bags of each class have."""

from dataclasses import dataclass

import numpy as np

from sdviz.analysis.distribution import Distribution, spread_of
from sdviz.core.arrays import Ints
from sdviz.core.cohort import Cohort
from sdviz.tables.schema import Column

# Up to this many sizes, each has a bar of its own.
_MOST_SINGLE_SIZES = 40


@dataclass(frozen=True)
class ClassSizes:
    """One side's bags. `median`, `smallest` and `largest` are in analysed rows."""

    name: str
    bags: int
    rows: int
    median: float
    smallest: int
    largest: int

    def __str__(self) -> str:
        rows = f"{self.median:,.10g} row{'s' * (self.median != 1)}"
        if self.smallest == self.largest:
            return rows
        return f"a median of {rows} ({self.smallest:,} to {self.largest:,})"


@dataclass(frozen=True, eq=False)
class BagSizes:
    """`spread` counts the bags of each size, with the positives above."""

    positive: ClassSizes
    negative: ClassSizes
    spread: Distribution

    @property
    def sentence(self) -> str:
        first, second = self.positive, self.negative
        return f"Bags of {first.name} have {first}, and bags of {second.name} have {second}."


def bag_sizes(cohort: Cohort) -> BagSizes:
    """Where rows are counted, each is a bag of one."""
    census, sizes = cohort.census, cohort.sizes
    column = Column("bag size", "numeric", unit="rows")
    width = 1.0 if np.ptp(sizes) < _MOST_SINGLE_SIZES else None
    return BagSizes(
        _class_sizes(census.positive_name, sizes[cohort.positive]),
        _class_sizes(census.negative_name, sizes[~cohort.positive]),
        spread_of(cohort, column, sizes.astype(np.float64), width=width),
    )


def _class_sizes(name: str, sizes: Ints) -> ClassSizes:
    median = float(np.median(sizes))
    return ClassSizes(
        name, len(sizes), int(sizes.sum()), median, int(sizes.min()), int(sizes.max())
    )
