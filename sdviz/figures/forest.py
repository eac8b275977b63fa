"""A forest plot: each group's ratio and its interval, on a logarithmic axis."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

from sdviz.errors import SdvizError, suggestion
from sdviz.evidence.estimates import CAVEAT, Estimates, written
from sdviz.evidence.intervals import Estimate
from sdviz.figures import theme
from sdviz.figures.theme import Figure, Picked, Trace, escape

RATIOS = {"odds_ratio": "Odds ratio", "risk_ratio": "Risk ratio"}

_GAP = 0.6  # between groups, in lines
_FEWEST_LINES = 5  # so that one or two estimates are not spread over the whole height
_MOST_TICKS = 7
_LETTER = 6.0  # pixels


@dataclass(frozen=True)
class ForestRow:
    """A group's estimates where it was `found`, and in patients `held_out` from the search."""

    picked: Picked
    found: Estimates
    held_out: Estimates | None = None


class _Kind(NamedTuple):
    name: str
    symbol: str
    hollow: bool = False


class _Line(NamedTuple):
    picked: Picked
    kind: _Kind
    estimate: Estimate | None
    y: float


@dataclass(frozen=True)
class _Scale:
    """All finite numbers lie between 10^`low` and 10^`high`. Beyond are places for 0 and ∞."""

    low: float
    high: float
    has_zero: bool
    has_infinity: bool

    def beyond(self, side: int, share: float) -> float:
        return (self.high if side > 0 else self.low) + side * share * (self.high - self.low)

    def place(self, value: float, share: float) -> float:
        if 0 < value < math.inf:
            return value
        return math.pow(10, self.beyond(1 if value else -1, share))

    def arrow(self, limit: float) -> float:
        return self.place(limit, 0.08)

    def point(self, value: float) -> float:
        return self.place(value, 0.14)


def forest_height(rows: Sequence[ForestRow]) -> int:
    """The pixels that its lines need."""
    return max(240, 120 + 24 * sum(map(len, _lines(rows, "odds_ratio"))))


def forest_figure(rows: Sequence[ForestRow], ratio: str = "odds_ratio") -> Figure:
    """The adjusted odds ratio is drawn only among odds ratios: it is no risk ratio."""
    if ratio not in RATIOS:
        raise SdvizError(f"There is no ratio '{ratio}'. {suggestion(ratio, RATIOS)}")
    title = RATIOS[ratio]
    if not rows:
        return theme.message_figure(f"Pick a group to see its {title.lower()}.")
    if not all(ratio in row.found.asked for row in rows):
        return theme.message_figure("A risk ratio needs a cohort, not a case-control sample.")
    groups = _lines(rows, ratio)
    lines = [line for group in groups for line in group]
    if not any(line.estimate for line in lines):
        return theme.message_figure(
            f"No {title.lower()} is estimable. It needs patients inside and outside a group, "
            "and both outcomes among them."
        )

    scale = _scale([line.estimate for line in lines if line.estimate])
    kinds = list(dict.fromkeys(line.kind for line in lines))
    numbers = [_beside(line.y, written(line.estimate), bool(line.estimate)) for line in lines]
    heading = _beside(1, f"<b>{title} (95% CI)</b>", True) | {"yref": "paper", "yanchor": "bottom"}
    widest = max(20, *(len(number["text"]) for number in numbers))
    edge = 0.5 + _GAP / 2
    spare = max(0, _FEWEST_LINES - lines[-1].y - 1) / 2
    span = [lines[-1].y + edge + spare, -edge - spare]
    drawn = [trace for line in lines for trace in _traces(line, scale)]
    positive = theme.shortened(rows[0].picked.subgroup.census.positive_name, 24)
    return theme.figure(
        [_no_effect(span), *drawn, *map(_key, kinds)],
        f"{title}s with 95% confidence intervals",
        [_adjustment(rows[0].found, ratio), CAVEAT],
        [row.picked for row in rows],
        xaxis=theme.axis(
            escape(f"{title} of {positive}, group against the rest (log scale)"),
            type="log",
            range=[
                scale.beyond(-1, 0.18 if scale.has_zero else 0.04),
                scale.beyond(1, 0.18 if scale.has_infinity else 0.04),
            ],
            fixedrange=True,
            tickangle=0,
            **_ticks(scale),
        ),
        yaxis=theme.axis(
            "",
            range=span,
            tickvals=[(group[0].y + group[-1].y) / 2 for group in groups],
            ticktext=[f"<b>{theme.wrap(row.picked.pick.name, 16)}</b> " for row in rows],
            tickfont={"size": 12, "color": theme.INK},
            showgrid=False,
            zeroline=False,
            fixedrange=True,
        ),
        shapes=[_band(group[0].y - edge, group[-1].y + edge) for group in groups[1::2]],
        annotations=[heading, *numbers],
        margin={"l": 36, "r": round(16 + _LETTER * widest), "t": 28, "b": 40},
        showlegend=len(kinds) > 1,
        legend=theme.LEGEND | {"itemclick": False},
        hovermode="closest",
    )


