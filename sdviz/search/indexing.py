"""Building the bit index of a cohort."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sdviz.core.arrays import Bits, Ints, Mask
from sdviz.core.cohort import Cohort
from sdviz.core.compiled import kernel
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError
from sdviz.search.counting import LANES, Layout
from sdviz.search.index import BitIndex, new_tiles
from sdviz.search.settings import Cuts
from sdviz.search.space import ABOVE, AT_MOST, EQUAL, ONE_OF, ColumnSpace, column_space
from sdviz.search.value_sets import value_sets
from sdviz.search.work import Workers

MOST_INDEX_BYTES = 6 * 2**30
_ROW_COST = 150  # word operations to sort, bin and place one cell


def build_index(
    cohort: Cohort,
    cuts: Cuts,
    negations: bool,
    min_tp: int,
    workers: Workers,
    within: Mask | None = None,
) -> BitIndex:
    """An index of thresholds and levels."""

    def space_of(name: str) -> ColumnSpace:
        return column_space(cohort, name, cuts, negations, min_tp)

    return index_spaces(cohort, space_of, negations, workers, within)


def index_spaces(
    cohort: Cohort,
    space_of: Callable[[str], ColumnSpace],
    negations: bool,
    workers: Workers,
    within: Mask | None,
) -> BitIndex:
    """Given `within`, only those rows of the table are ever covered, and value sets are added."""
    if not cohort.columns:
        raise SdvizError(
            "There is no attribute to search. Choose at least one besides the outcome."
        )
    workers.progress.report("Indexing", 0.0)
    slots, layout = _arrange(cohort, within)
    cost = len(slots) * len(cohort.columns) * _ROW_COST

    def whole_space(name: str) -> ColumnSpace:
        space = space_of(name)
        if within is None or space.column.kind != "nominal":
            return space
        return space.with_sets(value_sets(cohort, space.column, within, negations), cohort)

    spaces = workers.map(whole_space, cohort.columns, cost)
    spaces = [space for space in spaces if len(space)]
    sizes = np.array([len(space) for space in spaces], dtype=np.int64)
    gaps = np.array([space.has_gaps for space in spaces], dtype=bool)
    starts, conditions = sizes.cumsum() - sizes, int(sizes.sum())
    known = np.where(gaps, conditions + gaps.cumsum() - 1, -1)
    first_stratum = conditions + int(gaps.sum())
    strata = len(cohort.strata) if len(cohort.strata) > 1 else 0
    _require_room(first_stratum + strata, len(slots))
    tiles = new_tiles(first_stratum + strata, len(layout.everyone))

    def fill(i: int) -> None:
        space = spaces[i]
        bins, count = space.binned(cohort), space.bin_count
        _fill(slots, bins, count, space.ops, space.bins, space.sets, starts[i], known[i], tiles)

    workers.progress.report("Indexing", 0.5)
    workers.map(fill, range(len(spaces)), cost)
    if strata:
        of_row = np.argmax(cohort.strata, axis=0)[cohort.bags].astype(np.int32)
        each, no_sets = np.arange(strata), np.empty((0, 0), np.int64)
        _fill(
            slots, of_row, strata, np.full(strata, EQUAL), each, no_sets, first_stratum, -1, tiles
        )

    ops = np.concatenate([np.arange(0), *(space.ops for space in spaces)])
    # The first two conditions of a numeric column stand for its `<=` and `>` families.
    family = np.where(ops < EQUAL, starts.repeat(sizes) + ops, np.arange(conditions))
    patchy = np.array([space.column.name in cohort.patchy for space in spaces], dtype=bool)
    return BitIndex(
        cohort,
        workers,
        spaces,
        starts,
        family,
        np.append(known.repeat(sizes), -1),
        first_stratum + np.arange(strata) if strata else np.array([-1]),
        np.append(patchy.repeat(sizes), False),
        tiles,
        layout,
    )


def starting_from(index: BitIndex, start: Rule) -> BitIndex:
    """The index of a search within this rule, whose gaps are then those of every rule found."""
    cohort = index.cohort
    if cohort.patchy.isdisjoint(start.columns):
        return index
    _, layout = _arrange(cohort, start.known(cohort.table))
    return replace(index, start_known=layout.everyone)


def _require_room(bitsets: int, rows: int) -> None:
    size = bitsets * rows // 8
    if size > MOST_INDEX_BYTES:
        raise SdvizError(
            f"Searching {bitsets:,} conditions on this table would take {size / 2**30:,.0f} GB of "
            f"memory, and the limit is {MOST_INDEX_BYTES // 2**30} GB. Use fewer cuts or columns."
        )


def _arrange(cohort: Cohort, within: Mask | None) -> tuple[Ints, Layout]:
    """The row that each bit stands for (-1 for none), with positives first."""
    sides, guards = [], []
    for side in (cohort.positive, ~cohort.positive):
        if cohort.bags is None:
            rows = np.flatnonzero(side)
        else:
            rows = np.flatnonzero(side[cohort.bags])
            rows = rows[np.argsort(cohort.bags[rows], kind="stable")]
            rows = np.insert(rows, cohort.sizes[side].cumsum(), -1)
        padding = -len(rows) % 64
        sides.append(np.concatenate([rows, np.full(padding, -1)], dtype=np.int32))
        guards += [rows < 0, np.zeros(padding, dtype=bool)]
    slots = np.concatenate(sides)
    coverable = slots >= 0 if within is None else (slots >= 0) & within[cohort.rows][slots]
    everyone, guard_bits = (
        np.packbits(bits, bitorder="little").view(np.uint64)
        for bits in (coverable, np.concatenate(guards))
    )
    # Past the largest bag, every number covers nobody, and a higher one only takes longer.
    least = 0 if cohort.bags is None else int(min(cohort.min_instances, cohort.sizes.max() + 1))
    return slots, Layout(everyone, guard_bits, len(sides[0]) // 64, least)


@kernel
def _fill(
    slots: Ints,
    bins: Ints,
    count: int,
    ops: Ints,
    at: Ints,
    sets: Ints,
    first: int,
    known: int,
    tiles: Bits,
) -> None:
    """Write one column's conditions from bitset `first` on, by a running OR over its bins."""
    # Entry b + 1 collects the rows of bin b, and then of all bins up to b. Entry 0 takes gaps.
    upto = np.empty(count + 1, np.uint64)
    for w in range(tiles.shape[1]):
        upto[:] = 0
        for bit in range(64):
            row = slots[np.uint64(w * 64 + bit)]
            if row >= 0:
                upto[np.uint64(bins[np.uint64(row)] + 1)] |= np.uint64(1) << np.uint64(bit)
        upto[0] = present = np.uint64(0)
        for b in range(1, count + 1):
            present |= upto[b]
            upto[b] = present
        for i in range(len(ops)):
            if ops[i] == ONE_OF:
                bits = np.uint64(0)
                for j in range(sets.shape[1]):
                    code = sets[at[i], j]
                    if code >= 0:
                        bits |= upto[code + 1] ^ upto[code]
            else:
                bits = upto[np.uint64(at[i] + 1)]
                if ops[i] > ABOVE:
                    bits ^= upto[np.uint64(at[i])]
                if ops[i] != AT_MOST and ops[i] != EQUAL:
                    bits ^= present
            tiles[np.uint64((first + i) // LANES), w, np.uint64((first + i) % LANES)] = bits
        if known >= 0:
            tiles[known // LANES, w, known % LANES] = present
