"""The score's rules, its threshold and its excluded cases, each of which can be changed."""

from dataclasses import replace

from dash import ALL, Dash, Input, Output, State, ctx, html, no_update
from dash.development.base_component import Component

from sdviz.analysis.scoring.files import example_score
from sdviz.analysis.scoring.score import Score, ScoreRule
from sdviz.core.logic import parse_formula
from sdviz.core.rule import value_text
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, mistake, text_box, undo_buttons
from sdviz.dashboard.pages.refine.points import points_from
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.study.refinement import Refinement


def layout() -> Component:
    new = [
        html.Legend("+"),
        html.Div(
            text_box("new-condition", "", "A new rule: AND, OR, NOT and brackets"),
            title="A new rule",
        ),
        html.Div(text_box("new-points", "", "points"), title="Points of the new rule"),
        html.Button("Add", id="new-add", className="button"),
    ]
    parts = [
        html.Div(id="score-rules", className="stack"),
        html.Fieldset(new, className="score-rule"),
        html.P(id="score-problem", className="mistake", role="alert"),
        html.Div(
            [html.Label(id="threshold-label", htmlFor="threshold"), text_box("threshold", "")],
            className="labelled threshold",
        ),
        html.Div(id="exclusions", className="buttons"),
    ]
    tools = [html.Span(id="score-origin", className="help grow"), *undo_buttons("score")]
    return card("Rules and points", html.Div(parts, className="body"), tools=tools, id="score-card")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output={
            "rules": Output("score-rules", "children"),
            "exclusions": Output("exclusions", "children"),
            "threshold": [Output("threshold-label", "children"), Output("threshold", "value")],
            "new": [Output("new-condition", "value"), Output("new-points", "value")],
            "steps": [Output("score-undo", "disabled"), Output("score-redo", "disabled")],
            "origin": Output("score-origin", "children"),
            "problem": Output("score-problem", "children"),
        },
        inputs={
            "held": the_study("question"),
            "given": {
                "conditions": Input({"score-condition": ALL}, "value"),
                "points": Input({"score-points": ALL}, "value"),
                "removals": Input({"score-remove": ALL}, "n_clicks"),
                "returns": Input({"score-return": ALL}, "n_clicks"),
                "threshold": Input("threshold", "value"),
                "clicks": [
                    Input(name, "n_clicks") for name in ("new-add", "score-undo", "score-redo")
                ],
                "entered": Input("new-points", "n_submit"),
                "new": [State("new-condition", "value"), State("new-points", "value")],
            },
        },
    )
    def edit(held: Json, given: Json) -> Json:
        view = workspace.view(study := study_from(held))
        adding = ctx.triggered_id in ("new-add", "new-points")
        try:
            refinement = _edited(view, given, adding)
        except SdvizError as error:
            unchanged = dict.fromkeys(("rules", "exclusions", "origin"), no_update)
            pairs = dict.fromkeys(("threshold", "new", "steps"), (no_update, no_update))
            return unchanged | pairs | {"problem": mistake(error, _typed_condition(given, adding))}
        save(study, replace(study, refinement=refinement))
        score, diagnosis = refinement.score, view.diagnosis(refinement.score)
        texts = [
            [rule.condition for rule in score.rules],
            [value_text(r.points) for r in score.rules],
        ]
        # Boxes that already show the rules are left alone, so that they keep the keyboard's focus.
        current = texts == [given["conditions"], given["points"]]
        made_up = refinement.loaded == example_score()
        return {
            "rules": no_update
            if current
            else [_rule(n, r, diagnosis) for n, r in enumerate(score.rules)],
            "exclusions": [_exclusion(row) for row in score.excluded],
            "threshold": [
                f"It says {diagnosis} when the points sum to more than",
                value_text(score.threshold(diagnosis)),
            ],
            "new": ["", ""] if adding else [no_update, no_update],
            "steps": [not refinement.earlier, not refinement.undone],
            "origin": "Made up for illustration. Not for clinical use." * made_up,
            "problem": "",
        }


def _rule(place: int, rule: ScoreRule, diagnosis: str) -> Component:
    parts = [
        html.Legend(place + 1),
        html.Div(text_box({"score-condition": place}, rule.condition), title=f"Rule {place + 1}"),
        html.Div(
            text_box({"score-points": place}, value_text(rule.points)),
            title=f"Points of rule {place + 1}",
        ),
        html.Button(
            "×", id={"score-remove": place}, className="icon", title=f"Remove rule {place + 1}"
        ),
        html.Span(
            f"For {rule.diagnosis}, which is not being run.",
            className="help",
            hidden=rule.diagnosis == diagnosis,
        ),
    ]
    return html.Fieldset(parts, className="score-rule")


def _exclusion(row: int) -> Component:
    text = f"Case {row + 1} is excluded ×"
    return html.Button(text, id={"score-return": row}, className="button", title="Count it again")


def _typed_condition(given: Json, adding: bool) -> str:
    cause = ctx.triggered_id
    if isinstance(cause, dict) and "score-condition" in cause:
        return str(given["conditions"][cause["score-condition"]] or "")
    return str(given["new"][0] or "") if adding else ""


def _edited(view: View, given: Json, adding: bool) -> Refinement:
    """The refinement after whatever the user has just done."""
    cause, refinement = ctx.triggered_id, view.study.refinement
    if cause in ("score-undo", "score-redo"):
        return refinement.undo() if cause == "score-undo" else refinement.redo()
    score, diagnosis = refinement.score, view.diagnosis(refinement.score)
    if condition := _typed_condition(given, adding):
        view.cohort.require_analysable(parse_formula(condition, view.schema).columns, condition)
    if adding:
        score = score.with_rule(diagnosis, condition, points_from(given["new"][1]))
    elif cause == "threshold":
        score = score.with_threshold(diagnosis, points_from(given["threshold"]))
    elif isinstance(cause, dict) and len(given["points"]) == len(score.rules):
        score = _changed(score, given, *next(iter(cause.items())))
    return refinement.with_score(score)


def _changed(score: Score, given: Json, part: str, place: int) -> Score:
    if part == "score-condition":
        return score.with_condition(place, given["conditions"][place])
    if part == "score-points":
        return score.with_points(place, points_from(given["points"][place]))
    if part == "score-remove" and given["removals"][place]:
        return score.without_rule(place)
    if part == "score-return" and any(given["returns"]):
        return replace(score, excluded=tuple(row for row in score.excluded if row != place))
    return score
