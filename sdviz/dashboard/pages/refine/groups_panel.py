"""The picked groups of errors: which rules fire in each, and adding one as a rule."""

from dataclasses import replace

from dash import ALL, Dash, Input, Output, State, ctx, html
from dash.development.base_component import Component

from sdviz.analysis.scoring.mistakes import firings
from sdviz.core import formats
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, text_box
from sdviz.dashboard.pages.refine.points import points_from
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.figures.theme import Picked

_NONE_YET = (
    "Explore the errors and tick groups there. They appear here, with the rules that fire in them."
)


def layout() -> Component:
    problem = html.Span(id="adding-problem", className="mistake", role="alert")
    return card("Groups of errors", html.Div(id="error-groups", className="body"), tools=[problem])


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=Output("error-groups", "children"),
        inputs={
            "held": the_study("question", "picks"),
            "_": Input("error-groups", "id"),
            "typed": State({"group-points": ALL}, "value"),
        },
    )
    def list_groups(held: Json, _: object, typed: list[str]) -> list[Component]:
        view = workspace.view(study_from(held))
        if view.study.exploring is None or not view.picked:
            return [html.P(_NONE_YET, className="help")]
        usual = {"false alarms": "-10", "misses": "10"}.get(view.census.positive_name, "")
        points = typed if len(typed) == len(view.picked) else [usual] * len(view.picked)
        return [_group(view, n, group, points[n]) for n, group in enumerate(view.picked)]

    @app.callback(
        output=Output("adding-problem", "children"),
        inputs={
            "held": the_study(),
            "clicks": Input({"group-add": ALL}, "n_clicks"),
            "points": State({"group-points": ALL}, "value"),
        },
    )
    def add_rule(held: Json, clicks: list[int | None], points: list[str]) -> str:
        if not any(clicks):
            return ""
        view = workspace.view(study := study_from(held))
        number, score = ctx.triggered_id["group-add"], study.refinement.score
        try:
            score = score.with_rule(
                view.diagnosis(score), view.picked[number].pick.rule, points_from(points[number])
            )
        except SdvizError as error:
            return str(error)
        save(study, replace(study, refinement=study.refinement.with_score(score)))
        return ""


def _group(view: View, number: int, group: Picked, points: str) -> Component:
    census, counted = view.census, group.subgroup
    fired = firings(view.run(view.study.refinement.score), view.cohort, counted.rule)
    suspects = [
        f"Rule {each.place + 1} fires in {formats.percent(each.error_share)} of them, and in "
        f"{formats.percent(each.other_share)} of all {census.negative_name}."
        for each in fired[:1]
        if (each.error_share or 0) > each.other_share
    ]
    summary = (
        f"{counted.tp:,} of the {census.positives:,} {census.positive_name}, with {counted.fp:,} "
        f"{census.negative_name}. {counted.verdict.partition(':')[0]}."
    )
    adding = [
        text_box({"group-points": number}, points, "points"),
        html.Button(
            "Add as a rule with these points", id={"group-add": number}, className="button"
        ),
    ]
    parts = [
        html.P([html.B(group.pick.name), f" {group.words}"]),
        html.P(" ".join([summary, *suspects]), className="help"),
        html.Div(adding, className="adding"),
    ]
    return html.Div(parts, className="error-group", style={"borderColor": group.colour})
