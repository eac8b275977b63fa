"""Both kinds of error before and after, and choosing one to explore."""

from contextlib import suppress
from dataclasses import replace

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from sdviz.analysis.scoring.mistakes import KINDS, error_cohort
from sdviz.analysis.scoring.running import Performance
from sdviz.core import formats
from sdviz.dashboard.kit.state import Json, go_to, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, choice, field, switches, table
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.study import Study

_EMPTY = "Load a score or add its rules to see how often it is wrong on this table."
_OPTIMISTIC = "These patients suggested the fixes, so expect less gain in new ones."


def controls(study: Study) -> list[Component]:
    kind, restricted = study.exploring or (KINDS[0], True)
    within = switches("restricted", {"on": "Within their own class"}, ("on",) * restricted)
    return [
        field(
            "Errors to explore",
            choice("error-kind", {k: k for k in KINDS}, kind),
            "They become the outcome.",
        ),
        field("Compare them", within, "Or a group of misses may only describe who is ill."),
        html.Button("Explore these errors", id="explore-errors", className="button primary"),
        html.P(id="explore-problem", className="mistake", role="alert"),
    ]


def layout() -> Component:
    return card("Errors", html.Div(id="performance", className="body"))


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=Output("performance", "children"),
        inputs={"held": the_study("question"), "_": Input("performance", "id")},
    )
    def compare(held: Json, _: object) -> list[Component]:
        view = workspace.view(study_from(held))
        refinement = view.study.refinement
        if not refinement.score.rules:
            return [html.P(_EMPTY)]
        try:
            now = view.run(refinement.score)
        except SdvizError as error:
            return [html.P(str(error), className="mistake")]
        earlier = {"As loaded": refinement.loaded}
        if refinement.earlier and refinement.earlier[-1].score != refinement.loaded:
            earlier["One step ago"] = refinement.earlier[-1].score
        columns = {}
        for name, score in earlier.items():
            # An earlier version may use a column that has since changed, and is then left out.
            with suppress(SdvizError):
                if score.rules and score != refinement.score:
                    columns[name] = _figures(view.run(score).performance)
        columns["Now"] = _figures(now.performance)
        rows = [[name, *(each[name] for each in columns.values())] for name in columns["Now"]]
        notes = [html.P(note, className="help") for note in (*now.notices, _OPTIMISTIC)]
        where = view.study.question.where
        who = f"Population: {where or 'everyone'}. {now.cohort.census}."
        return [html.P(who, className="help"), table(["", *columns], rows), *notes]

    @app.callback(
        output=Output("explore-problem", "children"),
        inputs={
            "held": the_study(),
            "_": Input("explore-errors", "n_clicks"),
            "kind": State("error-kind", "value"),
            "within": State("restricted", "value"),
        },
        prevent_initial_call=True,
    )
    def explore(held: Json, _: object, kind: str, within: list[str]) -> str:
        view = workspace.view(study := study_from(held))
        if not study.refinement.score.rules:
            return _EMPTY
        try:
            error_cohort(view.run(study.refinement.score), kind, bool(within))
        except SdvizError as error:
            return str(error)
        save(study, replace(study, exploring=(kind, bool(within)), focus=None))
        go_to("explore")
        return ""


def _figures(performance: Performance) -> dict[str, str]:
    return {
        "False alarms": f"{performance.false_alarms:,}",
        "Misses": f"{performance.misses:,}",
        "All errors": f"{performance.errors:,}",
        "Sensitivity": formats.percent(performance.sensitivity),
        "Specificity": formats.percent(performance.specificity),
        "Lack a value for some rule": f"{performance.unassessed:,}",
        "Excluded": f"{performance.excluded:,}",
    }
