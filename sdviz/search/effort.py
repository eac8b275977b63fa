"""Telling the user, before it starts, that a search would take hours."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from sdviz.errors import SdvizError
from sdviz.search.index import SCALAR_COST, BitIndex
from sdviz.search.settings import Settings

# Word operations in an hour on two recent cores. Only the wording depends on the real speed.
AN_HOUR = 2e14

# The work of a search, from its number of conditions, the cost of one count, and its settings.
Cost = Callable[[int, int, Settings], float]


class TooLong(SdvizError):
    """`smaller` holds the settings to change for a search of minutes at most, if there are any."""

    def __init__(self, hours: float, smaller: dict[str, int]) -> None:
        long = "years" if hours > 2e4 else f"{hours / 24:,.0f} days" if hours > 48 else "hours"
        offer = " and ".join(f"{name} {value}" for name, value in smaller.items())
        self.summary = f"This search could take {long}. Use {offer or 'fewer attributes'}"
        self.smaller = smaller
        super().__init__(
            f"{self.summary}, or start it anyway with --force (in Python, force=True)."
        )


def require_patience(index: BitIndex, settings: Settings, cost: Cost) -> None:
    def hours(changed: Settings) -> float:
        return cost(_conditions(index, changed, settings), index.count_cost, changed) / AN_HOUR

    if settings.force or hours(settings) <= 1:
        return
    quick = (change for change in _smaller(settings) if hours(replace(settings, **change)) < 0.05)
    raise TooLong(hours(settings), next(quick, {}))


def beam_cost(conditions: int, count_cost: int, settings: Settings) -> float:
    """Each candidate is counted, and then scored and offered at about a thousand words' cost."""
    return settings.depth * settings.width * conditions * (count_cost + 1_000)


def evolution_cost(rules: int, count_cost: int, settings: Settings) -> float:
    """Rules are bred in Python and counted one by one."""
    return rules * (1e6 + settings.depth * count_cost * SCALAR_COST)


def relevance_cost(conditions: int) -> int:
    """Algorithm SD's filter compares all pairs of conditions."""
    return conditions**2 * 4 * SCALAR_COST


def _smaller(settings: Settings) -> Iterator[dict[str, Any]]:
    """Changes, from the mildest on."""
    narrower = {"width": Settings.width} if settings.width > Settings.width else {}
    depths = [{}, *({"depth": depth} for depth in range(settings.depth - 1, 0, -1))]
    fewer = [
        {},
        *({"cuts": n} for n in (32, 8) if settings.cuts == "all" or n < (settings.cuts or 32)),
    ]
    for change in (depth | cuts for depth in depths for cuts in fewer):
        yield change
        yield change | narrower


def _conditions(index: BitIndex, changed: Settings, settings: Settings) -> int:
    if changed.cuts == settings.cuts or not isinstance(changed.cuts, int):
        return len(index)
    most = 2 * changed.cuts
    return sum(len(s) if s.cuts is None or s.intervals else min(len(s), most) for s in index.spaces)
