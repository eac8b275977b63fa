"""Defining the stages in which attributes become known."""

from collections.abc import Sequence
from dataclasses import replace

from dash import ALL, Dash, Input, Output, ctx, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.applied.opened import Opened
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, options, text_box
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study
from sdviz.tables.examples import Stage, cumulative_stages

_MOST_STAGES = 6


def layout(opened: Opened, study: Study) -> Component:
    add = html.Button("Add a stage", id="stage-add", className="button")
    rows = html.Div(_rows(opened, study, study.stages), id="stage-rows", className="body")
    return card("Stages", rows, tools=[add], id="stages")


def _rows(opened: Opened, study: Study, stages: Sequence[Stage]) -> list[Component]:
    attributes, rows = opened.attributes(replace(study.question, ignore=())), []
    earlier: tuple[str, ...] = ()
    for number, stage in enumerate(stages):
        adds = [name for name in stage.columns if name not in earlier and name in attributes]
        parts = [
            html.Legend(stage.name),
            text_box({"stage-title": number}, stage.title, "name"),
            dcc.Dropdown(
                options(attributes),
                adds,
                id={"stage-adds": number},
                multi=True,
                placeholder="attributes",
            ),
            html.Button(
                "×",
                id={"stage-remove": number},
                className="icon",
                title=f"Remove stage {stage.name}",
            ),
        ]
        rows.append(html.Fieldset(parts, className="stage"))
        earlier = stage.columns
    hint = "Each stage adds attributes to the one before, as history, laboratory and ECG do."
    return [*rows, html.P(hint, className="help")]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=Output("stage-rows", "children"),
        inputs={
            "held": the_study(),
            "titles": Input({"stage-title": ALL}, "value"),
            "adds": Input({"stage-adds": ALL}, "value"),
            "removals": Input({"stage-remove": ALL}, "n_clicks"),
            "_": Input("stage-add", "n_clicks"),
        },
        prevent_initial_call=True,
    )
    def define(
        held: Json, titles: list[str], adds: list[list[str]], removals: list[int | None], _: object
    ) -> object:
        study = study_from(held)
        steps = [
            (t or "", a or [])
            for t, a, gone in zip(titles, adds, removals, strict=True)
            if not gone
        ]
        if ctx.triggered_id == "stage-add" and len(steps) < _MOST_STAGES:
            steps.append(("", []))
        stages = cumulative_stages(steps)
        save(study, study.with_stages(stages))
        return (
            no_update
            if len(steps) == len(titles)
            else _rows(workspace.opened(study), study, stages)
        )
