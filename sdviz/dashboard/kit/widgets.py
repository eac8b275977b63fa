"""Pieces of page that several panels use."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

import dash_ag_grid as dag
from dash import dcc, html
from dash.development.base_component import Component

from sdviz.core.parsing import RuleError
from sdviz.errors import SdvizError
from sdviz.figures.theme import CONFIG
from sdviz.tables.examples import EXAMPLES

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


def remembered(control: Any, among: object = "") -> Component:
    """Keep a choice of view through a reload, for as long as it is made `among` the same things."""
    control.persistence = hashlib.sha256(repr(among).encode()).hexdigest()[:8]
    control.persistence_type = "session"
    return cast(Component, control)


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


def text_box(
    name: str | dict[str, Any], value: str, placeholder: str = "", live: bool = False
) -> Component:
    """Unless `live`, its value is sent on Enter or on leaving it."""
    # Spell checkers may send the text away.
    return dcc.Input(
        value,
        id=name,
        debounce=not live,
        placeholder=placeholder,
        autoComplete="off",
        spellCheck=False,
    )


def file_buttons() -> Component:
    """The script in the assets opens the file chooser, and takes a file dropped anywhere."""
    upload: dict[str, Any] = {"data-open": "file"}
    examples: dict[str, dict[str, Any]] = {name: {"data-open": name} for name in EXAMPLES}
    links = [html.Button(name, className="link", **data) for name, data in examples.items()]
    invitation = [html.B("Open a file"), html.Span("or drop it here", className="help")]
    return html.Div(
        [
            html.Button(invitation, className="drop", **upload),
            html.Div(["Examples:", *links], className="buttons"),
        ],
        className="stack",
    )


def grid(
    name: str,
    columns: list[dict[str, Any]],
    rows: list[dict[str, Any]],
    store: str = "",
    **more: Any,
) -> Component:
    """A table whose cells are always text. A click or Space puts a row's `id` into the store."""
    if store:
        more["getRowId"] = "params.data.id"
    settings = {
        "context": {"store": store},
        "rowHeight": 28,
        "headerHeight": 36,
        "animateRows": False,
        "suppressNoRowsOverlay": True,
        "suppressScrollOnNewData": True,
        "suppressAnimationFrame": True,
        "enableBrowserTooltips": True,
        # The arrow keys move within a grid, and Tab leaves it.
        "suppressHeaderFocus": True,
        "tabToNextCell": {"function": "false"},
    }
    plain = {
        "sortable": False,
        "resizable": False,
        "suppressMovable": True,
        "wrapHeaderText": True,
        "autoHeaderHeight": True,
        "cellDataType": False,
    }
    return cast(
        Component,
        dag.AgGrid(
            id=name,
            columnDefs=columns,
            rowData=rows,
            defaultColDef=plain,
            dashGridOptions=settings | more.pop("dashGridOptions", {}),
            className="grid choosable" if store else "grid",
            style={"height": None},
            **more,
        ),
    )


def card(
    title: str | Component, *parts: Component | None, tools: Iterable[Component] = (), **more: Any
) -> Component:
    heading = html.Div([html.H2(title), *tools], className="toolbar")
    return html.Section([heading, *parts], className="card", **more)


def table(header: Iterable[Any], rows: Iterable[Iterable[Any]], **more: Any) -> Component:
    """A small table. The first cell of each row names it, and the others are numbers."""
    body = [html.Tr([(html.Td if n else html.Th)(c) for n, c in enumerate(row)]) for row in rows]
    head = html.Thead(html.Tr([html.Th(name) if name else html.Td() for name in header]))
    return html.Table([head, html.Tbody(body)], className="figures", **more)


def undo_buttons(name: str) -> list[Component]:
    steps = ("undo", "redo")
    return [
        html.Button(s.title(), id=f"{name}-{s}", className="button", disabled=True) for s in steps
    ]


def mistake(error: SdvizError, text: str = "") -> Text:
    """A message, and for a rule that cannot be read, its text with the place marked."""
    if not isinstance(error, RuleError) or not text:
        return [str(error)]
    before, after = text[: error.position], text[error.position :] or " "
    word = re.split(r"(?<=.)\s", after, maxsplit=1)[0]
    return [html.Code([before, html.Mark(word), after[len(word) :]]), str(error)]
