"""One p for the whole search, from each shuffle's best rule of each length."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.significance import LEVEL

# Logs that differ by less are the same p, reached by another sum.
_SAME = 1e-8


@dataclass(frozen=True, eq=False)
class Calibration:
    """A rule is ranked among the shuffles' best of its length, and each shuffle by its best rank.

    Long rules are many, so they would otherwise set the bar for short ones too. Equal ranks are
    told apart by log p plus `log_tried`, the log of the number of rules of that length.
    `best` and `ranks` are shaped (length, shuffle); a rank counts those at least as extreme.
    """

    best: Floats
    ranks: Ints
    log_tried: Floats

    @classmethod
    def of(cls, best: Floats, log_tried: Floats) -> Self:
        ranks = [np.sort(row).searchsorted(row + _SAME, "right") for row in best]
        return cls(best, np.array(ranks, np.int32), log_tried)

    def p(self, log_p: float, length: int) -> float:
        """(1 + the shuffles that did at least as well) / (1 + the shuffles)."""
        own = self.best[length - 1]
        rank = 1 + np.count_nonzero(own <= log_p + _SAME)
        # The real outcome is one of the orders, so it takes a place in the ranking too.
        ranks = self.ranks.copy()
        ranks[length - 1] += log_p <= own + _SAME
        wins_tie = self.best + self.log_tried[:, None] <= log_p + self.log_tried[length - 1] + _SAME
        as_good = (ranks < rank) | ((ranks == rank) & wins_tie)
        return (1 + int(np.count_nonzero(as_good.any(axis=0)))) / (1 + len(own))

    def critical_log_p(self) -> float:
        """The highest log p that is significant at every length."""
        lengths = range(1, len(self.best) + 1)
        low, high = float(self.best.min() - np.ptp(self.log_tried) - 1), 0.0
        while high - low > _SAME * max(1.0, -low):
            middle = (low + high) / 2
            if all(self.p(middle, length) < LEVEL for length in lengths):
                low = middle
            else:
                high = middle
        return low
