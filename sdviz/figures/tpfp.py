"""The TP/FP space: hulls, groups and the iso-line. Each point carries its rule, for picking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import numpy as np

from sdviz.analysis.hulls import Corner, Hull, Hulls
from sdviz.core import formats
from sdviz.core.cohort import Census
from sdviz.core.measures import Measure, Qc, Qg
from sdviz.core.subgroup import Subgroup
from sdviz.evidence.permutation import Chance
from sdviz.figures import theme
from sdviz.figures.labels import label_places
from sdviz.figures.theme import Figure, Picked, Trace, escape, subscripted
from sdviz.tables.schema import Schema

# The share of the negatives that the left part spans.
LEFT_PART = 0.25
_MOST_MARKERS = 20

_IN_THE_CORNER = {"orientation": "v", "x": 1, "xanchor": "right", "y": 0.04, "bgcolor": "#ffffffcc"}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "hexagon", "star")
_HULL_STYLES: dict[str, dict[str, Any]] = {
    "q_g hull": {"color": "#a9b7c6", "width": 6},
    "q_c hull": {"color": theme.INK, "width": 1},
    "exact hull": {"color": theme.INK, "width": 2, "dash": "2px,4px"},
}


@dataclass(frozen=True)
class Space:
    """What every TP/FP plot needs. Without `whole`, only the left part is shown.

    `compared` holds the lists of several searches, by name. Each gets a symbol of its own.
    """

    census: Census
    schema: Schema
    picked: Sequence[Picked] = ()
    whole: bool = False
    chance: Chance | None = None
    compared: Mapping[str, Sequence[Subgroup]] = field(default_factory=dict)


def hull_figure(
    space: Space,
    hulls: Hulls | None,
    listed: Sequence[Subgroup] = (),
    best: Subgroup | None = None,
    measure: Measure | None = None,
) -> Figure:
    """The hulls, the listed groups, and the iso-line of `measure` through the `best` rule."""
    x_range, y_range = _ranges(space, [hulls] if hulls else [])
    traces = _chance_traces(space) + (_hull_traces(space, hulls) if hulls else [])
    marker = {"color": "white", "size": 7, "line": {"color": theme.MUTED, "width": 1.2}}
    if listed:
        traces.append(_points(space, listed) | {"name": "listed", "marker": marker})
    if best and isinstance(measure, Qg | Qc):
        traces += _optimum_traces(space, best, measure)
    traces += _compared_traces(space)
    traces.append(_picked_trace(space, hulls, listed, x_range[1] / 24))
    return theme.figure(
        traces,
        "TP/FP space",
        [
            *([hulls.comparison, hulls.basis] if hulls else []),
            space.chance.region_caption if space.chance else "",
        ],
        space.picked,
        xaxis=_axis(f"{space.census.negative_name} wrongly included (FP)", x_range),
        yaxis=_axis(f"{space.census.positive_name} found (TP)", y_range),
        hovermode="closest",
        # Good groups lie up and to the left, so the opposite corner is free.
        legend=theme.LEGEND | _IN_THE_CORNER,
        uirevision=str((x_range, y_range)),
    )


def stages_figure(space: Space, stages: Mapping[str, Hulls], with_chance: bool = False) -> Figure:
    """One panel for each stage, by title, on shared scales. Every panel shows all the picks."""
    x_range, y_range = _ranges(space, list(stages.values()))
    traces: list[Trace] = []
    region = _chance_traces(space) if with_chance else []
    layout: dict[str, Any] = {"annotations": []}
    for number, (title, hulls) in enumerate(stages.items()):
        x = f"x{number + 1}" if number else "x"
        picks = _picked_trace(space, hulls, (), x_range[1] * len(stages) / 48)
        for trace in (*region, *_hull_traces(space, hulls), *_compared_traces(space), picks):
            traces.append(trace | {"xaxis": x} | ({"showlegend": False} if number else {}))
        domain = [number / len(stages), (number + 0.94) / len(stages)]
        name = f"{space.census.negative_name} included (FP)"
        layout[x.replace("x", "xaxis")] = _axis(name, x_range) | {"domain": domain, "anchor": "y"}
        by_g, by_c = (max(c.tp for c in hull if c.fp == 0) for hull in (hulls.qg, hulls.qc))
        found = subscripted(f"TP at FP = 0: q_g {by_g:,}, q_c {by_c:,}")
        layout["annotations"].append(
            {
                "text": f"<b>{escape(title)}</b><br>{found}",
                "align": "left",
                "showarrow": False,
                "xref": "paper",
                "x": domain[0],
                "xanchor": "left",
                "yref": "paper",
                "y": 1,
                "yanchor": "top",
            }
        )
    y_axis = _axis(f"{space.census.positive_name} found (TP)", y_range) | {"domain": [0, 0.85]}
    notes = list(dict.fromkeys(hulls.basis for hulls in stages.values()))
    notes.append(space.chance.region_caption if space.chance and region else "")
    title = "TP/FP space by stage"
    return theme.figure(
        traces, title, notes, space.picked, yaxis=y_axis, hovermode="closest", **layout
    )


def _points(space: Space, points: Sequence[Corner | Subgroup], names: Sequence[str] = ()) -> Trace:
    census, hover = space.census, []
    for point, name in zip(points, names or [""] * len(points), strict=True):
        words = (
            point.rule.in_words(space.schema)
            if point.rule
            else "everyone"
            if point.tp
            else "nobody"
        )
        counts = f"{point.tp:,} {census.positive_name}, {point.fp:,} {census.negative_name}"
        hover.append(f"{theme.wrap(name + words, 48)}<br><b>{escape(counts)}</b>")
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [point.fp for point in points],
        "y": [point.tp for point in points],
        "customdata": [str(point.rule or "") for point in points],
        "hovertext": hover,
        "hoverinfo": "text",
    }


def _chance_traces(space: Space) -> list[Trace]:
    if space.chance is None or not space.chance.region:
        return []
    fp, tp = map(list, zip(*space.chance.region, strict=True))
    shape = {"type": "scatter", "mode": "lines", "x": fp, "y": tp, "fill": "tozeroy"}
    colours = {"fillcolor": theme.CHANCE_FILL, "line": {"color": theme.CHANCE_LINE, "width": 1}}
    return [shape | colours | {"name": "chance alone", "hoverinfo": "skip"}]


def _hull_traces(space: Space, hulls: Hulls) -> list[Trace]:
    drawn = zip(_HULL_STYLES.items(), (hulls.qg, hulls.qc, hulls.exact), strict=True)
    return [
        _points(space, hull)
        | {
            # Many markers would only thicken the line, and slow every redraw.
            "mode": "lines+markers" if len(hull) <= _MOST_MARKERS else "lines",
            "name": subscripted(name),
            "legendgroup": name,
            "line": line,
            "marker": {"color": line["color"], "size": max(4, line["width"] + 3)},
        }
        for (name, line), hull in drawn
        if hull
    ]


def _compared_traces(space: Space) -> list[Trace]:
    """Hollow symbols, so that a group which several searches found shows them all."""
    looks = zip(space.compared.items(), cycle(_SYMBOLS), cycle(theme.GROUP_COLOURS))
    return [
        _points(space, groups, [f"{name}: "] * len(groups))
        | {
            "name": escape(name),
            "legendgroup": f"compared {name}",
            "marker": {
                "symbol": f"{symbol}-open",
                "size": 11,
                "color": colour,
                "line": {"width": 2},
            },
        }
        for (name, groups), symbol, colour in looks
    ]


def _optimum_traces(space: Space, best: Subgroup, measure: Qg | Qc) -> list[Trace]:
    """q_g's iso-lines fan out from (−g, 0), and q_c's are parallel with slope c."""
    slope, name, setting = (
        (best.quality, "q_g", f"g = {formats.number(measure.g)}")
        if isinstance(measure, Qg)
        else (measure.c, "q_c", f"c = {formats.number(measure.c)}")
    )
    ends = [0, space.census.negatives]
    line = {
        "type": "scatter",
        "mode": "lines",
        "name": "iso-line",
        "x": ends,
        "y": [best.tp + slope * (fp - best.fp) for fp in ends],
        "line": {"color": theme.ACCENT, "width": 1.3, "dash": "8px,4px"},
        "hoverinfo": "skip",
    }
    point = _points(space, [best], [f"Highest {name} at {setting}: "]) | {
        "name": subscripted(f"best {name}"),
        "marker": {
            "symbol": "diamond-open",
            "size": 13,
            "color": theme.ACCENT,
            "line": {"width": 1.6},
        },
    }
    return [line, point]


def _picked_trace(
    space: Space, hulls: Hulls | None, listed: Sequence[Subgroup], label_width: float
) -> Trace:
    """`label_width` is about the FP that one label spans."""
    picked = space.picked
    places = label_places(
        [(group.subgroup.fp, group.subgroup.tp) for group in picked],
        [(group.fp, group.tp) for group in listed],
        [[(c.fp, c.tp) for c in hull] for hull in (hulls.qg, hulls.qc)] if hulls else [],
        (label_width, space.census.positives / 20),
    )
    names = [group.pick.name for group in picked]
    return _points(space, [group.subgroup for group in picked], [f"{name}: " for name in names]) | {
        "mode": "markers+text",
        "name": "picked",
        "showlegend": False,
        "text": [f"<b>{theme.wrap(name, 16)}</b>" for name in names],
        # Good groups lie at the left edge, where only a short name has room on its left.
        "textposition": [
            p if len(n) <= 4 else "bottom right" for p, n in zip(places, names, strict=True)
        ],
        "cliponaxis": False,
        "marker": {
            "color": [group.colour for group in picked],
            "size": 11,
            "line": {"color": "white", "width": 1},
        },
    }


def _marked(space: Space) -> list[Subgroup]:
    """The groups that must be in view."""
    compared = (group for groups in space.compared.values() for group in groups)
    return [*(group.subgroup for group in space.picked), *compared]


def _widest_fp(space: Space) -> float:
    negatives = space.census.negatives
    picks = [1.1 * group.fp for group in _marked(space)]
    return negatives if space.whole else min(negatives, max([4, LEFT_PART * negatives, *picks]))


def _ranges(space: Space, shown: list[Hulls]) -> tuple[list[float], list[float]]:
    """They do not depend on the slider, so the picture holds still during a drag."""
    right = _widest_fp(space)
    hulls: list[Hull] = [hull for each in shown for hull in (each.qg, each.qc, each.exact) if hull]
    tops = [float(np.interp(right, [c.fp for c in h], [c.tp for c in h])) for h in hulls]
    top = max([*(tops or [space.census.positives]), *(g.tp for g in _marked(space))])
    return [-0.03 * right, 1.03 * right], [-0.03 * top, 1.08 * top]


def _axis(title: str, limits: list[float]) -> dict[str, Any]:
    whole_steps = {"dtick": 1} if limits[1] < 8 else {}
    return theme.axis(theme.wrap(title, 45), range=limits, tickformat=",~f", **whole_steps)
