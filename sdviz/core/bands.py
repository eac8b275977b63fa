"""Bands of bags with a like number of rows. Each row is one more chance to meet a rule."""

import numpy as np
import pandas as pd

from sdviz.core.arrays import Ints

_BAGS_IN_BAND = 40
_FEWEST_BANDS, _MOST_BANDS = 5, 50


def size_bands(sizes: Ints) -> Ints:
    """Each bag's quintile of size, or a finer quantile in a large cohort."""
    rank = pd.Series(sizes).rank().to_numpy() - 0.5
    return np.unique((_fineness(sizes) * rank / len(sizes)).astype(int), return_inverse=True)[1]


def count_bands(sizes: Ints) -> Ints:
    """The band of each number of rows, from 0 to the largest size: five or more to a doubling.

    Quantiles would differ from rule to rule, and would put bags with one known row and with two
    together, although that doubles their chances.
    """
    doublings = np.log2(np.arange(sizes.max() + 1).clip(1))
    return np.unique(np.round(_fineness(sizes) * doublings), return_inverse=True)[1]


def _fineness(sizes: Ints) -> int:
    """In a large cohort, the difference that remains within a wide band would confirm noise."""
    return min(max(_FEWEST_BANDS, len(sizes) // _BAGS_IN_BAND), _MOST_BANDS)
