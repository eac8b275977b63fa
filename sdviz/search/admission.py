"""Who gets into a beam, and Algorithm SD's two tests of relevance.

X dominates Y when it covers every positive row of Y and no negative row that Y does not. Rows are
compared even where bags are counted, since only then do Y's refinements stay dominated too.
"""

import numpy as np

from sdviz.core.arrays import Bits, Floats, Ints, Mask
from sdviz.core.compiled import kernel
from sdviz.search.counting import LANES
from sdviz.search.effort import relevance_cost
from sdviz.search.index import BitIndex


def relevant_conditions(index: BitIndex, min_tp: int) -> Mask:
    """The conditions that no other dominates. Of equal ones the first is kept."""
    tp, fp = index.refine(np.empty((1, 0), np.int64))[:, 0]
    usable = tp >= min_tp
    if not index.layout.least:
        usable &= fp < index.totals[1]
    relevant: Mask = usable.copy()
    index.workers.spread(
        lambda a, b: _drop_dominated(
            index.tiles, index.layout.split, tp, fp, usable, a, b, relevant
        ),
        len(index),
        relevance_cost(len(index)),
    )
    return relevant


@kernel
def _word(tiles: Bits, rule: Ints, w: int) -> np.uint64:
    bits = ~np.uint64(0)
    for i in range(len(rule)):
        if rule[i] >= 0:
            bits &= tiles[rule[i] // LANES, w, rule[i] % LANES]
    return bits


@kernel
def _dominates(tiles: Bits, split: int, x: Ints, y: Ints) -> bool:
    # The sides are read in turn, since either one usually settles it in its first word.
    for w in range(max(split, tiles.shape[1] - split)):
        if w < split and _word(tiles, y, w) & ~_word(tiles, x, w):
            return False
        v = split + w
        if v < tiles.shape[1] and _word(tiles, x, v) & ~_word(tiles, y, v):
            return False
    return True


@kernel
def _drop_dominated(
    tiles: Bits, split: int, tp: Ints, fp: Ints, usable: Mask, start: int, stop: int, keep: Mask
) -> None:
    x, y = np.empty(1, np.int64), np.empty(1, np.int64)
    for candidate in range(start, stop):
        y[0] = candidate
        for rival in range(len(tp) if usable[candidate] else 0):
            if usable[rival] and tp[rival] >= tp[candidate] and fp[rival] <= fp[candidate]:
                x[0] = rival
                if _dominates(tiles, split, x, y) and (
                    rival < candidate or not _dominates(tiles, split, y, x)
                ):
                    keep[candidate] = False
                    break


@kernel
def _extend(parent: Ints, added: int, family: Ints, child: Ints) -> int:
    """Add a condition in order; it replaces a looser one of its family. Returns the length."""
    length = 0
    for i in range(len(child)):
        child[i] = -1
    for condition in parent:
        if condition >= 0 and family[condition] != family[added]:
            child[length] = condition
            length += 1
    place = length
    while place and child[place - 1] > added:
        child[place] = child[place - 1]
        place -= 1
    child[place] = added
    return length + 1


@kernel
def _alike(x: Ints, y: Ints, length: int, labels: Ints) -> bool:
    """Whether two rules of one length have the same set of labels."""
    matches = 0
    for i in range(length):
        for j in range(length):
            matches += labels[x[i]] == labels[y[j]]
    return matches == length


@kernel
def admit(
    tiles: Bits,
    split: int,
    family: Ints,
    labels: Ints,
    parents: Ints,
    offers: Ints,
    qualities: Floats,
    beam: Ints,
    scores: Floats,
) -> None:
    """Offer candidates in order to a beam that is kept best first, then shortest, then oldest.

    Columns of `offers` are (parent, condition, TP, FP). Rows of `beam` are (length, TP, FP, rule),
    and empty ones score -inf. Of rules with the same `labels` only the best stays. With no labels,
    a candidate is turned away if a rule in the beam dominates it.
    """
    child = np.empty(beam.shape[1] - 3, np.int64)
    last = len(scores) - 1
    for n in range(len(qualities)):
        quality = qualities[n]
        if quality <= scores[last]:
            continue
        length = _extend(parents[offers[0, n]], offers[1, n], family, child)
        tp, fp = offers[2, n], offers[3, n]
        place = last
        for k in range(last + 1):
            if beam[k, 0] == 0:
                place = k
                break
            if len(labels):
                if beam[k, 0] == length and _alike(beam[k, 3:], child, length, labels):
                    place = k if quality > scores[k] else -1
                    break
            elif (
                beam[k, 1] >= tp
                and beam[k, 2] <= fp
                and _dominates(tiles, split, beam[k, 3:], child)
            ):
                place = -1
                break
        if place < 0:
            continue
        while place and (scores[place - 1], -beam[place - 1, 0]) < (quality, -length):
            scores[place] = scores[place - 1]
            for i in range(beam.shape[1]):
                beam[place, i] = beam[place - 1, i]
            place -= 1
        scores[place], beam[place, 0], beam[place, 1], beam[place, 2] = quality, length, tp, fp
        for i in range(len(child)):
            beam[place, 3 + i] = child[i]
