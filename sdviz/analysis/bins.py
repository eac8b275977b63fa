"""Round bins for plotting a numeric column."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.rule import value_text
from sdviz.search.space import bin_numbers

MOST_BINS = 200


@dataclass(frozen=True)
class Span:
    """The known values of a column: their range, their number, and whether all are whole."""

    low: float
    high: float
    count: int
    whole: bool

    @classmethod
    def of(cls, values: Floats) -> Self:
        count = len(values) - int(np.count_nonzero(np.isnan(values)))
        if not count:
            return cls(0.0, 0.0, 0, True)
        # The first rows spare most measurements a look at the rest.
        whole = not any((np.floor(part) < part).any() for part in (values[:1000], values))
        return cls(float(np.fmin.reduce(values)), float(np.fmax.reduce(values)), count, whole)

    @property
    def widths(self) -> list[float]:
        """The widths of the form 1, 2 or 5 × 10^k that give a sensible number of bins."""
        extent = self.high - self.low or 1.0
        top = math.floor(math.log10(extent))
        ladder = [float(f"{digit}e{k}") for k in range(top - 3, top + 1) for digit in (1, 2, 5)]
        least = max(extent / MOST_BINS, 1.0 if self.whole else 0.0)
        return [width for width in ladder if least <= width <= max(extent / 2, least)]

    @property
    def default_width(self) -> float:
        """About 2∛n bins (Rice's rule), and no more than 40."""
        ideal = (self.high - self.low or 1.0) / min(40, 2 * max(self.count, 1) ** (1 / 3))
        return min(self.widths, key=lambda width: abs(math.log(width / ideal)))


@dataclass(frozen=True)
class Bins:
    """Bins of one width that start on its multiples. Each holds its lower edge, not its upper."""

    span: Span
    width: float

    @cached_property
    def edges(self) -> Floats:
        # In decimals, so that 0.3 starts the fourth bin of width 0.1 and does not end the third.
        step, low, high = (Decimal(repr(x)) for x in (self.width, self.span.low, self.span.high))
        multiples = range(math.floor(low / step), math.floor(high / step) + 2)
        return np.array([float(step * k) for k in multiples])

    @property
    def drawn_edges(self) -> Floats:
        """Whole numbers sit in the middle of their bin: 50 to 54 is drawn from 49.5 to 54.5."""
        return self.edges - 0.5 * self.span.whole

    @property
    def labels(self) -> tuple[str, ...]:
        pairs = pairwise(self.edges.tolist())
        if not self.span.whole:
            return tuple(f"{value_text(a)} to under {value_text(b)}" for a, b in pairs)
        return tuple(" to ".join(map(value_text, sorted({a, b - 1}))) for a, b in pairs)

    def place(self, values: Floats) -> Ints:
        """Each value's bin, or -1 where it is missing."""
        return bin_numbers(values, np.nextafter(self.edges[1:-1], -np.inf))
