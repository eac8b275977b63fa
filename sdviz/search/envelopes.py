"""Ruling out many rules with one count, so that the exhaustive search can skip them.

The envelope of a few neighbouring cut-offs holds each positive row that meets any of them, and each
negative row that meets them all. A rule of envelopes thus has at least the TP, and at most the FP,
of every rule that it stands for.
"""

import numpy as np

from sdviz.core.arrays import Ints, Mask
from sdviz.search.counting import LANES
from sdviz.search.index import BitIndex, new_tiles

# Where a count costs less than this, it is quicker to try the rules than to rule them out.
LEAST_COST = 60
# The envelopes' counts are held for all pairs at once.
_MOST_ENVELOPES = 2_000


def envelope_numbers(index: BitIndex) -> Ints | None:
    """Each condition's envelope: one for each family in each tile. None if they would not pay."""
    tiles = np.arange(len(index)) // LANES
    keys, numbers = np.unique(tiles * len(index) + index.family, return_inverse=True)
    few = len(keys) <= min(len(index) / 2, _MOST_ENVELOPES)
    return numbers if few and index.count_cost >= LEAST_COST else None


class Envelopes:
    def __init__(self, index: BitIndex, numbers: Ints) -> None:
        self._index, self._numbers = index, numbers
        # The tile of the index that each envelope comes from.
        self._homes = np.unique(numbers, return_index=True)[1] // LANES
        self._tiles, split = new_tiles(len(self._homes), index.tiles.shape[1]), index.layout.split
        for number, home in enumerate(self._homes):
            bits = index.tiles[home].T[np.flatnonzero(numbers == number) % LANES]
            envelope = self._tiles[number // LANES, :, number % LANES]
            envelope[:split] = np.bitwise_or.reduce(bits[:, :split])
            envelope[split:] = np.bitwise_and.reduce(bits[:, split:])

    def hopeless(self, prefixes: Ints, strips: Ints, need: Ints) -> Mask:
        """For each strip (p, s), the tiles from s on that cannot bring it to TP >= need[FP]."""
        coarse, which = np.unique(self._numbers[prefixes], axis=0, return_inverse=True)
        of_strip = which[strips[:, 0]]
        found = np.arange(self._homes[-1] + 1) >= strips[:, 1:]
        for each in np.unique(of_strip):
            chosen = np.flatnonzero(of_strip == each)
            tiles = strips[chosen, 1]
            found[chosen] &= ~self._hopeful(coarse[each], tiles.min(), need)[tiles]
        return found

    def _hopeful(self, prefix: Ints, first_tile: int, need: Ints) -> Mask:
        """The pairs of tiles, from the first on, that might do after a prefix of envelopes."""
        layout = self._index.layout
        lanes = self._tiles[prefix // LANES, :, prefix % LANES]
        layout = layout._replace(everyone=np.bitwise_and.reduce([layout.everyone, *lanes]))
        skipped = self._homes.searchsorted(first_tile) // LANES
        later, homes = self._tiles[skipped:], self._homes[skipped * LANES :]
        tp, fp = self._index.cross(layout, later, len(homes), later, len(homes))
        x, y = np.nonzero(tp >= need[fp])
        hopeful = np.zeros((homes[-1] + 1,) * 2, dtype=bool)
        hopeful[homes[x], homes[y]] = True
        return hopeful
