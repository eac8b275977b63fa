"""The look that all figures share, and the escaping of users' text."""

import html
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sdviz.core.subgroup import Subgroup
from sdviz.study.picks import Pick

Figure = dict[str, Any]
Trace = dict[str, Any]

INK, MUTED, GRID, ACCENT = "#1c2733", "#566573", "#eceff2", "#0f6674"
POPULATION_LINE, POPULATION_FILL = "#a3adb7", "#e1e5e9"
CHANCE_LINE, CHANCE_FILL = "#c9a560", "#f7e6c073"
# After Okabe and Ito's palette for colour-blind readers, with its yellow darkened.
GROUP_COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#332288",
    "#7a6a00",
)
FONT = '-apple-system, "Segoe UI", Inter, Roboto, "Liberation Sans", Arial, sans-serif'

LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1.01,
    "yanchor": "bottom",
    "font": {"size": 11},
    "itemdoubleclick": False,
    "tracegroupgap": 0,
}

# Without the first key, every graph offers to send its data to Plotly's cloud.
CONFIG = {
    "showSendToCloud": False,
    "displaylogo": False,
    "displayModeBar": False,
    "showTips": False,
}


@dataclass(frozen=True)
class Picked:
    """A pick with its counts in the present cohort, and its rule in words."""

    pick: Pick
    subgroup: Subgroup
    words: str

    @property
    def colour(self) -> str:
        return GROUP_COLOURS[self.pick.colour % len(GROUP_COLOURS)]


def escape(text: str) -> str:
    """plotly renders tags and links, so all that users wrote passes through here."""
    return html.escape(text, quote=False)


def shortened(name: str, most: int = 18) -> str:
    """For a class's name where it is repeated. It stands in full in the header."""
    return name if len(name) <= most else f"{name[: most - 7]}…{name[-6:]}"


def wrap(text: str, width: int) -> str:
    return "<br>".join(map(escape, textwrap.wrap(text, width)))


def subscripted(escaped: str) -> str:
    return escaped.replace("q_g", "q<sub>g</sub>").replace("q_c", "q<sub>c</sub>")


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": 12, "color": MUTED}},
        "tickfont": {"size": 11, "color": MUTED},
        "gridcolor": GRID,
        "zerolinecolor": POPULATION_LINE,
        "automargin": True,
        **more,
    }


def caption_lines(texts: Iterable[str]) -> list[str]:
    return [subscripted(line) for text in texts if text for line in wrap(text, 130).split("<br>")]


def figure(
    traces: list[Trace], title: str, notes: Iterable[str], picked: Iterable[Picked], **layout: Any
) -> Figure:
    """`meta` holds the caption that a saved picture needs to stand on its own."""
    notes = [note for note in notes if note]
    lines = [*(f"{group.pick.name}: {group.words}" for group in picked), *notes]
    return {
        "data": traces,
        "layout": {
            "font": {"family": FONT, "size": 12, "color": INK},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "margin": {"l": 52, "r": 12, "t": 8, "b": 40},
            "showlegend": True,
            "legend": LEGEND,
            "hoverlabel": {
                "bgcolor": "white",
                "font": {"family": FONT, "color": INK},
                "align": "left",
            },
            "meta": {
                "title": escape(title),
                "caption": caption_lines(lines),
                "notes": [escape(note) for note in notes],
            },
            **layout,
        },
    }


def message_figure(text: str) -> Figure:
    """Stands in for a figure that cannot be drawn, and says why."""
    note = {"text": wrap(text, 60), "showarrow": False, "xref": "paper", "yref": "paper"}
    hidden = {"visible": False, "fixedrange": True}
    return figure([], "", (), (), xaxis=hidden, yaxis=hidden, annotations=[note])
