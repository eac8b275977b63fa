"""NSGA-II's order of merit. Rows of `scores` are candidates, and higher is better."""

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.compiled import kernel


@kernel
def _fronts_in_order(second: Floats, repeats: Ints) -> Ints:
    fronts = np.empty(len(second), np.int64)
    highest = np.full(len(second), -np.inf)
    front = 0
    for i in range(len(second)):
        if not repeats[i]:
            front = 0
            while highest[front] >= second[i]:
                front += 1
            highest[front] = second[i]
        fronts[i] = front
    return fronts


def front_numbers(scores: Floats) -> Ints:
    """0 for candidates that none dominates on the two objectives, 1 for the next layer, and so on.

    Taken by falling first objective, a candidate joins the first front whose second it beats.
    """
    order = np.lexsort((-scores[:, 1], -scores[:, 0]))
    ordered = scores[order]
    repeats = np.zeros(len(order), np.int64)
    repeats[1:] = (ordered[1:] == ordered[:-1]).all(axis=1)
    fronts = np.empty(len(order), np.int64)
    fronts[order] = _fronts_in_order(ordered[:, 1].copy(), repeats)
    return fronts


def crowding_distances(scores: Floats, fronts: Ints) -> Floats:
    """The room between a candidate's neighbours on its front, infinite at the ends."""
    distances = np.zeros(len(scores))
    sizes = np.bincount(fronts)
    last = sizes.cumsum() - 1
    first = last - sizes + 1
    for objective in scores.T:
        order = np.lexsort((objective, fronts))
        values = objective[order]
        spans = (values[last] - values[first]).repeat(sizes)
        room = np.zeros(len(values))
        room[1:-1] = values[2:] - values[:-2]
        room /= np.where(spans > 0, spans, np.inf)
        room[first] = room[last] = np.inf
        distances[order] += room
    return distances
