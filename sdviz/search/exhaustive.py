"""Trying every rule: the exact frontier and the exact top k.

Rules are tried shortest first and then in a fixed order, so a later rule must be strictly better
than those kept. The result is the same however the work is cut up.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Protocol

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.measures import Measure
from sdviz.search.counting import LANES, scan_pairs
from sdviz.search.envelopes import Envelopes, envelope_numbers
from sdviz.search.index import BitIndex, Counted, lengths, tie_breaks
from sdviz.search.work import CHUNK_COST


class Keeper(Protocol):
    """Keeps the best rules so far. `need[fp]` is the least TP that could still interest it."""

    need: Ints

    def offer(self, found: Counted) -> None: ...


def exhaustive_cost(conditions: int, depth: int, count_cost: int) -> int:
    """Word operations to try every rule, before any pruning."""
    return sum(math.comb(conditions, k) for k in range(1, depth + 1)) * count_cost


def frontier(index: BitIndex, depth: int, min_tp: int) -> Counted:
    """By rising FP, each rule that has more TP than any rule with no more FP."""
    keeper = _Frontier(index, depth, min_tp)
    _Scan(index, depth, keeper).run()
    return keeper.kept


def top_k(index: BitIndex, depth: int, min_tp: int, measure: Measure, k: int) -> Counted:
    """The k best rules among those in which every condition changes the cover."""
    keeper = _TopK(index, depth, min_tp, measure, k)
    _Scan(index, depth, keeper).run()
    return keeper.kept


class _Frontier:
    def __init__(self, index: BitIndex, depth: int, min_tp: int) -> None:
        self.kept = Counted.none(depth)
        self.min_tp = min_tp
        self.need: Ints = np.full(index.totals[1] + 1, min_tp, np.int32)

    def offer(self, found: Counted) -> None:
        both = Counted.join([self.kept, found])
        order = np.lexsort((*tie_breaks(both.rules), -both.tp, both.fp))
        best = np.maximum.accumulate(both.tp[order])
        self.kept = both.take(order[np.diff(best, prepend=0) > 0])
        self.need = _steps(
            np.r_[0, self.kept.fp], np.r_[self.min_tp, self.kept.tp + 1], len(self.need)
        )


class _TopK:
    def __init__(self, index: BitIndex, depth: int, min_tp: int, measure: Measure, k: int) -> None:
        self.index, self.min_tp, self.measure, self.k = index, min_tp, measure, k
        self.kept = Counted.none(depth)
        self.bar = -np.inf
        self.need: Ints = np.full(index.totals[1] + 1, min_tp, np.int32)
        # The need is worked out at these FP and held until the next, which errs on the safe side.
        self.knots = np.unique(np.geomspace(1, len(self.need), 400).astype(np.int64)) - 1

    def offer(self, found: Counted) -> None:
        found = self._sorted(found.take(np.flatnonzero(self._quality(found) > self.bar)))
        bar = self.bar
        for start in range(0, len(found.tp), 2 * self.k):
            lot = found.take(slice(start, start + 2 * self.k))
            if self._quality(lot)[0] <= self.bar:
                break
            whole = lengths(self.index.simplified(lot.rules)) == lengths(lot.rules)
            both = Counted.join([self.kept, lot.take(np.flatnonzero(whole))])
            self.kept = self._sorted(both).take(slice(self.k))
            if len(self.kept.tp) == self.k:
                self.bar = self._quality(self.kept)[-1]
        if self.bar > bar:
            self.need = _steps(self.knots, self._least_tp(), len(self.need))

    def _quality(self, found: Counted) -> Floats:
        return self.measure(found.tp, found.fp, *self.index.totals)

    def _sorted(self, found: Counted) -> Counted:
        return found.take(np.lexsort((*tie_breaks(found.rules), -self._quality(found))))

    def _least_tp(self) -> Ints:
        """Bisect for the TP that beats the bar at each knot."""
        pos, neg = self.index.totals
        too_few: Ints = np.full(len(self.knots), self.min_tp - 1)
        for bit in range(pos.bit_length() - 1, -1, -1):
            tried = np.minimum(too_few + (1 << bit), pos)
            too_few = np.where(self.measure(tried, self.knots, pos, neg) > self.bar, too_few, tried)
        return too_few + 1


def _steps(starts: Ints, heights: Ints, length: int) -> Ints:
    return heights.astype(np.int32).repeat(np.diff(starts, append=length))


class _Scan:
    def __init__(self, index: BitIndex, depth: int, keeper: Keeper) -> None:
        self.index, self.depth, self.keeper = index, depth, keeper
        self.chunk_cost = 0.0
        numbers = envelope_numbers(index) if depth > 1 else None
        self.envelopes = None if numbers is None else Envelopes(index, numbers)

    def run(self) -> None:
        if not len(self.index):
            return
        root = np.empty((1, 0), np.int64)
        tp, fp = self.index.refine(root)[:, 0]
        useful = (tp >= self.keeper.need[fp]) & (tp + fp < sum(self.index.totals))
        self._offer(np.flatnonzero(useful)[:, None], tp[useful], fp[useful])
        for length in range(2, self.depth + 1):
            # Start small: early finds raise the need, and later chunks then report little.
            self.chunk_cost = 20_000 * self.index.count_cost
            for prefixes in self._prefixes(root, length - 2):
                self._scan(prefixes)

    def _prefixes(self, parents: Ints, more: int) -> Iterator[Ints]:
        """Lots of rules that are `more` conditions longer than the parents, in order."""
        for batch in self.index.batches(len(parents)):
            lot = parents[batch]
            if more:
                parent, added = np.nonzero(self._promising(lot, self.index.refine(lot)))
                yield from self._prefixes(np.c_[lot[parent], added], more - 1)
            else:
                yield np.ascontiguousarray(lot)

    def _promising(self, prefixes: Ints, singles: Ints) -> Ints:
        """Later conditions that keep enough TP, were all the FP to go."""
        later = np.arange(len(self.index)) > prefixes.max(axis=1, initial=-1)[:, None]
        promising: Ints = later & (singles[0] >= self.keeper.need[0])
        return promising

    def _scan(self, prefixes: Ints) -> None:
        index, workers = self.index, self.index.workers
        singles = index.refine(prefixes)
        tiles = np.arange(0, len(index), LANES)
        strips = np.argwhere(np.logical_or.reduceat(self._promising(prefixes, singles), tiles, 1))
        strips = np.ascontiguousarray(strips)
        hopeless = np.empty((len(strips), 0), dtype=bool)
        if self.envelopes is not None:
            hopeless = self.envelopes.hopeless(prefixes, strips, self.keeper.need)
        pairs = np.maximum(len(tiles) - strips[:, 1] - hopeless.sum(axis=1), 1)
        tried = np.r_[0, (pairs * LANES * LANES).cumsum()]

        def scan(part: tuple[int, int]) -> Ints:
            out = np.empty((tried[part[1]] - tried[part[0]], 5), np.int32)
            chunk = strips[slice(*part)], hopeless[slice(*part)], self.keeper.need
            return out[: scan_pairs(index.tiles, index.layout, prefixes, singles, *chunk, out)]

        done = 0
        while done < len(strips):
            self._report(prefixes[strips[done, 0]], strips[done, 1] * LANES)
            share = min(
                self.chunk_cost / index.count_cost, (tried[-1] - tried[done]) / workers.threads
            )
            ends = tried.searchsorted(tried[done] + share * np.arange(1, workers.threads + 1) - 0.5)
            edges = np.unique(np.r_[done, ends.clip(done + 1, len(strips))]).tolist()
            cost = (tried[edges[-1]] - tried[done]) * index.count_cost
            found = np.concatenate(workers.map(scan, list(pairwise(edges)), cost))
            self._offer(np.c_[prefixes[found[:, 0]], found[:, 1:3]], found[:, 3], found[:, 4])
            done, self.chunk_cost = edges[-1], min(4 * self.chunk_cost, CHUNK_COST)

    def _report(self, prefix: Ints, condition: int) -> None:
        length, first = len(prefix) + 2, prefix[0] if len(prefix) else condition
        fraction = 1 - (1 - first / len(self.index)) ** length
        self.index.workers.progress.report(f"Trying every rule of {length} conditions", fraction)

    def _offer(self, rules: Ints, tp: Ints, fp: Ints) -> None:
        if len(rules):
            padded = np.full((len(rules), self.depth), -1)
            padded[:, : rules.shape[1]] = rules
            self.keeper.offer(Counted(padded, tp.astype(np.int64), fp.astype(np.int64)))
