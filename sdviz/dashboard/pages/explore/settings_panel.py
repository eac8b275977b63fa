"""Choosing the measure, its slider, and under "More settings" the method and its limits."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update, set_props
from dash.development.base_component import Component

from sdviz.core.cohort import Census
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import choice, field, segments, subscripted, switches
from sdviz.dashboard.pages.explore.sliders import C_STOPS, dragged, g_stops
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.search.methods import METHODS
from sdviz.search.settings import DEFAULT_CUTS, DISCRETISERS, FUZZY_LABELS, Settings

_AUTOMATIC = "auto"
# Controls whose value is the setting of the same name.
_PLAIN = ("method", "measure", "depth", "top", "min_tp", "width", "cuts")
# Settings that only some methods have: label, choices, help, and those methods.
_SPECIAL: dict[str, tuple[str, tuple[Any, ...], str, tuple[str, ...]]] = {
    "discretise": ("Numbers", DISCRETISERS, "Cut-offs, or fixed intervals.", ("sdmap",)),
    "fuzzy_labels": ("Fuzzy labels", FUZZY_LABELS, "For each number.", ("nmeef",)),
    "min_confidence": (
        "Least confidence",
        (_AUTOMATIC, 0.5, 0.6, 0.7, 0.8, 0.9),
        "The share of positives asked for.",
        ("cgba", "nmeef"),
    ),
    "seed": ("Seed", tuple(range(10)), "Another gives another run.", ("cgba", "nmeef")),
}
_MEASURE_HELP = {
    "qg": "Found ÷ (wrongly included + g).",
    "qc": "Found − c × wrongly included.",
}


def layout(view: View) -> list[Component]:
    now = view.study.settings
    measures = {
        "qg": html.Span(subscripted("ratio, q_g")),
        "qc": html.Span(subscripted("cost, q_c")),
    }
    methods = {name: method.title for name, method in METHODS.items()}
    least = (_AUTOMATIC, 1, 2, 5, 10, 20, 50, 100, 500, 1_000, 10_000)
    rules = {"negations": "Allow ≠", "distinct": "Distinct groups only"}
    on = ("negations",) * now.negations + ("distinct",) * now.lists_distinct
    more = [
        html.Summary("More settings"),
        field("Method", choice("method", methods, now.method), "Guided serves every g and c."),
        *(
            field(
                label,
                choice(name, {v: str(v) for v in values}, _shown(getattr(now, name))),
                why,
                id=f"{name}-field",
            )
            for name, (label, values, why, _) in _SPECIAL.items()
        ),
        _number("depth", "Conditions", range(1, 7), now.depth, "The most in one rule."),
        _number("top", "Groups listed", (5, 10, 20, 50, 100), now.top, "The most to show."),
        _number(
            "min_tp",
            "Least found",
            least,
            _shown(now.min_tp),
            "Auto is √positives, at most 20.",
        ),
        _number(
            "width", "Beam width", (1, 5, 10, 20, 50, 100), now.width, "Rules kept each round."
        ),
        _number(
            "cuts",
            "Cut-offs",
            (4, 8, 16, 32, 64, "all"),
            now.cuts or DEFAULT_CUTS,
            "Tried for each number.",
        ),
        field("Rules", switches("rules", rules, on), "Distinct: no padding or overlap."),
    ]
    return [
        _slider("g", *_g_scale(now, view.census), now),
        _slider("c", len(C_STOPS) - 1, C_STOPS.index(now.c), now),
        field(
            "Rank groups by",
            segments("measure", measures, now.measure),
            html.Span(id="measure-help"),
        ),
        html.Details(more, className="more"),
    ]


def _shown(value: Any) -> Any:
    return _AUTOMATIC if value is None else value


def _number(
    name: str, label: str, values: Iterable[int | str], now: int | str, help_text: str
) -> Component:
    return field(
        label, choice(name, {value: str(value) for value in (*values, now)}, now), help_text
    )


def _slider(name: str, last: int, value: int, now: Settings) -> Component:
    slider = dcc.Slider(0, last, 1, id=name, value=value, marks=None, allow_direct_input=False)
    ends = html.Div([html.Span("specific"), html.Span("general")], className="ends")
    label = html.Span(["Group size", html.B(id=f"{name}-readout")], className="ends")
    return field(label, slider, ends, id=f"{name}-field", hidden=name != now.measure[1])


def _g_scale(now: Settings, census: Census) -> tuple[int, int]:
    """The last stop and the present one. A g that is off this cohort's scale starts afresh."""
    stops = g_stops(census)
    return len(stops) - 1, stops.index(now.g if now.g in stops else Settings().g_for(census))


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("g-field", "hidden"),
        Output("c-field", "hidden"),
        Output("measure-help", "children"),
        Input("measure", "value"),
    )
    def show_slider(measure: str) -> tuple[bool, bool, str]:
        return measure != "qg", measure != "qc", _MEASURE_HELP[measure]

    @app.callback(
        [Output(f"{name}-field", "hidden") for name in _SPECIAL], Input("method", "value")
    )
    def show_special(method: str) -> list[bool]:
        return [method not in methods for *_, methods in _SPECIAL.values()]

    @app.callback(
        Output("rules", "value"),
        Input("method", "value"),
        State("rules", "value"),
        prevent_initial_call=True,
    )
    def default_distinct(method: str, on: list[str]) -> list[str]:
        others = [name for name in on if name != "distinct"]
        return others + ["distinct"] * Settings(method=method).lists_distinct

    @app.callback(
        output=[Output("g", "max"), Output("g", "value")],
        inputs={"held": the_study("question"), "before": [State("g", "max"), State("g", "value")]},
        prevent_initial_call=True,
    )
    def scale_g(held: Json, before: list[int]) -> tuple[object, object]:
        view = workspace.view(study_from(held))
        scale = _g_scale(view.study.settings, view.census)
        return (no_update, no_update) if list(scale) == list(before) else scale

    @app.callback(
        inputs={
            "held": the_study(),
            "plain": {name: Input(name, "value") for name in (*_PLAIN, *_SPECIAL)},
            "released": {name: Input(name, "value") for name in "gc"},
            "on": Input("rules", "value"),
        },
        prevent_initial_call=True,
    )
    def settle(held: Json, plain: Json, released: Json, on: list[str]) -> None:
        """Defaults are saved as such, so that they follow the cohort and share cached searches."""
        view = workspace.view(study := study_from(held))
        chosen: Json = {
            name: None if value == _AUTOMATIC else value for name, value in plain.items()
        }
        for name, (*_, methods) in _SPECIAL.items():
            if chosen["method"] not in methods:
                del chosen[name]
        now = dragged(Settings(**chosen, negations="negations" in on), view.census, released)
        only_ranking = set(ctx.triggered_prop_ids.values()) <= {"g", "c", "measure", "top"}
        now = replace(
            now,
            g=None if now.g == Settings().g_for(view.census) else now.g,
            cuts=None if now.cuts == DEFAULT_CUTS else now.cuts,
            distinct=None if ("distinct" in on) == now.lists_distinct else "distinct" in on,
            force=study.settings.force and only_ranking,
        )
        save(study, replace(study, settings=now))

    @app.callback(
        inputs={
            "held": the_study(),
            "clicks": [Input("use-smaller", "n_clicks"), Input("force", "n_clicks")],
            "status": State("search-status", "data"),
        },
        prevent_initial_call=True,
    )
    def answer_long_search(held: Json, clicks: list[int | None], status: Json) -> None:
        study = study_from(held)
        if any(clicks) and ctx.triggered_id == "force":
            save(study, replace(study, settings=replace(study.settings, force=True)))
        elif any(clicks):
            for name, value in status["smaller"].items():
                set_props(name, {"value": value})
