"""Choosing the attributes to search, one by one or by stage."""

from dash import Dash, Input, Output, ctx, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import field, options, segments
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace


def layout(view: View) -> Component:
    stages = {stage.name: stage.name for stage in view.study.stages}
    controls = [
        html.Div(segments("stage", stages, None), hidden=not stages),
        dcc.Dropdown(id="columns", multi=True, placeholder="None", maxHeight=360),
    ]
    return field("Attributes", html.Div(controls, className="stack"), html.Span(id="columns-help"))


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("columns", "options"),
            Output("columns", "value"),
            Output("stage", "value"),
            Output("columns-help", "children"),
        ],
        inputs={
            "held": the_study("question"),
            "ticked": Input("columns", "value"),
            "stage": Input("stage", "value"),
        },
    )
    def match_stage_and_columns(
        held: Json, ticked: list[str] | None, stage: str | None
    ) -> tuple[object, ...]:
        view = workspace.view(study := study_from(held))
        outcome = view.cohort.outcome_columns
        offered = {
            c: title
            for c, title in view.opened.attributes(study.question).items()
            if c not in outcome
        }
        chosen = study.question.columns
        by_hand = "columns.value" in ctx.triggered_prop_ids and ticked is not None
        if "stage.value" in ctx.triggered_prop_ids and stage:
            chosen = next(s.columns for s in study.stages if s.name == stage)
        elif by_hand:
            # The outcome keeps its tick unseen, to be searched again when the outcome changes.
            unseen = [name for name in outcome if chosen is None or name in chosen]
            chosen = None if set(ticked or ()) == set(offered) else (*(ticked or ()), *unseen)
        save(study, study.asking(columns=chosen))

        searched = [name for name in offered if chosen is None or name in chosen]
        matches = [s for s in study.stages if offered.keys() & set(s.columns) == set(searched)]
        match = next((s for s in matches if s.name == stage), matches[0] if matches else None)
        help_text = f"Rules may use {len(searched):,} of {len(offered):,}."
        if match and match.title:
            help_text = f"Stage {match.name}: {match.title}."
        value = no_update if set(searched) == set(ticked or ()) and ticked is not None else searched
        return options(offered), value, match and match.name, help_text
