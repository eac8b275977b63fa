"""The bit index: one bitset for each condition, and the counts that a search asks of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sdviz.core.arrays import Bits, Floats, Ints, Mask
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition
from sdviz.core.significance import Tally, log_p, sparse_log_p
from sdviz.search.counting import LANES, Layout, count_by_band, count_pairs, count_rules, pack_rules
from sdviz.search.settings import Settings
from sdviz.search.space import ColumnSpace
from sdviz.search.work import Workers

# Scalar code costs this many vector word operations a word.
SCALAR_COST = 30
# Turning rows into bags in vector code costs this many.
_CARRY_COST = 4


class Counted(NamedTuple):
    """Rules as rows of ascending condition numbers padded with -1, and their counts."""

    rules: Ints
    tp: Ints
    fp: Ints

    def take(self, which: Ints | slice) -> "Counted":
        return Counted(self.rules[which], self.tp[which], self.fp[which])

    @staticmethod
    def join(parts: "list[Counted]") -> "Counted":
        return Counted(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    @staticmethod
    def none(depth: int) -> "Counted":
        return Counted(np.empty((0, depth), np.int64), np.arange(0), np.arange(0))


@dataclass(frozen=True, eq=False)
class BitIndex:
    """Conditions are numbered in column order, and `starts` gives each column's first.

    Conditions of one `family` differ only in their cut-off. `known[c]` is the bitset of rows that
    have a value in the column of condition c, or -1 if all do; its last entry serves the padding.
    `strata` are the bitsets of the cohort's strata, or a lone -1. `patchy` marks the conditions
    on its patchy columns, and ends as `known` does. If the search starts from a rule on such a
    column, `start_known` holds the rows that have that rule's values.
    """

    cohort: Cohort
    workers: Workers
    spaces: list[ColumnSpace]
    starts: Ints
    family: Ints
    known: Ints
    strata: Ints
    patchy: Mask
    tiles: Bits
    layout: Layout
    start_known: Bits | None = None

    def __len__(self) -> int:
        return len(self.family)

    @property
    def totals(self) -> tuple[int, int]:
        return self.cohort.census.positives, self.cohort.census.negatives

    @property
    def shares(self) -> Floats:
        return np.concatenate([space.shares for space in self.spaces])

    @property
    def count_cost(self) -> int:
        """Word operations to count one candidate."""
        return count_cost(self.cohort)

    def locate(self, number: int) -> tuple[ColumnSpace, int]:
        """A condition's column, and its number there."""
        column = int(self.starts.searchsorted(number, "right")) - 1
        return self.spaces[column], int(number - self.starts[column])

    def condition(self, number: int) -> Condition:
        """For an index without intervals; `selector` serves any."""
        (condition,) = self.selector(number)
        return condition

    def selector(self, number: int) -> tuple[Condition, ...]:
        space, i = self.locate(number)
        return space.selector(i)

    def reportable(self, found: Counted, settings: Settings) -> Mask:
        return self.selective(found) & (found.tp >= settings.min_tp_for(self.cohort.census))

    def selective(self, found: Counted) -> Mask:
        """Rules that have a condition and leave someone out."""
        return (lengths(found.rules) > 0) & (found.tp + found.fp < sum(self.totals))

    def count(self, rules: Ints) -> Ints:
        """TP and FP of each rule, as two rows."""
        rules = np.ascontiguousarray(rules, dtype=np.int64)
        counts = np.zeros((len(rules), 2), np.int64)
        self.workers.spread(
            lambda a, b: count_rules(self.tiles, self.layout, rules[a:b], counts[a:b]),
            len(rules),
            rules.size * self.tiles.shape[1] * SCALAR_COST,
        )
        return counts.T

    def compare(self, rules: Ints, among: Ints) -> tuple[Ints, Floats]:
        """Each rule within the units that meet `among`: rows of TP, FP, Pos and Neg, and log p.

        The strata and the test are those of `Cohort.strata_for` and `Cohort.log_p`.
        """
        counts, logs = np.empty((4, len(rules)), np.int64), np.empty(len(rules))
        patchy = self.patchy[rules].any(axis=1) | (self.start_known is not None)
        ways = (~patchy, self._by_size, log_p), (patchy, self._by_known_rows, sparse_log_p)
        for which, count, test in ways:
            if which.any():
                tally = count(rules[which], among[which])
                counts[:, which], logs[which] = [part.sum(axis=1) for part in tally], test(tally)
        return counts, logs

    def _by_known_rows(self, rules: Ints, among: Ints) -> Tally:
        band, known = self.cohort.known_bands, self.known[rules]
        rows = ~self.layout.guards if self.start_known is None else self.start_known
        width = among.shape[1]
        pairs = np.stack([in_order(rules, width), among], axis=1)
        counts = np.zeros((len(rules), 2, 2, band[-1] + 1), np.int64)
        self.workers.spread(
            lambda a, b: count_by_band(
                self.tiles, self.layout, rows, band, pairs[a:b], known[a:b], counts[a:b]
            ),
            len(rules),
            len(rules) * (3 * width * len(rows) + sum(self.totals)) * SCALAR_COST,
        )
        return Tally(*counts.reshape(len(rules), 4, -1).swapaxes(0, 1))

    def _by_size(self, rules: Ints, among: Ints) -> Tally:
        counts = [
            np.stack([self.count(np.c_[part, np.full(len(part), s)]) for s in self.strata], axis=2)
            for part in (rules, among)
        ]
        return Tally(*counts[0], *counts[1])

    def refine(self, parents: Ints) -> Ints:
        """Counts of each parent with each condition added, shaped (side, parent, condition)."""
        packed = self._pack(parents, self.tiles.shape[1], as_units=False)
        return self.cross(self.layout, self.tiles, len(self), packed, len(parents))

    def shared_positives(self, rules: Ints) -> Ints:
        """For each pair of rules, the positive units that both cover."""
        split = self.layout.split
        packed = self._pack(rules, split, as_units=True)
        flat = Layout(np.full(split, ~np.uint64(0)), self.layout.guards, split, 0)
        shared: Ints = self.cross(flat, packed, len(rules), packed, len(rules))[0]
        return shared

    def covers(self, rules: Ints) -> Bits:
        """A row of words for each rule, with one bit set for each unit that it covers."""
        words = self.tiles.shape[1]
        packed = self._pack(rules, words, as_units=True)
        return packed.transpose(0, 2, 1).reshape(-1, words)[: len(rules)]

    def covered_positives(self, rules: Ints) -> Mask:
        """For each positive unit, whether any of the rules covers it."""
        split = self.layout.split
        union = np.bitwise_or.reduce(self._pack(rules, split, as_units=True), axis=(0, 2))
        units = (self.layout.guards if self.layout.least else self.layout.everyone)[:split]
        covered, is_unit = (
            np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool)
            for bits in (union, units)
        )
        of_units: Mask = covered[is_unit]
        return of_units

    def batches(self, count: int) -> list[slice]:
        """Split parents into lots that keep `refine` within a bounded memory."""
        size = LANES * int(np.clip(250_000 // len(self), 1, 16))
        return [slice(start, start + size) for start in range(0, count, size)]

    def simplified(self, rules: Ints) -> Ints:
        """The rules without the conditions that leave their cover as it is."""
        rules = rules.copy()
        size = self.count(rules).sum(axis=0)
        for place in range(rules.shape[1] - 1, -1, -1):
            present = np.flatnonzero((rules[:, place] >= 0) & (lengths(rules) > 1))
            shorter = without(rules[present], place)
            idle = self.count(shorter).sum(axis=0) == size[present]
            rules[present[idle]] = shorter[idle]
        return rules

    def _pack(self, rules: Ints, words: int, as_units: bool) -> Bits:
        rules = np.ascontiguousarray(rules, dtype=np.int64)
        packed = new_tiles(len(rules), words)
        self.workers.spread(
            lambda a, b: pack_rules(
                self.tiles, self.layout, rules[a * LANES : b * LANES], as_units, packed[a:b]
            ),
            len(packed),
            rules.size * words * SCALAR_COST,
        )
        return packed

    def cross(self, layout: Layout, a: Bits, in_a: int, b: Bits, in_b: int) -> Ints:
        """Units in each pair of bitsets from two sets of tiles, shaped (side, b, a)."""
        counts = np.empty((2, in_b, in_a), np.int32)
        self.workers.spread(
            lambda start, stop: count_pairs(layout, a, start, stop, b, counts),
            -(-in_a // LANES),
            in_a * len(b) * LANES * self.count_cost,
        )
        return counts


def count_cost(cohort: Cohort) -> int:
    """Word operations to count one candidate and look at the result."""
    if cohort.bags is None:
        return len(cohort.positive) // 64 + 30
    words = (len(cohort.bags) + len(cohort.positive)) // 64 + 2
    if cohort.min_instances == 1:
        return words * _CARRY_COST + 30
    return words * SCALAR_COST * (1 + cohort.min_instances)


def without(rules: Ints, place: int) -> Ints:
    """The rules with the condition at one place left out."""
    shorter = np.full_like(rules, -1)
    shorter[:, :place], shorter[:, place:-1] = rules[:, :place], rules[:, place + 1 :]
    return shorter


def in_order(numbers: Ints, width: int) -> Ints:
    """Rules of this width, from rows that hold condition numbers and -1 in any order."""
    rules = np.full((len(numbers), width), -1)
    # Read as unsigned, -1 sorts last.
    ascending = np.sort(numbers.astype(np.int64).view(np.uint64), axis=1)[:, :width]
    rules[:, : ascending.shape[1]] = ascending.view(np.int64)
    return rules


def lengths(rules: Ints) -> Ints:
    counts: Ints = (rules >= 0).sum(axis=1)
    return counts


def tie_breaks(rules: Ints) -> tuple[Ints, ...]:
    """Keys for `np.lexsort`: the shorter rule first, then the order of the conditions."""
    return (*rules.T[::-1], lengths(rules))


def new_tiles(bitsets: int, words: int) -> Bits:
    """Empty tiles that start on a cache line, so that no vector load straddles two."""
    tiles = -(-bitsets // LANES)
    memory = np.zeros((tiles * words + 1) * LANES, np.uint64)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + tiles * words * LANES].reshape(tiles, words, LANES)
