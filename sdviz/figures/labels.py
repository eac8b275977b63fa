"""Placing the labels of points where they cover nothing. plotly has no layout for this."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sdviz.core.convex import Point

# Where plotly puts a label, in label sizes from its point, in order of preference.
_OFFSETS = {
    "bottom right": (1, -1),
    "middle right": (1.1, 0),
    "top center": (0, 1.2),
    "top left": (-1, 1),
    "bottom center": (0, -1.2),
    "top right": (1, 1),
    "middle left": (-1.1, 0),
}
_ENOUGH_ROOM = 1.0


def label_places(
    points: Sequence[Point],
    others: Sequence[Point],
    lines: Sequence[Sequence[Point]],
    size: tuple[float, float],
) -> list[str]:
    """A `textposition` for each point, clear of all points, lines and earlier labels."""
    strokes = [np.linspace(a, b, 16) for line in lines for a, b in pairwise(line)]
    taken = np.vstack([np.reshape([*points, *others], (-1, 2)), *strokes]) / size
    places = []
    for point in taken[: len(points)]:
        room = {
            place: min(_ENOUGH_ROOM, round(np.abs(point + step - taken).max(axis=1).min(), 6))
            for place, step in _OFFSETS.items()
            if point[0] + step[0] >= 0
        }
        places.append(max(room, key=room.__getitem__))
        taken = np.vstack([taken, point + _OFFSETS[places[-1]]])
    return places
