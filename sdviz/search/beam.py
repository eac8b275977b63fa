"""The one beam loop. Algorithm SD, the plain beam and the guided sweep differ in admission."""

from collections.abc import Callable, Iterator

import numpy as np

from sdviz.core.arrays import Ints, Mask
from sdviz.core.measures import Measure
from sdviz.search.admission import admit
from sdviz.search.index import BitIndex, Counted

# Narrows the offers, whose columns are (parent, condition, TP, FP), given the parents.
Screen = Callable[[Counted, Ints], Ints]


class Beam:
    """The best rules so far by one measure. It is never cleared, so good short rules survive.

    `labels` give each condition a number, and only one rule is kept for each set of numbers.
    Without them the beam applies Algorithm SD's relevance test. The best `width` rules are
    refined, and up to `spare` runners-up are kept beside them.
    """

    def __init__(
        self, measure: Measure, width: int, depth: int, labels: Ints | None, spare: int = 0
    ) -> None:
        self.width = width
        self._measure = measure
        self._labels = np.arange(0) if labels is None else labels
        self._rows = np.zeros((width + spare, 3 + depth), np.int64)
        self._scores = np.full(width + spare, -np.inf)

    @property
    def kept(self) -> Counted:
        rows = self._rows[self._rows[:, 0] > 0]
        return Counted(rows[:, 3:], rows[:, 1], rows[:, 2])

    def offer(self, index: BitIndex, parents: Ints, offers: Ints) -> None:
        qualities = self._measure(offers[2], offers[3], *index.totals)
        admit(
            index.tiles,
            index.layout,
            index.family,
            self._labels,
            parents,
            offers,
            qualities,
            self._rows,
            self._scores,
        )


def grow(
    index: BitIndex,
    beams: list[Beam],
    depth: int,
    min_tp: int,
    *,
    usable: Mask | None = None,
    screen: Screen | None = None,
    seeds: Counted | None = None,
    root: Counted | None = None,
    report: Callable[[float], None] = lambda fraction: None,
) -> Iterator[Counted]:
    """Refine the beams' rules `depth` times, and yield all that they hold after each round.

    Every beam is offered the refinements of all, so each is counted once. `seeds` are refined in
    the second round even if no beam holds them. A rule is refined only once: what a beam has
    turned away it would turn away again. `root` is the empty rule, where it covers less than all.
    """
    pos, neg = index.totals
    parents = root or Counted(np.full((1, depth), -1), np.array([pos]), np.array([neg]))
    refined: set[bytes] = set()
    for done in range(depth if len(index) else 0):
        for batch in index.batches(len(parents.tp)):
            report((done + batch.start / len(parents.tp)) / depth)
            lot = parents.take(batch)
            offers = _offers(index, lot, min_tp, usable)
            if screen and done:
                offers = np.ascontiguousarray(screen(lot, offers))
            for beam in beams:
                beam.offer(index, lot.rules, offers)
        yield Counted.join([beam.kept for beam in beams])
        best = [beam.kept.take(slice(beam.width)) for beam in beams]
        parents = _new(Counted.join([*best, seeds] if seeds and not done else best), refined)


def _offers(index: BitIndex, parents: Counted, min_tp: int, usable: Mask | None) -> Ints:
    """The refinements that have enough TP and cover less than their parent."""
    tp, fp = index.refine(parents.rules)
    fit = (tp >= min_tp) & (tp + fp < (parents.tp + parents.fp)[:, None])
    if usable is not None:
        fit &= usable
    return np.array([*np.nonzero(fit), tp[fit], fp[fit]], dtype=np.int32)


def _new(candidates: Counted, seen: set[bytes]) -> Counted:
    fresh = []
    for number, rule in enumerate(candidates.rules):
        if (key := rule.tobytes()) not in seen:
            seen.add(key)
            fresh.append(number)
    return candidates.take(np.array(fresh, dtype=np.int64))
