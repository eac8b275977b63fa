"""The stops of the g and c sliders. Both run from specific on the left to general on the right."""

import math
from dataclasses import replace

from sdviz.core.cohort import Census
from sdviz.dashboard.kit.state import Json
from sdviz.search.settings import C_RANGE, Settings, g_range

# Where the handles are now, released or not.
HANDLES = ("g.drag_value", "c.drag_value")
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def _stops(low: float, high: float, default: float) -> list[float]:
    """Round numbers, evenly spaced in the logarithm, with the default in place of its nearest."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    stops = [
        x for k in decades for digits in _ROUND if low <= (x := float(f"{digits}e{k}")) <= high
    ]
    nearest = min(stops, key=lambda stop: abs(math.log(stop / default)))
    return [default if stop == nearest else stop for stop in stops]


C_STOPS = _stops(*C_RANGE, Settings.c)[::-1]


def g_stops(census: Census) -> list[float]:
    return _stops(*g_range(census), Settings().g_for(census))


def dragged(settings: Settings, census: Census, at: Json) -> Settings:
    """The settings with g and c where their handles are."""
    stops = g_stops(census)
    g = settings.g if at["g"] is None else stops[min(at["g"], len(stops) - 1)]
    return replace(settings, g=g, c=settings.c if at["c"] is None else C_STOPS[at["c"]])
