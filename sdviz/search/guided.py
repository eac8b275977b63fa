"""The guided search: one pool of rules that serves every g and c."""

import math
from functools import partial

import numpy as np

from sdviz.core.arrays import Ints, Mask
from sdviz.core.convex import upper_hull
from sdviz.core.measures import Measure, Qg, binomial, wracc
from sdviz.search.beam import Beam, grow
from sdviz.search.exhaustive import exhaustive_cost, frontier
from sdviz.search.findings import LEAST_REMOVED
from sdviz.search.index import BitIndex, Counted, lengths, without
from sdviz.search.settings import Settings, g_range

# Word operations allowed for the exact frontier, and again for trying all pairs.
BUDGET = 2e10
_SCREEN_COST = 1_000
# Most of the best rules overlap, so a distinct list reaches well down the ranking.
SPARE = 60
_LEAST_Z = 2.6
_MOST_FRONTIER_RULES = 300


def guided(index: BitIndex, settings: Settings) -> tuple[Counted, bool]:
    """Pool the exact frontier, if it is within budget, with a sweep of beams over g."""
    census, depth = index.cohort.census, settings.depth
    min_tp = settings.min_tp_for(census)
    pool = [Counted.none(depth)]
    exact = exhaustive_cost(len(index), depth, index.count_cost) <= BUDGET
    if exact:
        pool.append(_thinned(frontier(index, depth, min_tp)))

    low, high = g_range(census)
    grid = np.geomspace(low, high, math.ceil(3 * math.log10(high / low)) + 1)
    measures: list[Measure] = [*map(Qg, grid), Qg(Settings().g_for(census)), wracc, binomial]
    pool += grow(
        index,
        # One rule for each set of families, or a beam fills with one rule at shifted cut-offs.
        [Beam(measure, settings.width, depth, index.family, SPARE) for measure in measures],
        depth,
        min_tp,
        screen=partial(_each_condition_matters, index),
        seeds=_seeds(index, depth, min_tp) if len(index) and depth > 1 else None,
        report=partial(index.workers.progress.report, "Searching from specific to general"),
    )
    return Counted.join(pool), exact


def _thinned(found: Counted) -> Counted:
    """An even sample of a long frontier, with all its corners: they are the possible optima."""
    corners = [fp for fp, _ in upper_hull(zip(found.fp.tolist(), found.tp.tolist(), strict=True))]
    keep = np.isin(found.fp, corners)
    keep[:: 1 + len(keep) // _MOST_FRONTIER_RULES] = True
    return found.take(np.flatnonzero(keep))


def _seeds(index: BitIndex, depth: int, min_tp: int) -> Counted:
    """Conditions to pair with all others, however poor alone: some effects exist only in pairs.

    Where the budget does not reach to all, each family's most even splits go first.
    """
    unevenness = np.abs(index.shares - 0.5)
    order = np.lexsort((unevenness, index.family))
    place_in_family = np.arange(len(order)) - index.family[order].searchsorted(index.family[order])
    order = order[np.lexsort((unevenness[order], place_in_family))]
    rules = np.full((len(index), depth), -1)
    rules[:, 0] = order
    rules = rules[: int(BUDGET / (len(index) * (index.count_cost + _SCREEN_COST)))]
    seeds = Counted(rules, *index.count(rules))
    return seeds.take(np.flatnonzero(seeds.tp >= min_tp))


def _each_condition_matters(index: BitIndex, parents: Counted, offers: Ints) -> Ints:
    """A loose and cheap form of the distinct list's test, which keeps padding out of the beams."""
    offers = offers[:, _matters(offers, parents.tp[offers[0]], parents.fp[offers[0]])]
    for place in range(lengths(parents.rules).max()):
        others, which = np.unique(without(parents.rules, place), axis=0, return_inverse=True)
        tp, fp = index.refine(others)[:, which[offers[0]], offers[1]]
        offers = offers[:, _matters(offers, tp, fp) | (parents.rules[offers[0], place] < 0)]
    return offers


def _matters(offers: Ints, tp_without: Ints, fp_without: Ints) -> Mask:
    tp, fp = offers[2:]
    removes = tp + fp <= (1 - LEAST_REMOVED) * (tp_without + fp_without)
    matters: Mask = removes & (binomial(tp, fp, tp_without, fp_without) > _LEAST_Z)
    return matters
