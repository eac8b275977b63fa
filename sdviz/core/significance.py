"""How likely a group is to arise by chance. All p-values are natural logarithms.

Logarithms are needed because a real effect in a large table underflows any float.
"""

import math
from typing import NamedTuple

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.compiled import kernel

LEVEL = 0.05
# The exact test over strata costs about the square of the smaller of TP and TN.
_MOST_EXACT = 500


class Tally(NamedTuple):
    """Covered units (tp, fp) among those compared (pos, neg), each shaped (rules, strata)."""

    tp: Ints
    fp: Ints
    pos: Ints
    neg: Ints


def log_p(tally: Tally) -> Floats:
    """One-sided p for too many positives: Fisher's in one stratum, Mantel-Haenszel in several."""
    if np.shape(tally.tp)[1] == 1:
        return _log_fisher(*(np.asarray(counts, dtype=np.float64).ravel() for counts in tally))
    from scipy.special import log_ndtr  # slow to import, and only bags need it

    z = mantel_haenszel_z(tally, continuity=0.5, undefined=-np.inf)
    logs: Floats = log_ndtr(-z)
    return logs


def sparse_log_p(tally: Tally) -> Floats:
    """Mantel and Haenszel's p, raised to the exact conditional p if TP or TN is 500 or less.

    With few positives to a stratum, the normal tail is too thin by many orders of magnitude.
    """
    exact = _log_exact(*(np.ascontiguousarray(counts, dtype=np.int64) for counts in tally))
    logs: Floats = np.maximum(log_p(tally), exact)
    return logs


def mantel_haenszel_z(tally: Tally, continuity: float = 0.0, undefined: float = 0.0) -> Floats:
    """Positives covered beyond those expected within strata, in standard deviations.

    It is `undefined` where no stratum has both sides and both covered and uncovered units.
    """
    tp, fp, pos, neg = (np.asarray(counts, dtype=np.float64) for counts in tally)
    size, total = tp + fp, np.maximum(pos + neg, 1)
    excess = (tp - size * pos / total).sum(axis=1)
    spread = size * (total - size) * pos * neg / (total**2 * np.maximum(total - 1, 1))
    variance = spread.sum(axis=1)
    z = (excess - continuity) / np.sqrt(np.where(variance > 0, variance, 1))
    return np.where(variance > 0, z, undefined)


def log_rules_tried(writable: int, length: int, depth: int) -> float:
    """log(depth × C(m, k)): the error rate is shared equally by rule lengths, then by rules."""
    return math.log(max(depth, length) * math.comb(max(writable, length), length))


@kernel
def _log_choose(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


@kernel
def _log_tail(tp: float, fp: float, pos: float, neg: float) -> float:
    """log P(X >= tp) for a hypergeometric X whose mean is below tp, so that the terms shrink."""
    first = _log_choose(pos, tp) + _log_choose(neg, fp) - _log_choose(pos + neg, tp + fp)
    term = total = 1.0
    while term > 1e-17 * total:
        term *= (pos - tp) * fp / ((tp + 1) * (neg - fp + 1))
        total += term
        tp += 1
        fp -= 1
    return first + math.log(total)


@kernel
def _log_exact(tp: Ints, fp: Ints, pos: Ints, neg: Ints) -> Floats:
    """log P(X >= TP) for X a sum of hypergeometrics. -inf where it is too costly, or underflows."""
    logs = np.full(len(tp), -np.inf)
    for i in range(len(tp)):
        # The negatives left out tell the same as the positives covered.
        hits, misses, good, bad = tp[i], fp[i], pos[i], neg[i]
        if (bad - misses).sum() < hits.sum():
            hits, misses, good, bad = bad - misses, good - hits, bad, good
        goal = hits.sum()
        if goal > _MOST_EXACT:
            continue
        # The chance of each total so far. The last entry collects all that reach the goal.
        chances, reached = np.zeros(goal + 1), 0
        chances[0] = 1.0
        for s in range(len(hits)):
            drawn = hits[s] + misses[s]
            if drawn:
                chances = _added(chances, reached, _hypergeometric(drawn, good[s], bad[s], goal))
                reached = min(reached + min(drawn, good[s]), goal)
        if chances[goal] > 0:
            logs[i] = min(math.log(chances[goal]), 0.0)
    return logs


@kernel
def _hypergeometric(drawn: int, good: int, bad: int, most: int) -> Floats:
    """The chance of 0, 1, 2... good among those drawn, where `most` stands for that or more."""
    low, high = max(drawn - bad, 0), min(drawn, good)
    chances = np.zeros(min(high, most) + 1)
    log = _log_choose(good, low) + _log_choose(bad, drawn - low) - _log_choose(good + bad, drawn)
    for x in range(low, high + 1):
        chances[min(x, most)] += math.exp(log)
        if x < high:
            log += math.log((good - x) * (drawn - x) / ((x + 1) * (bad - drawn + x + 1)))
    return chances


@kernel
def _added(chances: Floats, reached: int, step: Floats) -> Floats:
    """Convolve the chances of the totals up to `reached` with one more stratum's."""
    sums = np.zeros(len(chances) + len(step))
    for x in range(len(step)):
        shifted, weight = sums[x:], step[x]
        for total in range(reached + 1):
            shifted[total] += weight * chances[total]
    sums[len(chances) - 1] += sums[len(chances) :].sum()
    return sums[: len(chances)]


@kernel
def _log_fisher(tp: Floats, fp: Floats, pos: Floats, neg: Floats) -> Floats:
    # SciPy's hypergeom.logsf gives the same, but sums the whole tail in Python for each table.
    logs = np.zeros(len(tp))
    for i in range(len(tp)):
        if tp[i] * neg[i] > fp[i] * pos[i]:
            logs[i] = _log_tail(tp[i], fp[i], pos[i], neg[i])
        elif tp[i] > 0 and fp[i] < neg[i]:
            logs[i] = math.log1p(-math.exp(_log_tail(fp[i] + 1, tp[i] - 1, neg[i], pos[i])))
    return logs
