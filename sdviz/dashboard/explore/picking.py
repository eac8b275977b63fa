"""Picking and dropping groups, from the list or from a point in the TP/FP space."""

from dash import Dash, Input, Output, State, ctx, no_update

from sdviz.dashboard.state import Json, has_picked, study_from, study_parts, with_picks
from sdviz.dashboard.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.result import ranked

_PICKED_AT_FIRST = 3


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("picks", "data"),
            Output("pick-problem", "children"),
            Output("hull", "clickData"),
        ],
        inputs={
            "parts": study_parts(),
            "row": Input("clicked-row", "data"),
            "click": Input("hull", "clickData"),
            "by_stage": State("by-stage", "value"),
            "_": Input("search-status", "data"),
        },
    )
    def pick(
        parts: Json, row: Json | None, click: Json | None, by_stage: list[str], _: object
    ) -> tuple[object, ...]:
        """The click is cleared, or a second click on the same point would not count as new."""
        study = study_from(parts)
        if row and "clicked-row.data" in ctx.triggered_prop_ids:
            rules = [row["rule"]]
        elif click:
            point = click["points"][0].get("customdata")
            rules = [point] if point else []
        elif not has_picked(parts) and (findings := workspace.findings(study)):
            rules = [str(group.rule) for group in ranked(findings, study.settings)][
                :_PICKED_AT_FIRST
            ]
        else:
            rules = []
        if not rules:
            return no_update, "", None
        try:
            for rule in rules:
                study = study.toggled(rule, workspace.letter(study, rule, bool(click and by_stage)))
        except SdvizError as error:
            return no_update, str(error), None
        return with_picks(parts, study), "", None
