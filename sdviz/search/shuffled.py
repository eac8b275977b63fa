"""Kernels that count every rule against many shuffled outcomes at once.

Rules are visited so that each cover differs from the last in a few rows. Only those rows are added
to the counts or taken from them, for all shuffles in one vector loop.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from sdviz.core.arrays import Bits, Floats, Ints, Mask
from sdviz.core.compiled import kernel


class Covers(NamedTuple):
    """`bits[c]` holds the rows that meet condition c, and `least` rows cover a unit.

    `after[c]` is the first condition worth adding to c: those between differ only in cut-off.
    """

    bits: Bits
    after: Ints
    unit_of_row: Ints
    stratum_of_unit: Ints
    least: int
    min_tp: int


class Records(NamedTuple):
    """The best that any rule has done in each shuffle.

    With one stratum, `most_tp[size, shuffle]` is filled for the sizes `seen`. With several,
    `z[shuffle]` is the highest Mantel-Haenszel z, and `moments[size]` the highest mean and the
    highest standard deviation of TP.
    """

    most_tp: Ints
    seen: Mask
    z: Floats
    moments: Floats


@kernel
def deal(orders: Ints, cells: Ints, positives: Ints) -> Ints:
    """Outcomes shaped (unit, shuffle): the first `positives[cell]` of each cell in each order.

    A unit whose cell is -1 takes no part.
    """
    outcomes = np.zeros((len(cells), len(orders)), np.int8)
    for shuffle in range(len(orders)):
        left, all_left = positives.copy(), positives.sum()
        for unit in orders[shuffle]:
            if not all_left:
                break
            cell = cells[unit]
            if cell >= 0 and left[cell]:
                outcomes[unit, shuffle] = 1
                left[cell] -= 1
                all_left -= 1
    return outcomes


@kernel
def scan(covers: Covers, ranges: Ints, outcomes: Ints, margins: Ints, records: Records) -> None:
    """Record every rule whose conditions ascend, with condition i in `range(*ranges[i])`.

    `margins[stratum]` holds the positives and the negatives that the rules are compared within.
    """
    bits, after, unit_of_row, stratum_of_unit, least, min_tp = covers
    most_tp, seen, z, moments = records
    last, words, shuffles = len(ranges) - 1, bits.shape[1], outcomes.shape[1]
    prefixes = np.full((last + 1, words), ~np.uint64(0))
    cover = np.zeros(words, np.uint64)
    rows_met = np.zeros(len(outcomes), np.int32)
    sizes, size = np.zeros(len(margins), np.int64), 0
    tp = np.zeros(shuffles, most_tp.dtype)
    upcoming, place = ranges[:, 0].copy(), 0
    while place >= 0:
        condition = upcoming[place]
        if condition >= ranges[place, 1]:
            place -= 1
            continue
        upcoming[place] += 1
        if place < last:
            anyone = np.uint64(0)
            for w in range(words):
                prefixes[place + 1, w] = prefixes[place, w] & bits[condition, w]
                anyone |= prefixes[place + 1, w]
            if anyone:
                place += 1
                upcoming[place] = max(ranges[place, 0], after[condition])
            continue

        moved = False
        for w in range(words):
            word = prefixes[last, w] & bits[condition, w]
            changed, cover[w] = word ^ cover[w], word
            while changed:
                bit = np.uint64(trailing_zeros(changed))
                changed &= changed - np.uint64(1)
                unit = np.uint64(unit_of_row[np.uint64(w * 64) + bit])
                step = 1 if (word >> bit) & np.uint64(1) else -1
                rows_met[unit] += step
                if rows_met[unit] != least - (step < 0):
                    continue
                moved = True
                size += step
                sizes[np.uint64(stratum_of_unit[unit])] += step
                if step > 0:
                    for s in range(shuffles):
                        tp[s] += outcomes[unit, s]
                else:
                    for s in range(shuffles):
                        tp[s] -= outcomes[unit, s]
        if not moved or size < min_tp:
            continue
        if len(margins) == 1:
            seen[size] = True
            for s in range(shuffles):
                most_tp[size, s] = max(most_tp[size, s], tp[s])
            continue
        mean, deviation = _moments(sizes, margins)
        moments[size, 0] = max(moments[size, 0], mean)
        moments[size, 1] = max(moments[size, 1], deviation)
        if deviation > 0:
            centre, scale = mean + 0.5, 1 / deviation
            for s in range(shuffles):
                z[s] = max(z[s], (tp[s] - centre) * scale if tp[s] >= min_tp else -np.inf)


@kernel
def _moments(sizes: Ints, margins: Ints) -> tuple[float, float]:
    """The mean and standard deviation of TP, given the units covered in each stratum."""
    mean = variance = 0.0
    for i in range(len(sizes)):
        pos, neg = float(margins[i, 0]), float(margins[i, 1])
        total = max(pos + neg, 1.0)
        mean += sizes[i] * pos / total
        variance += sizes[i] * (total - sizes[i]) * pos * neg / (total**2 * max(total - 1, 1.0))
    return mean, np.sqrt(variance)


@kernel
def on_frontier(most_tp: Ints, sizes: Ints, min_tp: int) -> Mask:
    """For these ascending sizes, the records that no other beats on both TP and FP."""
    shuffles = most_tp.shape[1]
    unbeaten = np.empty((len(sizes), shuffles), np.bool_)
    bar = np.full(shuffles, min_tp - 1)
    for i in range(len(sizes)):
        for s in range(shuffles):
            unbeaten[i, s] = most_tp[sizes[i], s] > bar[s]
            bar[s] = max(bar[s], most_tp[sizes[i], s])
    bar[:] = len(most_tp)
    for i in range(len(sizes) - 1, -1, -1):
        for s in range(shuffles):
            fp = sizes[i] - most_tp[sizes[i], s]
            unbeaten[i, s] &= fp < bar[s]
            bar[s] = min(bar[s], fp)
    return unbeaten
