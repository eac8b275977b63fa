"""The counting kernels: every TP and FP of a search is a popcount made here.

Bitsets are stored in tiles of eight, shaped (tiles, words, 8), so that one vector instruction
works on the same 64 rows of eight conditions. A rule is a row of bitset numbers padded with -1.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sdviz.core.arrays import Bits, Ints, Mask
from sdviz.core.compiled import kernel

LANES = 8
# Words worked on at a time: one tile's share then stays in the first-level cache.
_BLOCK = 256
# And words of many tiles, whose share then stays in the outer caches.
_SLAB = 1_024
_ONE, _TOP = np.uint64(1), np.uint64(63)


class Layout(NamedTuple):
    """What the bits of a bitset stand for. Positives fill the words before `split`.

    A bag's rows lie side by side, followed by a spare bit that is set in `guards`. A bag is
    covered by `least` of its rows; `least` is 0 where the rows themselves are counted.
    """

    everyone: Bits
    guards: Bits
    split: int
    least: int


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(typing: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic  # type: ignore[untyped-decorator]
def _add_pair_counts(
    typing: Any,
    mask: Any,
    a: Any,
    s: Any,
    b: Any,
    t: Any,
    words: Any,
    out: Any,
    at: Any,
    bags: Any,
) -> Any:
    """out[*at, i, j] += popcount(mask & a[s, :, i] & b[t, :, j]) over range(*words).

    Unless `bags` is None, it is (guards, carries): bags are counted, and `words` is a whole side.
    Adding 1 to each of a bag's rows carries into its guard bit if any of them was set, and clears
    the lowest that was. `carries` has a zeroed 8 × 8 block for each row to be cleared first.

    Written in LLVM's portable vector type because numba does not keep eight vector sums in
    registers. LLVM lowers it to whatever the processor has.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        word = ir.IntType(64)
        vector = ir.VectorType(word, LANES)
        ctpop = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector]), f"llvm.ctpop.v{LANES}i64"
        )

        arrays = {"mask": (mask, args[0]), "a": (a, args[1]), "b": (b, args[3])}
        arrays["out"] = (out, args[6])
        if bags != types.none:
            parts = zip(bags, cgutils.unpack_tuple(builder, args[8]), strict=True)
            arrays["guards"], arrays["carries"] = parts

        def opened(name: str) -> Any:
            kind, value = arrays[name]
            return context.make_array(kind)(context, builder, value)

        def address(name: str, *index: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, arrays[name][0], opened(name), index)

        def lanes(name: str, *index: Any) -> Any:
            return builder.bitcast(address(name, *index, word(0)), vector.as_pointer())

        def repeated(pointer: Any) -> Any:
            first = builder.insert_element(vector(None), builder.load(pointer), word(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

        start, stop = cgutils.unpack_tuple(builder, args[5])
        at = cgutils.unpack_tuple(builder, args[7])
        rows = [lanes("out", *at, word(i)) for i in range(LANES)]
        sums = [cgutils.alloca_once_value(builder, builder.load(row, align=8)) for row in rows]
        last_carries = [cgutils.alloca_once_value(builder, vector(None)) for _ in rows]

        def plus_ones(bits: Any, guard: Any, carry: Any) -> Any:
            ones = builder.not_(guard)
            total = builder.add(builder.add(bits, ones), builder.load(carry, align=8))
            overflow = builder.or_(bits, builder.and_(ones, builder.not_(total)))
            builder.store(builder.lshr(overflow, vector([63] * LANES)), carry, align=8)
            return total

        def covered_bags(pairs: list[Any], guard: Any) -> list[Any]:
            left = [cgutils.alloca_once_value(builder, bits) for bits in pairs]
            rounds = cgutils.unpack_tuple(builder, opened("carries").shape)[0]
            with cgutils.for_range(builder, rounds) as cleared:
                for i, slot in enumerate(left):
                    bits, carry = builder.load(slot), lanes("carries", cleared.index, word(i))
                    builder.store(builder.and_(bits, plus_ones(bits, guard, carry)), slot)
            return [
                builder.and_(plus_ones(builder.load(slot), guard, carry), guard)
                for slot, carry in zip(left, last_carries, strict=True)
            ]

        with cgutils.for_range(builder, stop, start=start) as loop:
            w = loop.index
            right = builder.load(lanes("b", args[4], w), align=8)
            right = builder.and_(right, repeated(address("mask", w)))
            lefts = [repeated(address("a", args[2], w, word(i))) for i in range(LANES)]
            pairs = [builder.and_(right, left) for left in lefts]
            if bags != types.none:
                pairs = covered_bags(pairs, repeated(address("guards", w)))
            for total, both in zip(sums, pairs, strict=True):
                builder.store(builder.add(builder.load(total), builder.call(ctpop, [both])), total)
        for row, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), row, align=8)

    pair = types.UniTuple(types.int64, 2)
    return types.void(mask, a, types.int64, b, types.int64, pair, out, pair, bags), generate


