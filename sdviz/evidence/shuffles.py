"""The exhaustive search, repeated on shuffled outcomes.

A rule is tested among the units for which its columns are known, so the outcome is shuffled among
just those units. A shuffle of everyone would lose the link between gaps and outcome. One random
order of the units serves all the rules of a shuffle, which keeps rules that overlap alike.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, pairwise
from typing import NamedTuple

import numpy as np

from sdviz.core.arrays import Bits, Floats, Ints, Mask
from sdviz.core.cohort import Cohort
from sdviz.core.condition import is_known
from sdviz.core.significance import Tally, log_p
from sdviz.search.shuffled import Covers, Records, deal, on_frontier, scan
from sdviz.search.space import EQUAL, ColumnSpace
from sdviz.search.work import Progress

# Shuffles are counted together until units × shuffles reaches this.
_CELLS = 2**24
_FEWEST_TOGETHER, _MOST_TOGETHER = 16, 256
# Rules × rows in one kernel call, so that a cancel is soon seen.
_CHUNK = 1e8
# Bags of one stratum of size swap outcomes only if their sizes are within about a fifth.
_BANDS_IN_A_DOUBLING = 4


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a shuffle needs, and all that is sent to a cluster: no names and no values.

    Each column with gaps has a range of conditions in `blocks` and its known rows in `known`.
    The last block holds all the other columns. `patchy` marks those of the columns with gaps
    whose rules take their strata from `known_bands`, as in `Cohort.strata_for`.
    """

    covers: Covers
    blocks: Ints
    known: Bits
    patchy: Mask
    known_bands: Ints
    positive: Mask
    depth: int


class Reach(NamedTuple):
    """What rules were compared within: (Pos, Neg) in one stratum, `Records.moments` in several."""

    margins: set[tuple[int, int]]
    moments: Floats


