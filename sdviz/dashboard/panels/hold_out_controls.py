"""Setting patients aside. The Data and Evidence pages both show it."""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component

from sdviz.core import formats
from sdviz.core.question import bag_column
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import choice, field, mistake, text_box
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.evidence.holdout import Split
from sdviz.study import Study

_KINDS = {
    "": "none",
    "share": "a random share",
    "rule": "a site or period",
    "file": "a second file",
}
_SHARES = (0.1, 0.2, 0.25, 0.3, 0.4, 0.5)
_WARNING = "Put these patients back? Once explored, they can never be a clean hold-out again."


def layout() -> Component:
    second: dict[str, Any] = {"data-open": "second"}
    share = [
        choice("hold-share", {share: formats.percent(share) for share in _SHARES}, 0.3),
        choice("hold-seed", {seed: f"seed {seed}" for seed in range(10)}, 0),
    ]
    choosing = [
        choice("hold-kind", _KINDS, ""),
        html.Div(share, id="hold-by-share", className="row", hidden=True),
        html.Div(text_box("hold-rule", "", "hospital = Budapest"), id="hold-by-rule", hidden=True),
        html.Button("Set aside", id="set-aside", className="button", hidden=True),
        html.Button("Choose the file", id="hold-file", className="button", hidden=True, **second),
    ]
    put_back = html.Button("Remove the hold-out", className="link")
    chosen = [
        html.P(id="held"),
        dcc.ConfirmDialogProvider(put_back, id="put-back", message=_WARNING),
    ]
    parts = [
        html.Div(choosing, id="hold-choosing", className="stack", hidden=True),
        html.Div(chosen, id="hold-chosen", className="stack", hidden=True),
        html.P(id="hold-problem", className="mistake", role="alert"),
    ]
    return field("Hold-out", html.Div(parts, className="stack"), html.Span(id="hold-help"))


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        [Output(name, "hidden") for name in ("hold-by-share", "hold-by-rule", "hold-file")],
        Output("set-aside", "hidden"),
        Input("hold-kind", "value"),
    )
    def show_controls(kind: str) -> list[bool]:
        return [kind != each for each in ("share", "rule", "file")] + [kind in ("", "file")]

    @app.callback(
        output=[
            [Output("hold-choosing", "hidden"), Output("hold-chosen", "hidden")],
            [Output("held", "children"), Output("hold-help", "children")],
        ],
        inputs={"held": the_study("evidence"), "kind": Input("hold-kind", "value")},
    )
    def describe(held: Json, kind: str) -> tuple[list[bool], list[str]]:
        study = study_from(held)
        if study.hold_out:
            sealed = "Nothing touches it until you open it on Evidence."
            return [True, False], [
                f"Set aside: {study.hold_out}.",
                "" if study.openings else sealed,
            ]
        advice = "Unseen patients to test groups on."
        if kind in ("share", "rule") and study.is_explored:
            advice = "These rows have been explored already, and the report will say so."
        return [False, True], ["", advice]

    @app.callback(
        output=Output("hold-problem", "children"),
        inputs={
            "held": the_study(),
            "clicks": [Input("set-aside", "n_clicks"), Input("put-back", "submit_n_clicks")],
            "form": {n: State(f"hold-{n}", "value") for n in ("kind", "share", "seed", "rule")},
        },
        prevent_initial_call=True,
    )
    def change(held: Json, clicks: list[int | None], form: Json) -> object:
        study = study_from(held)
        if not any(clicks):
            return ""
        try:
            removed = ctx.triggered_id == "put-back"
            save(study, replace(study, hold_out=None) if removed else _set(workspace, study, form))
        except SdvizError as error:
            return mistake(error)
        return ""


def _set(workspace: Workspace, study: Study, form: Json) -> Study:
    opened = workspace.opened(study)
    bag = bag_column(opened.schema, study.question)
    if form["kind"] == "share":
        split = Split(form["share"], form["seed"], bag=bag)
    else:
        split = Split(rule=(form["rule"] or "").strip(), bag=bag)
    opened.require_fit(split, study.question)
    return study.setting_aside(split)
