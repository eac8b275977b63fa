"""The fuzzy search's own pictures: its labels and its Pareto front, in place of the usual two."""

from dash import Dash, Input, Output, html, no_update
from dash.development.base_component import Component

from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.widgets import card, choice, graph, options, save_buttons, switches
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.figures.fuzzy import membership_figure, pareto_figure
from sdviz.figures.theme import message_figure


def switch() -> Component:
    return html.Div(
        switches("show-fuzzy", {"on": "Labels and front"}), id="fuzzy-switch", hidden=True
    )


def layout() -> Component:
    chooser = html.Div(choice("fuzzy-attribute", {}), className="grow")
    counted = "A value is counted under its strongest label. Dotted lines mark the rules' bounds."
    front = "No rule found beats these on both axes. Click a point to pick it."
    cards = [
        card(
            html.Label("Fuzzy labels of", htmlFor="fuzzy-attribute"),
            graph("membership"),
            html.P(counted, className="caption short"),
            tools=[chooser, save_buttons("membership")],
        ),
        card(
            "Pareto front",
            graph("pareto"),
            html.P(front, className="caption short"),
            tools=[html.Span(className="grow"), save_buttons("pareto")],
        ),
    ]
    return html.Div([*cards, _DRAWING.anchor()], id="fuzzy-plots", hidden=True)


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("fuzzy-switch", "hidden"),
        Output("fuzzy-plots", "hidden"),
        Output("plots", "hidden"),
        Input("method", "value"),
        Input("show-fuzzy", "value"),
    )
    def swap(method: str, wanted: list[str]) -> tuple[bool, bool, bool]:
        shown = method == "nmeef" and bool(wanted)
        return method != "nmeef", not shown, shown


def _draw(view: View, hidden: bool, name: str | None, _: object) -> tuple[object, ...]:
    if hidden:
        return no_update, no_update, no_update, no_update
    findings = view.findings()
    if findings is None or findings.pareto is None:
        return message_figure("No rules yet."), message_figure("No rules yet."), [], None
    used = {column: view.schema.column(column).title for column in findings.pareto.labels}
    name = name if name in used else next(iter(used), None)
    labels = (
        membership_figure(findings, view.schema, name)
        if name
        else message_figure("No rule found uses a number.")
    )
    return labels, pareto_figure(findings, view.schema, view.picked), options(used), name


_DRAWING = Drawing(
    "fuzzy",
    _draw,
    ["membership.figure", "pareto.figure", "fuzzy-attribute.options", "fuzzy-attribute.value"],
    ["picks"],
    ["fuzzy-plots.hidden", "fuzzy-attribute.value", "search-status.data"],
)
