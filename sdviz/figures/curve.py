"""A group's share of positives and its size, against one of its cut-offs."""

from sdviz.analysis.contributions import Curve
from sdviz.core import formats
from sdviz.core.rule import SYMBOLS, value_text
from sdviz.figures import theme
from sdviz.figures.theme import Figure, Picked, escape
from sdviz.tables.schema import Column


def curve_figure(curve: Curve, column: Column, group: Picked) -> Figure:
    """Each point's `x` is a cut-off, so that a click can set it."""
    census, sign = group.subgroup.census, SYMBOLS.get(curve.condition.op, curve.condition.op)
    units = census.counted.lower()
    shares = [None if share is None else 100 * share for share in curve.shares]
    hover = [
        escape(f"{column.title} {sign} {value_text(cut)}")
        + "<br>"
        + escape(f"{size:,} {units}, {formats.percent(share)} {census.positive_name}")
        for cut, size, share in zip(curve.cuts, curve.sizes, curve.shares, strict=True)
    ]
    line = {
        "type": "scatter",
        "mode": "lines",
        "x": curve.cuts,
        "hovertext": hover,
        "hoverinfo": "text",
    }
    share_title = f"% with {census.positive_name}"
    sizes = line | {
        "name": f"{units} in the group",
        "y": curve.sizes,
        "fill": "tozeroy",
        "fillcolor": theme.POPULATION_FILL + "b3",
        "line": {"color": theme.POPULATION_LINE, "width": 1},
    }
    share = line | {
        "name": escape(share_title),
        "y": shares,
        "yaxis": "y2",
        "mode": "lines+markers",
        "line": {"color": group.colour, "width": 2},
        "marker": {"size": 4},
    }
    at = curve.present
    present = line | {
        "name": escape(f"now {sign} {value_text(curve.cuts[at])}"),
        "mode": "markers",
        "x": [curve.cuts[at]],
        "y": [shares[at]],
        "yaxis": "y2",
        "hovertext": [hover[at]],
        "marker": {"size": 13, "color": "white", "line": {"color": theme.INK, "width": 2}},
    }
    unit = f" ({column.unit})" if column.unit else ""
    fixed = {"fixedrange": True}
    return theme.figure(
        [sizes, share, present],
        f"{group.pick.name} at other cut-offs of {column.title}",
        [],
        [group],
        xaxis=theme.axis(
            escape(f"cut-off: {column.title}{unit} {sign} …"), zeroline=False, **fixed
        ),
        yaxis=theme.axis(
            units,
            side="right",
            showgrid=False,
            range=[0, 1.06 * max(*curve.sizes, 1)],
            **fixed,
        ),
        yaxis2=theme.axis(
            theme.wrap(share_title, 40),
            overlaying="y",
            side="left",
            range=[0, 106],
            tickmode="linear",
            dtick=20,
            **fixed,
        ),
        hovermode="closest",
    )