def make_plan(
    cohort: Cohort, spaces: Sequence[ColumnSpace], depth: int, min_tp: int, progress: Progress
) -> Plan:
    units = np.arange(len(cohort.positive)) if cohort.bags is None else cohort.bags
    spaces = sorted(spaces, key=lambda space: not space.has_gaps)
    starts = np.cumsum([0, *map(len, spaces)])
    with_gaps, words = sum(space.has_gaps for space in spaces), -(-len(units) // 64)
    bits, known = (np.zeros((count, words), np.uint64) for count in (starts[-1], with_gaps))
    after = np.arange(1, len(bits) + 1)
    for place, (space, start) in enumerate(zip(spaces, starts, strict=False)):
        progress.report("Indexing", start / len(bits))
        values = np.ascontiguousarray(cohort.values(space.column.name))
        # All `<=` and then all `>`, so that neighbours differ in few rows.
        order = np.argsort(space.ops, kind="stable")
        for number, i in enumerate(order, start):
            met = [condition.holds(values, space.column) for condition in space.selector(i)]
            _pack(np.logical_and.reduce(met), bits[number])
        ops = space.ops[order]
        cut = np.flatnonzero(ops < EQUAL)
        after[start + cut] = start + ops.searchsorted(ops[cut], "right")
        if space.has_gaps:
            _pack(is_known(values), known[place])
    edges = np.r_[starts[: with_gaps + 1], len(bits)]
    strata = cohort.stratum.astype(np.int32)
    covers = Covers(bits, after, units.astype(np.int32), strata, int(cohort.min_instances), min_tp)
    blocks = np.c_[edges[:-1], edges[1:]]
    patchy = np.array([space.column.name in cohort.patchy for space in spaces[:with_gaps]], bool)
    return Plan(covers, blocks, known, patchy, cohort.known_bands, cohort.positive, depth)


def _pack(rows: Mask, out: Bits) -> None:
    packed = np.packbits(rows, bitorder="little")
    out.view(np.uint8)[: len(packed)] = packed


def batches(units: int, shuffles: int) -> list[range]:
    """The numbers of the shuffles that each job counts together."""
    together = min(max(_CELLS // units, _FEWEST_TOGETHER), _MOST_TOGETHER)
    return [range(at, min(at + together, shuffles)) for at in range(0, shuffles, together)]


def batch_bytes(units: int, batch: range) -> int:
    """The orders, the outcomes and the records."""
    return 12 * units * len(batch)


def shuffling_cost(cohort: Cohort, spaces: Sequence[ColumnSpace], depth: int, count: int) -> float:
    """The time that `count` shuffles take, roughly, in the word operations of a search."""
    units, rows = len(cohort.positive), int(cohort.sizes.sum())
    conditions, with_gaps = sum(map(len, spaces)), sum(space.has_gaps for space in spaces)
    rules = moves = known_sets = 0.0
    for k in range(1, depth + 1):
        rules += math.comb(conditions, k)
        # A row of a prefix enters and leaves about three times for each later column.
        moves += math.comb(conditions, k - 1) * rows / 2 ** (k - 1) * 3 * len(spaces) / k
        known_sets += math.comb(with_gaps, k)
    each_batch = rules * rows / 2 + 100 * moves + 1e7 * known_sets
    each_shuffle = rules + moves + 100 * units * (known_sets + 5)
    return len(batches(units, count)) * each_batch + count * each_shuffle


def shuffled_orders(units: int, seed: int, numbers: range) -> Ints:
    """Each shuffle has a stream of its own, so it is the same in any batch."""
    orders = np.empty((len(numbers), units), np.int32)
    for order, number in zip(orders, numbers, strict=True):
        order[:] = np.random.default_rng([seed, number]).permutation(units)
    return orders


def best_log_p(plan: Plan, orders: Ints, progress: Progress) -> tuple[Floats, Reach]:
    """Entry (k - 1, s) is the lowest log p of any rule of up to k conditions in shuffle s."""
    units, best = len(plan.positive), np.zeros((plan.depth, len(orders)))
    any_strata = plan.covers.stratum_of_unit.any() or plan.patchy.any()
    reach = Reach(set(), np.zeros((units + 1 if any_strata else 0, 2)))
    done, total = 0.0, sum(math.comb(len(plan.covers.bits), k + 1) for k in range(plan.depth))
    for gappy in _subsets(len(plan.known), plan.depth):
        strata, stratum_count, cells = _strata_and_cells(plan, gappy)
        covers = plan.covers._replace(stratum_of_unit=strata)
        sides = [(cells >= 0) & side for side in (plan.positive, ~plan.positive)]
        margins = np.stack([np.bincount(strata[s], minlength=stratum_count) for s in sides], 1)
        pos, neg = margins.sum(axis=0).tolist()
        if pos < plan.covers.min_tp:
            continue
        if stratum_count == 1:
            reach.margins.add((pos, neg))
        sizes = 0 if stratum_count > 1 else units + 1
        outcomes = deal(orders, cells, np.bincount(cells[sides[0]], minlength=cells.max() + 1))
        most_tp = np.zeros((sizes, len(orders)), np.int16 if units < 2**15 else np.int32)
        z = np.full(len(orders), -np.inf)
        records = Records(most_tp, np.zeros(sizes, bool), z, reach.moments)
        for length in range(max(len(gappy), 1), plan.depth + 1):
            for ranges, rules in _chunks(plan, gappy, length):
                progress.report("Shuffling", min(done / max(total, 1), 1.0))
                scan(covers, ranges, outcomes, margins, records)
                done += rules
            _lower(best[length - 1], records, pos, neg, plan.covers.min_tp)
    return np.minimum.accumulate(best), reach


def _subsets(count: int, most: int) -> Iterator[tuple[int, ...]]:
    for size in range(most + 1):
        yield from combinations(range(count), size)


def _strata_and_cells(plan: Plan, gappy: tuple[int, ...]) -> tuple[Ints, int, Ints]:
    """For rules on these columns with gaps: each unit's stratum, their number, and its cell.

    The units of a cell may swap outcomes. Those in cell -1 are not assessed.
    """
    covers = plan.covers
    known = np.bitwise_and.reduce(plan.known[list(gappy)]).view(np.uint8)
    known = np.unpackbits(known, count=len(covers.unit_of_row), bitorder="little").view(bool)
    rows = np.bincount(covers.unit_of_row[known], minlength=len(plan.positive))
    if plan.patchy[list(gappy)].any():
        cells = strata = plan.known_bands[rows].astype(np.int32)
        count = int(plan.known_bands[-1]) + 1
    else:
        strata, count = covers.stratum_of_unit, int(covers.stratum_of_unit.max()) + 1
        # The differences that remain within a stratum of size are enough to confirm noise.
        doublings = np.log2(np.arange(rows.max() + 1).clip(1))
        band = np.round(_BANDS_IN_A_DOUBLING * doublings).astype(np.int32)
        cells = strata * (band[-1] + 1) + band[rows]
    return strata, count, np.where(rows >= covers.least, cells, np.int32(-1))


def _chunks(plan: Plan, gappy: tuple[int, ...], length: int) -> Iterator[tuple[Ints, float]]:
    """Ranges for the rules that use just these columns with gaps, and about how many they hold."""
    for others in combinations_with_replacement((*gappy, len(plan.known)), length - len(gappy)):
        blocks = sorted((*gappy, *others))
        ranges = plan.blocks[blocks]
        spans = {b: stop - start for b, (start, stop) in zip(blocks, ranges.tolist(), strict=True)}
        rules = math.prod(math.comb(span, blocks.count(b)) for b, span in spans.items())
        start, span = int(ranges[0, 0]), spans[blocks[0]]
        pieces = min(math.ceil(rules * len(plan.covers.unit_of_row) / _CHUNK), span)
        for first in pairwise(start + span * i // max(pieces, 1) for i in range(pieces + 1)):
            yield np.vstack([first, ranges[1:]]), rules / pieces


def _lower(best: Floats, records: Records, pos: int, neg: int, min_tp: int) -> None:
    """Lower each shuffle's log p to that of its records."""
    if not len(records.seen):
        from scipy.special import log_ndtr  # slow to import, and only bags need it

        np.minimum(best, log_ndtr(-records.z), out=best)
        return
    sizes = np.flatnonzero(records.seen)
    at, shuffle = np.nonzero(on_frontier(records.most_tp, sizes, min_tp))
    tp = records.most_tp[sizes[at], shuffle]
    np.minimum.at(best, shuffle, fisher_log_p(tp, sizes[at] - tp, pos, neg))


def fisher_log_p(tp: Ints | int, fp: Ints | int, pos: int, neg: int) -> Floats:
    counts = np.array(np.broadcast_arrays(tp, fp, pos, neg))
    return log_p(Tally(*counts.reshape(4, -1, 1)))
