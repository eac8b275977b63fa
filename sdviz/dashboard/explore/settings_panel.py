"""Choosing the measure, its slider, and under "More settings" the method and its limits."""

from collections.abc import Iterable

from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.dashboard.explore.sliders import C_STOPS, g_stops
from sdviz.dashboard.state import Json
from sdviz.dashboard.widgets import choice, field, segments, subscripted, switches
from sdviz.dashboard.workspace import Workspace
from sdviz.search.methods import METHODS
from sdviz.search.settings import DEFAULT_CUTS, Settings
from sdviz.study import Study, question_from

_AUTOMATIC = "auto"
# Controls whose value is the setting of the same name.
_PLAIN = ("method", "measure", "depth", "top", "min_tp", "width", "cuts")
_MEASURE_HELP = {
    "qg": "Found ÷ (wrongly included + g).",
    "qc": "Found − c × wrongly included.",
}


def layout() -> list[Component]:
    measures = {name: html.Span(subscripted(f"q_{name[1]}")) for name in _MEASURE_HELP}
    methods = {name: method.title for name, method in METHODS.items()}
    more = [
        html.Summary("More settings"),
        field(
            "Method",
            choice("method", methods, Settings.method),
            "Guided serves every g and c.",
        ),
        _number("depth", "Conditions", range(1, 7), Settings.depth, "The most in one rule."),
        _number("top", "Groups listed", (5, 10, 20, 50, 100), Settings.top, "The most to show."),
        _number(
            "min_tp",
            "Least found",
            (_AUTOMATIC, 1, 2, 5, 10, 20, 50, 100, 500, 1_000, 10_000),
            _AUTOMATIC,
            "Auto is √positives, at most 20.",
        ),
        _number(
            "width", "Beam width", (1, 5, 10, 20, 50, 100), Settings.width, "Rules kept each round."
        ),
        _number(
            "cuts", "Cut-offs", (4, 8, 16, 32, 64, "all"), DEFAULT_CUTS, "Tried for each number."
        ),
        field(
            "Rules",
            switches(
                "rules",
                {"negations": "Allow ≠", "distinct": "Distinct groups only"},
                ("negations",),
            ),
            "Distinct drops padded and overlapping rules.",
        ),
    ]
    return [
        field(
            "Quality measure",
            segments("measure", measures, Settings.measure),
            html.Span(id="measure-help"),
        ),
        _slider("g", None, 1),
        _slider("c", C_STOPS.index(Settings.c), len(C_STOPS) - 1),
        dcc.Store(id="g-scale"),
        html.Details(more, className="more"),
    ]


def _number(
    name: str, label: str, values: Iterable[int | str], default: int | str, help_text: str
) -> Component:
    return field(label, choice(name, {value: str(value) for value in values}, default), help_text)


def _slider(name: str, value: int | None, last: int) -> Component:
    slider = dcc.Slider(0, last, 1, id=name, value=value, marks=None, allow_direct_input=False)
    ends = html.Div([html.Span("specific"), html.Span("general")], className="ends")
    label = html.Span(["Group size", html.B(id=f"{name}-readout")], className="ends")
    return field(label, slider, ends, id=f"{name}-field", hidden=name != Settings.measure[1])


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("g-field", "hidden"),
        Output("c-field", "hidden"),
        Output("measure-help", "children"),
        Input("measure", "value"),
    )
    def show_slider(measure: str) -> tuple[bool, bool, str]:
        return measure != "qg", measure != "qc", _MEASURE_HELP[measure]

    @app.callback(Output("rules", "value"), Input("method", "value"), State("rules", "value"))
    def default_distinct(method: str, on: list[str]) -> list[str]:
        others = [name for name in on if name != "distinct"]
        return others + ["distinct"] * Settings(method=method).lists_distinct

    @app.callback(
        Output("g", "max"),
        Output("g", "value"),
        Output("g-scale", "data"),
        Input("question", "data"),
        State("g-scale", "data"),
        State("table", "data"),
    )
    def scale_g(question: Json, before: list[float] | None, table: str) -> tuple[object, ...]:
        """g is on the scale of the negatives, so it starts afresh when their number changes."""
        census = workspace.cohort(Study(table, question_from(question))).census
        stops = g_stops(census)
        if stops == before:
            return no_update, no_update, no_update
        return len(stops) - 1, stops.index(Settings().g_for(census)), stops

    @app.callback(
        output=Output("settings", "data"),
        inputs={
            "plain": {name: Input(name, "value") for name in _PLAIN},
            "released": {name: Input(name, "value") for name in "gc"},
            "on": Input("rules", "value"),
            "stops": Input("g-scale", "data"),
        },
    )
    def settle(plain: Json, released: Json, on: list[str], stops: list[float] | None) -> Json:
        chosen = {name: None if value == _AUTOMATIC else value for name, value in plain.items()}
        return chosen | {
            "g": stops[released["g"]] if stops else None,
            "c": C_STOPS[released["c"]],
            "negations": "negations" in on,
            "distinct": "distinct" in on,
        }
