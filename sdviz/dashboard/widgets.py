"""Pieces of page that several panels use."""

import re
from collections.abc import Mapping
from typing import Any, cast

from dash import dcc, html
from dash.development.base_component import Component

from sdviz.figures.theme import CONFIG

Text = list[str | Component]


def field(
    label: str | Component, control: Component, help_text: str | Component, **more: Any
) -> Component:
    """A control with its label and one line of help."""
    parts = [html.Legend(label), control, html.Div(help_text, className="help")]
    return html.Fieldset(parts, className="field", **more)


def options(labels: Mapping[Any, Any]) -> list[Any]:
    """As a list, since a browser would reorder a mapping whose keys look like numbers."""
    return [{"value": value, "label": label} for value, label in labels.items()]


def choice(name: str, labels: Mapping[Any, str], value: object = None) -> Component:
    searchable = not 0 < len(labels) <= 15
    return dcc.Dropdown(
        options(labels),
        cast(Any, value),
        id=name,
        clearable=False,
        searchable=searchable,
        maxHeight=320,
    )


def segments(name: str, labels: Mapping[str, Any], value: str | None) -> Component:
    return dcc.RadioItems(options(labels), value, id=name, className="segments", inline=True)


def switches(name: str, labels: Mapping[str, str], on: tuple[str, ...] = ()) -> Component:
    return dcc.Checklist(options(labels), list(on), id=name, className="switches")


def graph(name: str) -> Component:
    blank = {"layout": {"xaxis": {"visible": False}, "yaxis": {"visible": False}}}
    return dcc.Graph(
        id=name, figure=blank, config=cast(Any, CONFIG), responsive=True, className="plot"
    )


def save_buttons(graph_name: str) -> Component:
    """The script in the assets saves the picture, in the browser."""
    buttons = []
    for kind in ("svg", "png"):
        data: dict[str, Any] = {"data-save": graph_name, "data-format": kind}
        buttons.append(
            html.Button(kind.upper(), title=f"Save this figure as {kind.upper()}", **data)
        )
    return html.Div(buttons, className="save")


def subscripted(text: str) -> Text:
    """Set the g of q_g and the c of q_c as subscripts."""
    pieces = re.split(r"(?<=\bq)_([gc])\b", text)
    return [html.Sub(piece) if i % 2 else piece for i, piece in enumerate(pieces)]
