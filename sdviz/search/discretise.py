"""Splitting a numeric column into intervals. Both ways count rows, also where units are bags.

They return gaps: gap i lies between the distinct values i and i + 1.
"""

import math

import numpy as np

from sdviz.core.arrays import Ints
from sdviz.core.compiled import kernel


def equal_frequency_gaps(counts: Ints, bins: int) -> Ints:
    """The gap nearest to each quantile, the lower on a tie. Equal values are never split."""
    if len(counts) < 2:
        return np.arange(0)
    # Scaled by `bins`, so that ties are decided in whole numbers.
    below, aims = counts.cumsum()[:-1] * bins, np.arange(1, bins) * counts.sum()
    return np.unique((below[:-1] + below[1:]).searchsorted(2 * aims))


@kernel
def _information(positives: int, rows: int) -> float:
    """Class entropy in bits, times the rows."""
    if positives == 0 or positives == rows:
        return 0.0
    negatives = rows - positives
    return -positives * math.log2(positives / rows) - negatives * math.log2(negatives / rows)


@kernel
def best_split(positives: Ints, rows: Ints) -> tuple[int, float, float]:
    """The first gap of least entropy, its gain, and the gain that would pay for describing it."""
    p, n = positives.sum(), rows.sum()
    gap, least, p1, n1 = 0, np.inf, 0, 0
    p_below = n_below = 0
    for i in range(len(rows) - 1):
        p_below += positives[i]
        n_below += rows[i]
        remaining = _information(p_below, n_below) + _information(p - p_below, n - n_below)
        if remaining < least - 1e-9:
            gap, least, p1, n1 = i, remaining, p_below, n_below
    whole, left, right = _information(p, n), _information(p1, n1), _information(p - p1, n - n1)
    # A part of two classes has k = 2 in the criterion, and a part of one has no entropy.
    saved = 2 * (whole / n - left / n1 - right / (n - n1))
    classes = 2 if whole else 1
    return gap, (whole - least) / n, (math.log2(n - 1) + math.log2(3**classes - 2) - saved) / n


def fayyad_irani_gaps(positives: Ints, rows: Ints) -> Ints:
    """Split by class entropy for as long as the minimum description length allows."""
    gaps, parts = [], [(0, len(rows))]
    while parts:
        start, stop = parts.pop()
        if stop - start > 1:
            gap, gain, price = best_split(positives[start:stop], rows[start:stop])
            if gain > 0 and gain >= price:
                gaps.append(start + gap)
                parts += [(start, start + gap + 1), (start + gap + 1, stop)]
    return np.array(sorted(gaps), dtype=np.int64)
