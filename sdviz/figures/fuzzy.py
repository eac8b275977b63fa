"""What a fuzzy search shows: an attribute's labels, and the Pareto front of its rules."""

from collections.abc import Sequence

from sdviz.core import formats
from sdviz.core.measures import normalised_wracc
from sdviz.core.rule import value_text
from sdviz.core.subgroup import Subgroup
from sdviz.figures import theme
from sdviz.figures.theme import Figure, Picked, Trace, escape
from sdviz.search.findings import Findings, FrontRule
from sdviz.search.fuzzy import Labels
from sdviz.tables.schema import Schema

# From low to high. Groups' colours are kept for groups.
_SHADES = ("#9ccbd2", "#78b4be", "#559ea9", "#338391", "#0f6674", "#0b4c57", "#07333a")


def membership_figure(findings: Findings, schema: Schema, column_name: str) -> Figure:
    """Each label's triangle, and the bounds of the crisp ranges that are counted."""
    column = schema.column(column_name)
    labels = findings.pareto.labels.get(column.name) if findings.pareto else None
    if labels is None:
        return theme.message_figure(f"No rule found uses fuzzy labels of {column.title}.")
    bound = {
        "type": "line",
        "y0": 0,
        "y1": 1,
        "line": {"color": theme.MUTED, "width": 1, "dash": "dot"},
    }
    unit = f" ({column.unit})" if column.unit else ""
    return theme.figure(
        [_triangle(labels, label) for label in range(len(labels.peaks))],
        f"Fuzzy labels of {column.title}",
        ["A value is counted under its strongest label. Dotted lines mark the printed bounds."],
        (),
        xaxis=theme.axis(escape(column.title + unit), zeroline=False, fixedrange=True),
        yaxis=theme.axis("membership", range=[0, 1.14], dtick=0.5, fixedrange=True),
        shapes=[bound | {"x0": cut, "x1": cut} for cut in labels.cuts],
        annotations=[
            {"x": cut, "y": 1, "yanchor": "bottom", "text": value_text(cut), "showarrow": False}
            for cut in labels.cuts
        ],
        hovermode="closest",
    )


def pareto_figure(findings: Findings, schema: Schema, picked: Sequence[Picked] = ()) -> Figure:
    """Sensitivity against unusualness. Each point carries its rule, for picking."""
    pareto = findings.pareto
    if pareto is None:
        return theme.message_figure("Only the search for fuzzy rules has a Pareto front.")
    if not pareto.front:
        return theme.message_figure(findings.why_empty or "The search found no rule.")
    limit = f"{pareto.min_confidence:g}"
    listed = [rule for rule in pareto.front if rule.fuzzy_confidence > pareto.min_confidence]
    unsure = [rule for rule in pareto.front if rule not in listed]
    hollow = {"color": "white", "size": 8, "line": {"color": theme.MUTED, "width": 1.2}}
    picks = _points(
        [group.subgroup for group in picked], [f"{g.pick.name}: {g.words}" for g in picked]
    ) | {
        "name": "picked",
        "showlegend": False,
        "mode": "markers+text",
        "text": _labels(picked),
        "textposition": "bottom center",
        "marker": {"color": [group.colour for group in picked], "size": 11},
    }
    traces: list[Trace] = [
        _front(listed, schema)
        | {"name": f"fuzzy confidence above {limit}", "marker": {"color": theme.ACCENT, "size": 8}},
        _front(unsure, schema) | {"name": f"{limit} or less: not listed", "marker": hollow},
        picks,
    ]
    lowest = min([0.5, *(y for trace in traces for y in trace["y"])])
    found = f"% of {findings.census.positive_name} found (sensitivity)"
    return theme.figure(
        traces,
        "Pareto front",
        ["The search ended with no rule that beats one on the front on both axes."],
        picked,
        xaxis=theme.axis(theme.wrap(found, 45), range=[0, 104], fixedrange=True),
        yaxis=theme.axis(
            "unusualness (0.5 is no effect)", range=[lowest - 0.02, 1.04], fixedrange=True
        ),
        hovermode="closest",
    )


def _labels(picked: Sequence[Picked]) -> list[str]:
    """Groups at one point share a label, or their names would be printed over each other."""
    points = [(group.subgroup.tp, group.subgroup.fp) for group in picked]
    names: list[list[str]] = [[] for _ in picked]
    for point, group in zip(points, picked, strict=True):
        names[points.index(point)].append(escape(group.pick.name))
    return [f"<b>{', '.join(shared)}</b>" if shared else "" for shared in names]


def _triangle(labels: Labels, label: int) -> Trace:
    corners = range(max(label - 1, 0), min(label + 2, len(labels.peaks)))
    name, shade = labels.names[label], _SHADES[label * (len(_SHADES) - 1) // len(labels.cuts)]
    above = [f"above {value_text(cut)}" for cut in labels.cuts[:label][-1:]]
    upto = [f"up to {value_text(cut)}" for cut in labels.cuts[label : label + 1]]
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": [labels.peaks[corner] for corner in corners],
        "y": [int(corner == label) for corner in corners],
        "line": {"color": shade, "width": 2},
        "fill": "tozeroy",
        "fillcolor": shade + "26",
        "hoveron": "fills",
        "text": f"{name}: counted {' and '.join(above + upto)}",
        "hoverinfo": "text",
    }


def _front(rules: Sequence[FrontRule], schema: Schema) -> Trace:
    words = [
        f"{group.label} ({group.rule.in_words(schema)}); fuzzy confidence {formats.percent(sure)}"
        for group, sure in rules
    ]
    return _points([rule.subgroup for rule in rules], words)


def _points(groups: Sequence[Subgroup], words: Sequence[str]) -> Trace:
    hover, unusualness = [], []
    for group, text in zip(groups, words, strict=True):
        census = group.census
        counts = f"{group.tp:,} {census.positive_name}, {group.fp:,} {census.negative_name}"
        hover.append(f"{theme.wrap(text, 48)}<br><b>{escape(counts)}</b>")
        unusualness.append(
            float(normalised_wracc(group.tp, group.fp, census.positives, census.negatives))
        )
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [100 * group.sensitivity for group in groups],
        "y": unusualness,
        "customdata": [str(group.rule) for group in groups],
        "hovertext": hover,
        "hoverinfo": "text",
    }
