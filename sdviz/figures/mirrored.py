"""The Y+/Y− plot: one side counted upward and the other downward, as curves or as bars."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sdviz.analysis.distribution import Distribution, Side
from sdviz.core import formats
from sdviz.core.arrays import Floats, Ints
from sdviz.figures import theme
from sdviz.figures.theme import Figure, Picked, Trace, escape


def mirrored_figure(
    spread: Distribution, picked: Sequence[Picked], percent: bool = False, bars: bool = False
) -> Figure:
    """`percent` scales each side to 100. An attribute with no order always gets bars."""
    column = spread.column
    if not spread.above.everyone.any() and not spread.below.everyone.any():
        return theme.message_figure(f"Nobody here has a value for {column.title}.")
    bars = bars or not (spread.bins or column.ordered)
    draw = _bars if bars else _curve

    traces, reach = [], []
    for side, sign in ((spread.above, 1), (spread.below, -1)):
        scale = sign * (100 / max(int(side.everyone.sum()), 1) if percent else 1)
        reach.append(float(side.everyone.max()) * abs(scale))
        for number, counts in enumerate((side.everyone, *side.groups)):
            group = picked[number - 1] if number else None
            trace = draw(spread, counts * scale, _hover(spread, side, group, counts), group, sign)
            key = group.pick.name if group else "all"
            traces.append(
                trace
                | {
                    "name": _legend(spread, number - 1, key) if group else "Everyone",
                    "meta": {"group": key, "side": escape(side.name)},
                    "legendgroup": key,
                    "showlegend": sign > 0,
                    "hoverinfo": "text",
                }
                | ({"offsetgroup": key} if bars else {})
            )

    title = f"{column.title} ({column.unit})" if column.unit else column.title
    if spread.summary:
        title += f", {spread.summary} in each bag"
    units = "bags" if spread.unit == "bag" else "patients"
    shares = "% of each side's bags" if spread.unit == "bag" else "% of each side"
    return theme.figure(
        traces,
        f"Distribution over {column.title}",
        [spread.note],
        picked,
        xaxis=theme.axis(escape(title), **_attribute_axis(spread)),
        yaxis=theme.axis(shares if percent else units, **_count_axis(reach[0], reach[1], percent)),
        annotations=[
            _side_label(f"▲ {spread.above.name}", 1),
            _side_label(f"▼ {spread.below.name}", 0),
        ],
        barmode="group",
        bargap=0.22,
        hovermode="closest",
    )


def _curve(
    spread: Distribution, heights: Floats, hover: list[str], group: Picked | None, sign: int
) -> Trace:
    """Through the bins' middles and level out to both ends, which keeps the area exact."""
    edges = spread.edges
    trace = {
        "type": "scatter",
        "mode": "lines",
        "x": [float(edges[0]), *((edges[:-1] + edges[1:]) / 2).tolist(), float(edges[-1])],
        "y": np.pad(heights, 1, mode="edge").tolist(),
        "hovertext": [hover[0], *hover, hover[-1]],
    }
    if group is None:
        line = {"color": theme.POPULATION_LINE, "width": 1}
        return trace | {"line": line, "fill": "tozeroy", "fillcolor": theme.POPULATION_FILL + "b3"}
    dash = "solid" if sign > 0 else "6px,3px"
    return trace | {"line": {"color": group.colour, "width": 2.2, "dash": dash}}


def _bars(
    spread: Distribution, heights: Floats, hover: list[str], group: Picked | None, sign: int
) -> Trace:
    edges = spread.edges
    colour = group.colour if group else theme.POPULATION_LINE
    marker: dict[str, Any] = {"color": group.colour if group else theme.POPULATION_FILL}
    if group and sign < 0:
        marker["pattern"] = {"shape": "/", "size": 5, "solidity": 0.45}
    return {
        "type": "bar",
        "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
        "y": heights.tolist(),
        "hovertext": hover,
        "marker": marker
        | {"line": {"color": colour, "width": (heights != 0).astype(int).tolist()}},
    }


def _hover(spread: Distribution, side: Side, group: Picked | None, counts: Ints) -> list[str]:
    texts = []
    for label, count, total in zip(spread.labels, counts, side.everyone, strict=True):
        who = f"{group.pick.name}: {count:,} of {total:,}" if group else f"{total:,}"
        texts.append(
            escape(f"{spread.column.title}: {label}") + "<br>" + escape(f"{who} {side.name}")
        )
    return texts


def _legend(spread: Distribution, group: int, name: str) -> str:
    shares = [
        f"{formats.percent(s.share(group))} of {theme.shortened(s.name)}"
        for s in (spread.above, spread.below)
    ]
    return f"<b>{escape(name)}</b> {escape(', '.join(shares))}"


def _side_label(text: str, y: int) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": y, "xanchor": "left"}
    anchor = {"yanchor": "top" if y else "bottom", "showarrow": False}
    return {"text": f"<b>{escape(text)}</b>", **place, **anchor}


def _attribute_axis(spread: Distribution) -> dict[str, Any]:
    edges = spread.edges
    axis = {
        "range": [edges[0], edges[-1]],
        "fixedrange": True,
        "zeroline": False,
        "showgrid": False,
    }
    if spread.bins is None:
        width = max(60 // len(spread.labels), 14)
        texts = [theme.wrap(label, width) for label in spread.labels]
        return axis | {"tickvals": list(range(len(texts))), "ticktext": texts}
    if spread.bins.span.whole and edges[-1] - edges[0] < 10:
        axis["dtick"] = 1
    return axis | {"ticks": "outside", "tickcolor": theme.POPULATION_LINE, "exponentformat": "none"}


def _count_axis(up: float, down: float, percent: bool) -> dict[str, Any]:
    """Ticks that read positive in both directions, and room for the sides' names."""
    rough = max((up + down) / 7, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= rough)
    room = 0.14 * (up + down)
    ticks = [k * step for k in range(-int((down + room) / step), int((up + room) / step) + 1)]
    return {
        "range": [-down - room, up + room],
        "tickvals": ticks,
        "ticktext": [f"{abs(tick):,}{'%' * percent}" for tick in ticks],
        "zerolinecolor": theme.MUTED,
        "fixedrange": True,
    }