def _lines(rows: Sequence[ForestRow], ratio: str) -> list[list[_Line]]:
    """Each group's lines, from the top down."""
    has_hold_out = any(row.held_out for row in rows)
    found = _Kind("discovery" if has_hold_out else "unadjusted", "square")
    groups, top = [], 0.0
    for row in rows:
        shown = {found: row.found.asked[ratio]}
        if _adjustment(row.found, ratio):
            name = "discovery, adjusted" if has_hold_out else "adjusted"
            shown[_Kind(name, "circle", hollow=True)] = row.found.adjusted_odds_ratio
        if row.held_out:
            name = f"hold-out{', unadjusted' * bool(_adjustment(row.found, ratio))}"
            shown[_Kind(name, "diamond")] = row.held_out.asked[ratio]
        groups.append([_Line(row.picked, k, shown[k], top + i) for i, k in enumerate(shown)])
        top += len(shown) + _GAP
    return groups


def _adjustment(found: Estimates, ratio: str) -> str:
    if ratio != "odds_ratio" or not found.adjusted_for:
        return ""
    return f"Adjusted for {', '.join(found.adjusted_for)} (Mantel-Haenszel)."


def _scale(estimates: list[Estimate]) -> _Scale:
    numbers = [0.5, 2, *(number for estimate in estimates for number in astuple(estimate))]
    logs = [math.log10(number) for number in numbers if 0 < number < math.inf]
    return _Scale(min(logs), max(logs), 0 in numbers, math.inf in numbers)


def _ticks(scale: _Scale) -> dict[str, Any]:
    """The finest round ticks that fit. They always include 1."""
    powers = range(math.floor(scale.low), math.ceil(scale.high) + 1)
    choices = [(1, (1, 2, 5)), (1, (1, 3)), *((step, (1,)) for step in range(1, len(powers) + 1))]
    for step, digits in choices:
        ticks = [d * 10.0**power for power in powers if power % step == 0 for d in digits]
        ticks = [tick for tick in ticks if scale.low <= math.log10(tick) <= scale.high]
        if len(ticks) <= _MOST_TICKS:
            break
    labels = {tick: f"{tick:,.15f}".rstrip("0").rstrip(".") for tick in ticks}
    if scale.has_zero:
        labels[scale.point(0)] = "0"
    if scale.has_infinity:
        labels[scale.point(math.inf)] = "∞"
    return {"tickvals": sorted(labels), "ticktext": [labels[tick] for tick in sorted(labels)]}


def _traces(line: _Line, scale: _Scale) -> list[Trace]:
    """The interval, with a cap or an arrow at each end, and the estimate on top of it."""
    if not (estimate := line.estimate):
        return []
    picked, colour = line.picked, line.picked.colour
    hover = (
        f"<b>{escape(picked.pick.name)}</b> {theme.wrap(picked.words, 50)}<br>"
        f"{line.kind.name}: {estimate}"
    )
    shared = {"type": "scatter", "showlegend": False, "hoverinfo": "text", "hovertext": hover}
    ends = [
        "line-ns-open" if estimate.low else "triangle-left",
        "line-ns-open" if estimate.high < math.inf else "triangle-right",
    ]
    interval = {
        "mode": "lines+markers",
        "x": [scale.arrow(estimate.low), scale.arrow(estimate.high)],
        "y": [line.y] * 2,
        "line": {"color": colour, "width": 2},
        "marker": {
            "symbol": ends,
            "size": [5 if end == "line-ns-open" else 10 for end in ends],
            "color": colour,
            "opacity": 1,
            "line": {"color": colour, "width": 1},
        },
    }
    point = {"mode": "markers", "x": [scale.point(estimate.value)], "y": [line.y]}
    return [shared | interval, shared | point | {"marker": _marker(line.kind, colour)}]


def _marker(kind: _Kind, colour: str) -> dict[str, Any]:
    return {
        "symbol": kind.symbol,
        "size": 9,
        "color": "white" if kind.hollow else colour,
        "line": {"color": colour, "width": 2 if kind.hollow else 0},
    }


def _no_effect(span: list[float]) -> Trace:
    """A trace, since a shape would lie under the grid line or over the markers."""
    upright = {"type": "scatter", "mode": "lines", "x": [1, 1], "y": span, "hoverinfo": "skip"}
    return {**upright, "showlegend": False, "line": {"color": theme.MUTED, "width": 1}}


def _key(kind: _Kind) -> Trace:
    """An entry in the legend, in no group's colour."""
    nowhere = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    return {**nowhere, "name": kind.name, "marker": _marker(kind, theme.MUTED)}


def _beside(y: float, text: str, strong: bool) -> dict[str, Any]:
    return {
        "text": text,
        "x": 1,
        "xref": "paper",
        "xanchor": "left",
        "xshift": 8,
        "y": y,
        "yanchor": "middle",
        "showarrow": False,
        "font": {"size": 11, "color": theme.INK if strong else theme.MUTED},
    }


def _band(top: float, bottom: float) -> dict[str, Any]:
    """Shading that holds a group's lines together, and runs on under its numbers."""
    return {
        "type": "rect",
        "xref": "paper",
        "x0": -1,
        "x1": 2,
        "y0": top,
        "y1": bottom,
        "layer": "below",
        "fillcolor": theme.GRID + "99",
        "line": {"width": 0},
    }
