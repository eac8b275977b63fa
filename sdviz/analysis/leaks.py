"""Columns that give the outcome away, usually because they were filled in after it was known."""

import math
from typing import NamedTuple

import numpy as np

from sdviz.core import formats
from sdviz.core.arrays import Ints, Mask, Values
from sdviz.core.cohort import Cohort
from sdviz.core.condition import is_known
from sdviz.core.significance import Tally, log_p

_NEARLY_ALL = 0.95
_ONE_SIDED = 0.99
_MOST_LOG_P = math.log(1e-5)
# Rarer levels are judged together, or a code that nearly names the patient would always match.
_LEAST_IN_LEVEL = 5
_MOST_UNITS = 100_000


class Leak(NamedTuple):
    column: str
    reason: str


def find_leaks(cohort: Cohort) -> list[Leak]:
    """Columns that alone all but separate the two sides, or that only one side has a value in."""
    # Evenly spaced units from each side, so that a rare outcome keeps all of its own.
    sides = [np.flatnonzero(side) for side in (cohort.positive, ~cohort.positive)]
    sample = np.concatenate([side[:: 1 + 2 * len(side) // _MOST_UNITS] for side in sides])
    leaks = []
    for name in cohort.columns:
        values = cohort.unit_values(name, "mean")
        reason = _one_sided(cohort, is_known(values)) or _separates(cohort, values, sample)
        # One row can give a bag away. But a larger bag reaches further by chance alone.
        for extreme in () if reason else _extremes(cohort, name):
            reason = reason or _separates(cohort, extreme, sample, by_size=True)
        if reason:
            leaks.append(Leak(name, reason))
    return leaks


def _extremes(cohort: Cohort, name: str) -> list[Values]:
    """Each bag's highest and lowest number, or the level in it that is rarest in the cohort."""
    if cohort.bags is None or not cohort.has_repeats:
        return []
    if cohort.schema.column(name).kind == "numeric":
        return [cohort.unit_values(name, "max"), cohort.unit_values(name, "min")]
    codes = cohort.values(name)
    rarity = np.argsort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable"))
    rarest = np.full(len(cohort.positive), -1)
    np.maximum.at(rarest, cohort.bags, np.append(rarity, -1)[codes])
    return [rarest]


def _one_sided(cohort: Cohort, known: Mask) -> str:
    census, recorded = cohort.census, int(np.count_nonzero(known))
    ill = int(np.count_nonzero(known & cohort.positive))
    for name, count, total, others in (
        (census.positive_name, ill, census.positives, census.negatives),
        (census.negative_name, recorded - ill, census.negatives, census.positives),
    ):
        rest = recorded - count
        # Against a rare other side, 99% of any column's values would be on this one.
        lopsided = count >= _ONE_SIDED * recorded and 20 * rest * total <= count * others
        if lopsided and _beyond_chance(count, rest, total, others):
            return f"{count:,} of the {recorded:,} with a value in it are on one side ({name})"
    return ""


def _separates(cohort: Cohort, values: Values, sample: Ints, by_size: bool = False) -> str:
    values, positive = values[sample], cohort.positive[sample]
    pos, neg = int(positive.sum()), int((~positive).sum())
    groups = _groups(values)
    tp, fp = (
        np.bincount(groups[side], minlength=groups.max() + 1) for side in (positive, ~positive)
    )
    gain = tp / pos - fp / neg
    chosen = gain > 0
    if values.dtype.kind == "f" and len(gain) > 1:
        # Numbers may be cut only once. Group 0, the missing, goes to whichever side suits it.
        below = gain[1:].cumsum()
        above = below[-1] - below
        rank = np.arange(len(below))
        chosen[1:] = rank <= below.argmax() if below.max() > above.max() else rank > above.argmax()
    found, included = int(tp[chosen].sum()), int(fp[chosen].sum())
    right = (found / pos + 1 - included / neg) / 2
    if right < _NEARLY_ALL or not _beyond_chance(found, included, pos, neg):
        return ""
    if by_size:
        covered, among = np.zeros((2, len(cohort.positive)), dtype=bool)
        covered[sample], among[sample] = chosen[groups], True
        if log_p(cohort.tally_among(covered, among))[0] >= _MOST_LOG_P:
            return ""
    return f"it alone tells the two sides apart {formats.percent(right)} of the time"


def _groups(values: Values) -> Ints:
    """0 for the missing, and then the values in order."""
    known = is_known(values)
    _, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    if values.dtype.kind != "f":
        places = np.where(counts[places] < _LEAST_IN_LEVEL, len(counts), places)
    groups = np.zeros(len(values), np.int64)
    groups[known] = places + 1
    return groups


def _beyond_chance(*counts: int) -> bool:
    return bool(log_p(Tally(*(np.array([[n]]) for n in counts)))[0] < _MOST_LOG_P)
