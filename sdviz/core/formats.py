"""How numbers are written for people, wherever they appear."""

import math
import re


def percent(share: float | None) -> str:
    """A whole percentage that never rounds a few to none, or nearly all to all."""
    if share is None:
        return "–"
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.02 or 0.99 < share < 1 else f"{share:.0%}"


def p_value(log_p: float) -> str:
    """Two digits, or three where two would carry it across 0.05."""
    if log_p < math.log(0.001):
        return "<0.001"
    p = math.exp(log_p)
    return f"{math.floor(p * 1e4) / 1e4:g}" if 0.0495 <= p < 0.05 else f"{p:.2g}"


def number(value: float) -> str:
    """Four significant digits, without an exponent for large values."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def count_of(count: int, name: str) -> str:
    """A class's name may be a condition: "139 CHD", but "500 with survived = 1"."""
    return f"{count:,} {'with ' * bool(re.search(' [=≠<>≤≥] ', name))}{name}"


def ratio(value: float) -> str:
    """About three digits, or more where a value that is not 1 would be rounded to it."""
    if value in (0, math.inf):
        return "∞" if value else "0"
    if value < 0.0995:
        return f"{value:.{1 - math.floor(math.log10(value))}f}"
    decimals = 0 if value >= 99.95 else 1 if value >= 9.995 else 2
    while round(value, decimals) == 1 and not math.isclose(value, 1):
        decimals += 1
    return f"{value:,.{decimals}f}"