@kernel
def _intersect(tiles: Bits, everyone: Bits, rule: Ints, start: int, stop: int, out: Bits) -> None:
    for w in range(np.uint64(start), np.uint64(stop)):
        out[w] = everyone[w]
    for bitset in rule:
        if bitset >= 0:
            tile, lane = np.uint64(bitset // LANES), np.uint64(bitset % LANES)
            for w in range(np.uint64(start), np.uint64(stop)):
                out[w] &= tiles[tile, w, lane]


@kernel
def _count_units(bits: Bits, guards: Bits, least: int, start: int, stop: int) -> int:
    """Count covered units, and leave one bit in `bits` for each. Bags need a whole side.

    Subtracting 1 from every bag at once clears its lowest covered row, and borrows the guard bit
    of a bag that has none. Guards that survive `least` subtractions mark the covered bags.
    """
    for remaining in range(least, 0, -1):
        first, borrow = _ONE, np.uint64(0)
        for w in range(np.uint64(start), np.uint64(stop)):
            ones = (guards[w] << _ONE) | first
            guarded = bits[w] | guards[w]
            less = guarded - ones - borrow
            borrow = np.uint64((guarded < ones) | (guarded - ones < borrow))
            first = guards[w] >> _TOP
            bits[w] = less & (bits[w] if remaining > 1 else guards[w])
    count = 0
    for w in range(np.uint64(start), np.uint64(stop)):
        count += _popcount(bits[w])
    return count


@kernel
def _side(layout: Layout, side: int) -> tuple[int, int]:
    return (layout.split, len(layout.everyone)) if side else (0, layout.split)


@kernel
def count_rules(tiles: Bits, layout: Layout, rules: Ints, out: Ints) -> None:
    """out[r] += (TP, FP) of rule r."""
    everyone, guards, _, least = layout
    bits = np.empty(len(everyone), np.uint64)
    # Short blocks let all the rules share each part of the index while it is in cache.
    block = len(everyone) if least else 64
    for side in range(2):
        first, last = _side(layout, side)
        for start in range(first, last, block):
            stop = min(start + block, last)
            for r in range(len(rules)):
                _intersect(tiles, everyone, rules[r], start, stop, bits)
                out[r, side] += _count_units(bits, guards, least, start, stop)


@kernel
def count_by_band(
    tiles: Bits, layout: Layout, rows: Bits, band: Ints, rules: Ints, known: Ints, out: Ints
) -> None:
    """out[r, k, side, b] += the bags that meet rules[r, k] and are in band b.

    A bag's band is `band[n]`, where n of its `rows` are in all the bitsets `known[r]`.
    """
    everyone, guards, _, least = layout
    words = len(everyone)
    present, covers = np.empty(words, np.uint64), np.empty((rules.shape[1], words), np.uint64)
    for r in range(len(rules)):
        _intersect(tiles, rows, known[r], 0, words, present)
        for side in range(2):
            start, stop = _side(layout, side)
            for k in range(len(covers)):
                _intersect(tiles, everyone, rules[r, k], start, stop, covers[k])
                _count_units(covers[k], guards, least, start, stop)
            count = 0
            for w in range(np.uint64(start), np.uint64(stop)):
                ends, left = guards[w], present[w]
                while ends:
                    below = (ends - _ONE) & ~ends
                    b = np.uint64(band[np.uint64(count + _popcount(left & below))])
                    for k in range(len(covers)):
                        out[r, k, side, b] += (covers[k, w] & (below + _ONE)) != 0
                    ends, left, count = ends & (ends - _ONE), left & ~below, 0
                count += _popcount(left)


@kernel
def pack_rules(tiles: Bits, layout: Layout, rules: Ints, as_units: bool, out: Bits) -> None:
    """Write the covers of rules into the tiles `out`, which may end after the positives."""
    everyone, guards, _, least = layout
    words = out.shape[1]
    bits = np.empty(words, np.uint64)
    block = words if least else _BLOCK
    for start in range(0, words, block):
        stop = min(start + block, words)
        for r in range(len(rules)):
            _intersect(tiles, everyone, rules[r], start, stop, bits)
            if as_units:
                _count_units(bits, guards, least, start, stop)
            for w in range(np.uint64(start), np.uint64(stop)):
                out[r // LANES, w, r % LANES] = bits[w]


@kernel
def _count_strip(
    layout: Layout, mask: Bits, a: Bits, s: int, b: Bits, among: Ints, start_word: int, out: Ints
) -> None:
    """out[side, k, i, j] = units in mask & a[s, :, i] & b[among[k], :, j].

    Only the words from `start_word` to the end of `mask` are counted. Bags need them all.
    """
    _, guards, _, least = layout
    carries = np.empty((max(least - 1, 0), LANES, LANES), np.uint64)
    for side in range(2):
        first, last = _side(layout, side)
        first, last = max(first, start_word), min(last, len(mask))
        out[side, : len(among)] = 0
        if not least:
            for start in range(first, last, _BLOCK):
                words = (start, min(start + _BLOCK, last))
                for k in range(len(among)):
                    _add_pair_counts(mask, a, s, b, among[k], words, out, (side, k), None)
            continue
        for k in range(len(among)):
            carries[:] = 0
            bags = (guards, carries)
            _add_pair_counts(mask, a, s, b, among[k], (first, last), out, (side, k), bags)


@kernel
def count_pairs(layout: Layout, a: Bits, start: int, stop: int, b: Bits, out: Ints) -> None:
    """out[side, j, i] = units in both bitset j of `b` and bitset i of `a[start:stop]`."""
    among = np.arange(len(b))
    strip = np.empty((2, len(b), LANES, LANES), np.int64)
    words = len(layout.everyone)
    slab = words if layout.least else _SLAB
    for first in range(0, words, slab):
        for s in range(start, stop):
            _count_strip(layout, layout.everyone[: first + slab], a, s, b, among, first, strip)
            for side in range(2):
                for j in range(out.shape[1]):
                    for i in range(min(LANES, out.shape[2] - s * LANES)):
                        before = out[side, j, s * LANES + i] if first else 0
                        out[side, j, s * LANES + i] = before + strip[side, j // LANES, i, j % LANES]


@kernel
def scan_pairs(
    tiles: Bits,
    layout: Layout,
    prefixes: Ints,
    singles: Ints,
    strips: Ints,
    hopeless: Mask,
    need: Ints,
    out: Ints,
) -> int:
    """Try every rule `prefix + (x, y)` with x < y, and list those with TP >= need[FP].

    Each strip (p, s) takes prefix p, x from tile s, and y from any tile that is not marked in its
    row of `hopeless`, which may be empty. `singles[side, p, x]` counts prefix p with x alone.
    Rows of `out` are (p, x, y, TP, FP); returns how many were written.
    """
    conditions = singles.shape[2]
    tile_count = (conditions + LANES - 1) // LANES
    mask = np.empty(len(layout.everyone), np.uint64)
    among = np.empty(tile_count, np.int64)
    strip = np.empty((2, tile_count, LANES, LANES), np.int64)
    found, current = 0, -1
    for number in range(len(strips)):
        p, s = strips[number, 0], strips[number, 1]
        if p != current:
            _intersect(tiles, layout.everyone, prefixes[p], 0, len(mask), mask)
            current = p
        live = 0
        for t in range(s, tile_count):
            if hopeless.shape[1] and hopeless[number, t]:
                continue
            for y in range(t * LANES, min((t + 1) * LANES, conditions)):
                if singles[0, p, y] >= need[0]:
                    among[live] = t
                    live += 1
                    break
        _count_strip(layout, mask, tiles, s, tiles, among[:live], 0, strip)
        after = prefixes[p, -1] if prefixes.shape[1] else -1
        for i in range(LANES):
            x = s * LANES + i
            if x <= after or x >= conditions or singles[0, p, x] < need[0]:
                continue
            for k in range(live):
                for j in range(LANES):
                    tp, fp = strip[0, k, i, j], strip[1, k, i, j]
                    if tp < need[np.uint64(fp)]:
                        continue
                    y = among[k] * LANES + j
                    if x < y < conditions and tp + fp < min(
                        singles[0, p, x] + singles[1, p, x], singles[0, p, y] + singles[1, p, y]
                    ):
                        out[found, 0], out[found, 1], out[found, 2] = p, x, y
                        out[found, 3], out[found, 4] = tp, fp
                        found += 1
    return found
