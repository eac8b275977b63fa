"""Who gets into a beam, and Algorithm SD's two tests of relevance.

X dominates Y when it covers every positive row of Y and no negative row that Y does not. Rows are
compared even where bags are counted, since only then do Y's refinements stay dominated too.
"""

import numpy as np

from sdviz.core.arrays import Bits, Floats, Ints, Mask
from sdviz.core.compiled import kernel
from sdviz.search.counting import LANES, Layout
from sdviz.search.effort import relevance_cost
from sdviz.search.index import BitIndex

_RIVALS = 128


def relevant_conditions(index: BitIndex, min_tp: int) -> Mask:
    """The conditions that no other dominates. Of equal ones the first is kept."""
    tp, fp = index.refine(np.empty((1, 0), np.int64))[:, 0]
    usable = tp >= min_tp
    if not index.layout.least:
        usable &= fp < index.totals[1]
    relevant: Mask = usable.copy()
    split = index.layout.split
    heads = np.stack([index.tiles[:, 0].ravel(), index.tiles[:, split].ravel()])
    index.workers.spread(
        lambda a, b: _drop_dominated(index.tiles, split, heads, tp, fp, usable, a, b, relevant),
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
def _dominates(tiles: Bits, split: int, stop: int, x: Ints, y: Ints) -> bool:
    """Judged on the words before `stop`."""
    # The sides are read in turn, since either one usually settles it in its first word.
    for w in range(max(split, stop - split)):
        if w < split and _word(tiles, y, w) & ~_word(tiles, x, w):
            return False
        v = split + w
        if v < stop and _word(tiles, x, v) & ~_word(tiles, y, v):
            return False
    return True


@kernel
def _drop_dominated(
    tiles: Bits,
    split: int,
    heads: Bits,
    tp: Ints,
    fp: Ints,
    usable: Mask,
    start: int,
    stop: int,
    keep: Mask,
) -> None:
    x, y, words = np.empty(1, np.int64), np.empty(1, np.int64), tiles.shape[1]
    for candidate in range(start, stop):
        y[0] = candidate
        for first in range(0, len(tp) if usable[candidate] else 0, _RIVALS):
            last = min(first + _RIVALS, len(tp))
            # One word of each side rules out nearly all rivals, in a loop that vectorises.
            possible = 0
            for r in range(np.uint64(first), np.uint64(last)):
                lacks = heads[0, candidate] & ~heads[0, r]
                possible += (lacks | heads[1, r] & ~heads[1, candidate]) == 0
            for rival in range(first, last if possible else first):
                if usable[rival] and tp[rival] >= tp[candidate] and fp[rival] <= fp[candidate]:
                    x[0] = rival
                    if _dominates(tiles, split, words, x, y) and (
                        rival < candidate or not _dominates(tiles, split, words, y, x)
                    ):
                        keep[candidate] = False
                        break
            if not keep[candidate]:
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
def _nested(x: Ints, y: Ints, family: Ints) -> bool:
    """Whether two rules differ in one cut-off at most, so that one lies within the other."""
    differences = 0
    for i in range(len(x)):
        if x[i] != y[i]:
            differences += 1 if min(x[i], y[i]) >= 0 and family[x[i]] == family[y[i]] else 2
    return differences < 2


@kernel
def admit(
    tiles: Bits,
    layout: Layout,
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
            elif beam[k, 1] >= tp and beam[k, 2] <= fp:
                # Where rows are counted, the counts settle it for nested rules, and for the
                # negatives of a rule that has none. Reading the rows would take longest there.
                rival, by_row = beam[k, 3:], layout.least == 0
                stop = layout.split if by_row and beam[k, 2] == 0 else tiles.shape[1]
                if (by_row and _nested(rival, child, family)) or _dominates(
                    tiles, layout.split, stop, rival, child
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
