"""The group at other cut-offs. A click on the curve takes that cut-off."""

from dataclasses import replace

from dash import Dash, Input, Output, State, html, set_props
from dash.development.base_component import Component

from sdviz.analysis.contributions import cut_off_curve, is_numeric_bound
from sdviz.core.editing import with_condition
from sdviz.core.rule import SYMBOLS
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import card, choice, graph, options, save_buttons
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.figures.curve import curve_figure
from sdviz.figures.theme import message_figure

_GUIDE = "The other conditions stay as they are. Click a point to use its cut-off."


def layout() -> Component:
    tools = [html.Div(choice("bound", {}), className="grow"), save_buttons("curve")]
    title = html.Label("Cut-off of", htmlFor="bound")
    return card(
        title,
        graph("curve"),
        _DRAWING.anchor(),
        html.P(_GUIDE, className="caption short"),
        tools=tools,
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=Output("curve", "clickData"),
        inputs={
            "held": the_study(),
            "click": Input("curve", "clickData"),
            "place": State("bound", "value"),
        },
        prevent_initial_call=True,
    )
    def take(held: Json, click: Json | None, place: int) -> None:
        """The click is cleared, or a second click on the same point would not count as new."""
        view = workspace.view(study_from(held))
        if click and view.focused:
            rule = view.focused.subgroup.rule
            moved = replace(rule.conditions[place], value=float(click["points"][0]["x"]))
            # As if it had been typed, so that the editor checks it and shows it.
            set_props("rule-text", {"value": str(with_condition(rule, place, moved))})


def _draw(view: View, place: int | None) -> tuple[object, ...]:
    conditions = view.focused.subgroup.rule.conditions if view.focused else ()
    bounds = {
        number: f"{view.schema.column(c.column).title} {SYMBOLS.get(c.op, c.op)}"
        for number, c in enumerate(conditions)
        if is_numeric_bound(c, view.schema)
    }
    if view.focused is None or not bounds:
        return message_figure("This needs a rule with a cut-off on a number."), [], None
    shown = place if place is not None and place in bounds else next(iter(bounds))
    curve = cut_off_curve(view.cohort, view.focused.subgroup.rule, shown)
    figure = curve_figure(curve, view.schema.column(curve.condition.column), view.focused)
    return figure, options(bounds), shown


_DRAWING = Drawing(
    "curve",
    _draw,
    ["curve.figure", "bound.options", "bound.value"],
    ["question", "picks"],
    ["bound.value"],
)
