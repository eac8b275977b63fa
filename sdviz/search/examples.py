"""Positive rows for the evolutionary searches to build rules around."""

import numpy as np

from sdviz.core.arrays import Ints, Mask
from sdviz.search.index import BitIndex


class Examples:
    """Rows are kept in an order set by their content, so the table's order changes no draw."""

    def __init__(self, index: BitIndex) -> None:
        cohort = index.cohort
        units = np.arange(len(cohort.positive)) if cohort.bags is None else cohort.bags
        rows = np.flatnonzero(cohort.positive[units])
        bins = np.array([space.binned(cohort)[rows] for space in index.spaces], dtype=np.int32)
        content = np.zeros(len(rows), np.uint64)
        for column in bins:
            content = content * np.uint64(0x9E3779B97F4A7C15) + (column + 1).astype(np.uint64)
        weights = 1 / cohort.sizes[units[rows]]
        order = np.lexsort((weights, content))
        self._bins = bins.T[order]
        self._weights = weights[order]
        self._places = (cohort.positive.cumsum() - 1)[units[rows[order]]]

    def draw(self, rng: np.random.Generator, count: int, among: Mask | None = None) -> Ints:
        """The bins (-1 for missing) of a random row from each of `count` random positive units.

        `among` has an entry for each positive unit. If it marks none, all are drawn from.
        """
        weights = self._weights
        if among is not None and among.any():
            weights = weights * among[self._places]
        drawn: Ints = self._bins[rng.choice(len(weights), count, p=weights / weights.sum())]
        return drawn


def generator(seed: int) -> np.random.Generator:
    """numpy refuses a negative seed."""
    return np.random.default_rng(int(seed) % 2**64)
