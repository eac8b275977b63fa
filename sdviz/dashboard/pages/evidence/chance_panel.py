"""The test against chance. Its job belongs to the frame, since every page shows its verdicts."""

import math

from dash import Dash, Input, Output, ctx, html
from dash.development.base_component import Component

from sdviz.core import formats
from sdviz.dashboard.kit.following import follow, job_inputs, job_outputs
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card
from sdviz.dashboard.service.jobs import Tasks
from sdviz.dashboard.service.workspace import NotReady, Workspace
from sdviz.evidence.permutation import SHUFFLES, Chance


def layout() -> Component:
    button = html.Button(id="shuffle", className="button")
    body = html.Div(html.P(id="chance-text", role="status"), className="body")
    return card("Test against chance", body, tools=[button])


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=job_outputs("chance"),
        inputs=job_inputs("chance", "question", "settings", "evidence")
        | {"_": Input("table-status", "data")},
    )
    def follow_shuffles(held: Json, watch: Json, _: object) -> list[object]:
        study = study_from(held)

        def tasks() -> Tasks[Chance]:
            try:
                return workspace.view(study).chance_tasks() if study.confirmed else {}
            except NotReady:
                return {}

        return follow(workspace.work.shuffles, watch, tasks, patience=0)

    @app.callback(
        output=[Output("chance-text", "children"), Output("shuffle", "children")],
        inputs={
            "held": the_study("evidence"),
            "status": Input("chance-status", "data"),
            "clicks": Input("shuffle", "n_clicks"),
        },
    )
    def describe(held: Json, status: Json | None, clicks: int | None) -> tuple[str, str]:
        study = study_from(held)
        if clicks and "shuffle.n_clicks" in ctx.triggered_prop_ids:
            save(study, study := study.planning(shuffles=0 if study.plan.shuffles else SHUFFLES))
        if not study.plan.shuffles:
            return (
                "Shuffles the outcome and searches every attribute again each time, to see how "
                "good a group chance alone gives. It can confirm groups that the cautious "
                "adjusted p cannot.",
                f"Shuffle {SHUFFLES:,} times",
            )
        view = workspace.view(study)
        if view.chance is None:
            stopped = status and status["state"] == "cancelled" and "Cancelled."
            return (status and status["problem"]) or stopped or "Shuffling…", "Turn off"
        if view.chance.why_not:
            return view.chance.why_not, "Dismiss"
        each = [
            f"{group.pick.name} {formats.p_value(math.log(p))}"
            if (p := group.subgroup.p_permutation)
            else f"{group.pick.name} none (see the notes)"
            for group in view.picked
        ]
        return (
            f"Permutation p from {view.chance.shuffles:,} shuffles: "
            f"{'; '.join(each) or 'no picks'}. "
            "It now decides the verdict on every page, and the TP/FP plot on Explore shades what "
            "chance alone reaches."
        ), "Turn off"
