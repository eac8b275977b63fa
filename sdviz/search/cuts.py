"""Cut-offs for a numeric column. They are made round first, and counted afterwards."""

import math

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.compiled import kernel
from sdviz.search.settings import Cuts
from sdviz.tables.schema import Column


def cut_offs(values: Floats, counts: Ints, column: Column, cuts: Cuts) -> Floats:
    """Ascending thresholds that each split the distinct `values` in another place.

    With few values there is one in every gap. Otherwise there is one near each quantile: the
    roundest number that is nearer to it than to its neighbours.
    """
    if cuts == "all" or len(values) <= cuts + 1:
        low, high = values[:-1], values[1:]
    else:
        # A value shared by most rows, such as a dose of 0, must not use up most of the cuts.
        weights = counts.astype(np.float64)
        while weights.max() > 1.5 * (window := weights.sum() / (cuts + 1)):
            weights = np.minimum(weights, window)
        below = weights.cumsum()
        edges = below.searchsorted((np.arange(cuts + 1) + 0.5) * below[-1] / (cuts + 1))
        # A value that fills a window gets the gap above it, or else the one below.
        starts = np.minimum(edges[:-1], len(values) - 2)
        low, high = values[starts], values[np.maximum(edges[1:], starts + 1)]
    return cuts_between(low, high, values, column)


def cuts_between(low: Floats, high: Floats, values: Floats, column: Column) -> Floats:
    """A round cut-off in each [low, high) that the detection limits allow."""
    if column.lower_limit is not None:
        low = np.maximum(low, column.lower_limit)
    if column.upper_limit is not None:
        high = np.minimum(high, np.nextafter(column.upper_limit, np.inf))
    return _round_cuts(low, high, values)


@kernel
def roundest(low: float, high: float) -> float:
    """The number with the fewest digits in [low, high): by preference a 5, then the middlemost."""
    if low <= 0 < high:
        return 0.0
    middle = low / 2 + high / 2
    largest = math.floor(math.log10(max(abs(low), abs(high))))
    for exponent in range(largest, largest - 15, -1):
        if abs(exponent) > 300:
            break
        # Dividing by an exact power of ten gives the float nearest to the decimal.
        power = math.pow(10.0, abs(exponent))
        scaled = middle * power if exponent < 0 else middle / power
        for step in (5.0, 1.0):
            nearest = np.ceil(scaled / step - 0.5) * step
            for digits in (nearest, nearest - step, nearest + step):
                number = digits / power if exponent < 0 else digits * power
                if low <= number < high:
                    return float(number)
    return low


@kernel
def _round_cuts(low: Floats, high: Floats, values: Floats) -> Floats:
    cuts = np.empty(len(low))
    count = above = 0
    for i in range(len(low)):
        if low[i] < high[i]:
            cut = roundest(low[i], high[i])
            if values[above] <= cut:
                cuts[count] = cut
                count += 1
                while values[above] <= cut:
                    above += 1
    return cuts[:count]
