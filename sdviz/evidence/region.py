"""The part of the TP/FP plot in which a searched rule can fail the test against chance."""

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.cohort import Census
from sdviz.evidence.shuffles import Reach, fisher_log_p

_MOST_POINTS = 1_000


def chance_region(census: Census, reach: Reach, critical: float) -> tuple[tuple[int, int], ...]:
    """(FP, TP) points above which every searched rule has a log p of `critical` or less.

    Where there are too many FP to list, a point takes the highest TP before the next one.
    """
    neg = census.negatives
    fp = np.arange(neg + 1)
    if neg > _MOST_POINTS:
        spacings = (space(1, neg, _MOST_POINTS // 2) for space in (np.geomspace, np.linspace))
        fp = np.unique(np.r_[0, *spacings].round().astype(np.int64))
    upto = np.r_[fp[1:] - 1, neg]
    tp, fewest = np.zeros_like(fp), neg + 1
    if len(reach.moments):
        tp = _stratified(census, reach.moments, critical)[upto]
    # More positives and fewer negatives to compare with make any counts less surprising.
    for margin in sorted(reach.margins, key=lambda margin: (-margin[0], margin[1])):
        if margin[1] < fewest:
            tp, fewest = np.maximum(tp, _fisher(upto, *margin, critical)), margin[1]
    return tuple(zip(fp.tolist(), tp.tolist(), strict=True))


def _fisher(fp: Ints, pos: int, neg: int, critical: float) -> Ints:
    """Bisect for the most TP that is not significant."""
    tp = np.zeros_like(fp)
    for bit in range(pos.bit_length() - 1, -1, -1):
        tried = np.minimum(tp + (1 << bit), pos)
        tp = np.where(fisher_log_p(tried, np.minimum(fp, neg), pos, neg) > critical, tried, tp)
    return tp


def _stratified(census: Census, moments: Floats, critical: float) -> Ints:
    """The same at every FP, from the highest mean and deviation of any rule of each size."""
    from scipy.special import ndtri_exp  # slow to import, and only bags need it

    sizes = np.arange(len(moments))
    bound = moments[:, 0] + 0.5 + max(-ndtri_exp(critical), 0) * moments[:, 1]
    tp = np.minimum(bound.astype(np.int64), sizes.clip(max=census.positives))
    most = np.zeros(len(moments), np.int64)
    np.maximum.at(most, sizes - tp, tp)
    return np.maximum.accumulate(most)
