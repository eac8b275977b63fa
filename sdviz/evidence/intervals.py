"""Shares and ratios from counts, each with a 95% interval that holds at zero cells.

No count is ever "corrected" by adding a half, so a ratio can be 0 or infinite. SciPy is imported
where it is used, because it is slow to load.
"""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np

from sdviz.core import formats
from sdviz.core.arrays import Floats, Ints, Mask

_TAIL = 0.025
# No limit lies beyond e^±40 in a table that fits in memory.
_LOG_REACH = 40.0


@dataclass(frozen=True)
class Estimate:
    """A ratio and its 95% limits, any of which can be 0 or infinite."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        value, low, high = map(formats.ratio, (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"

    def to_dict(self) -> dict[str, object]:
        """JSON has no infinity, so None stands for it."""
        numbers = {name: None if math.isinf(x) else x for name, x in asdict(self).items()}
        return {**numbers, "text": str(self)}


class Share(Estimate):
    """An estimate between 0 and 1, written as a percentage."""

    def __str__(self) -> str:
        low, high = (formats.percent(limit).removesuffix("%") for limit in (self.low, self.high))
        return f"{formats.percent(self.value)} ({low} to {high})"


def share(events: int, others: int) -> Share | None:
    """events / (events + others), with Clopper and Pearson's exact limits."""
    from scipy.special import betaincinv

    if not events + others:
        return None
    low = float(betaincinv(events, others + 1, _TAIL)) if events else 0.0
    high = float(betaincinv(events + 1, others, 1 - _TAIL)) if others else 1.0
    return Share(events / (events + others), low, high)


def odds_ratio(tp: int, fp: int, fn: int, tn: int) -> Estimate | None:
    """(tp × tn) / (fp × fn), with the exact limits that go with Fisher's test."""
    table = np.array([[tp, fp, fn, tn]])
    if not informative(table).all():
        return None
    return Estimate(
        _quotient(tp * tn, fp * fn),
        _exact_lower_limit(table) if tp * tn else 0.0,
        1 / _exact_lower_limit(_swapped(table)) if fp * fn else math.inf,
    )


def pooled_odds_ratio(tables: Ints) -> Estimate | None:
    """Mantel and Haenszel's odds ratio over strata, each a row of (tp, fp, fn, tn).

    The limits are Robins, Breslow and Greenland's. Their variance does not exist for a ratio of
    0 or infinity, and there the limit is exact.
    """
    tables = tables[informative(tables)]
    if len(tables) <= 1:
        return odds_ratio(*tables[0].tolist()) if len(tables) else None
    tp, fp, fn, tn = tables.T.astype(np.float64)
    total = tp + fp + fn + tn
    agree, disagree = tp * tn / total, fp * fn / total
    above, below = float(agree.sum()), float(disagree.sum())
    if not below:
        return Estimate(math.inf, _exact_lower_limit(tables), math.inf)
    if not above:
        return Estimate(0.0, 0.0, 1 / _exact_lower_limit(_swapped(tables)))
    weight = agree / above + disagree / below
    variance = (weight * ((tp + tn) / above + (fp + fn) / below) / total).sum() / 2
    value, factor = above / below, math.exp(_normal_limit() * math.sqrt(variance))
    return Estimate(value, value / factor, value * factor)


def risk_ratio(tp: int, fp: int, fn: int, tn: int) -> Estimate | None:
    """The group's risk over that of the rest, with Miettinen and Nurminen's score limits."""
    if not informative(np.array([[tp, fp, fn, tn]])).all():
        return None
    return Estimate(
        _quotient(tp * (fn + tn), fn * (tp + fp)),
        _score_lower_limit(tp, tp + fp, fn, fn + tn) if tp else 0.0,
        1 / _score_lower_limit(fn, fn + tn, tp, tp + fp) if fn else math.inf,
    )


def informative(tables: Ints) -> Mask:
    """The tables that have both outcomes, and both members and others."""
    tp, fp, fn, tn = tables.T
    has_all: Mask = (tp + fp > 0) & (fn + tn > 0) & (tp + fn > 0) & (fp + tn > 0)
    return has_all


def _quotient(above: int, below: int) -> float:
    return above / below if below else math.inf


def _swapped(tables: Ints) -> Ints:
    """With the outcomes exchanged, which inverts the odds ratio."""
    return tables[:, [1, 0, 3, 2]]


def _normal_limit() -> float:
    from scipy.special import ndtri

    return float(ndtri(1 - _TAIL))


def _ratio_where_zero(of_log_ratio: Callable[[float], float]) -> float:
    from scipy.optimize import brentq

    return math.exp(brentq(of_log_ratio, -_LOG_REACH, _LOG_REACH))


def _exact_lower_limit(tables: Ints) -> float:
    """The odds ratio at which, given the margins, every TP is this high with a chance of 2.5%.

    That is the exact conditional limit for one table, and for several if no TP could be higher.
    SciPy's `odds_ratio` agrees, but takes seconds on large counts. Here only the tables near the
    observed one are summed: at the limit, the others weigh less than a rounding error.
    """
    distinct, repeats = np.unique(tables, axis=0, return_counts=True)
    deviation = (1 / (distinct + 0.5)).sum(axis=1).min() ** -0.5
    steps = np.arange(1, 40 + int(10 * deviation))
    higher, lower = _log_weights(distinct, steps), _log_weights(_swapped(distinct), steps)

    def excess(log_ratio: float) -> float:
        at_least = np.logaddexp(0, _log_sum(higher + log_ratio * steps))
        fewer = _log_sum(lower - log_ratio * steps)
        return float(-repeats @ np.logaddexp(0, fewer - at_least) - math.log(_TAIL))

    return _ratio_where_zero(excess)


def _log_weights(tables: Ints, steps: Ints) -> Floats:
    """The hypergeometric chance of 1, 2, ... more TP, relative to that of the observed TP."""
    tp, fp, fn, tn = tables.T[:, :, None].astype(np.float64)
    ways = np.maximum(fp + 1 - steps, 0) * np.maximum(fn + 1 - steps, 0)
    with np.errstate(divide="ignore"):  # a table with a negative cell has no chance
        logs: Floats = np.log(ways / ((tp + steps) * (tn + steps))).cumsum(axis=1)
    return logs


def _log_sum(logs: Floats) -> Floats:
    sums: Floats = np.logaddexp.reduce(logs, axis=1)
    return sums


def _score_lower_limit(events: int, size: int, other_events: int, other_size: int) -> float:
    """The risk ratio from which the observed risks are 1.96 standard errors away."""
    total, limit = size + other_size, _normal_limit()

    def excess(log_ratio: float) -> float:
        ratio = math.exp(log_ratio)
        # The likeliest pair of risks that have this ratio, from the smaller root of a quadratic.
        first, second = ratio * (size + other_events), events + other_size
        spread = (first - second) ** 2 + 4 * ratio * (size - events) * (other_size - other_events)
        other_risk = 2 * (events + other_events) / (first + second + math.sqrt(spread))
        risk = ratio * other_risk
        variance = risk * (1 - risk) / size + ratio * risk * (1 - other_risk) / other_size
        error = math.sqrt(max(variance, 0) * total / (total - 1))
        return events / size - ratio * other_events / other_size - limit * error

    return _ratio_where_zero(excess)
