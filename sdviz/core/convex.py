"""The upper convex hull of points in TP/FP space."""

from collections.abc import Iterable

Point = tuple[int, int]


def upper_hull(points: Iterable[Point]) -> list[Point]:
    """The corners as (FP, TP), from left to right. Points on a straight stretch are left out."""
    hull: list[Point] = []
    for x, y in sorted(set(points)):
        while len(hull) > 1:
            (ax, ay), (bx, by) = hull[-2:]
            if (bx - ax) * (y - ay) < (by - ay) * (x - ax):
                break
            hull.pop()
        hull.append((x, y))
    return hull
