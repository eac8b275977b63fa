"""Picking and dropping groups, from the list or from a point in the TP/FP space."""

from dash import Dash, Input, Output, State, ctx

from sdviz.dashboard.service.workspace import Workspace
from sdviz.dashboard.state import Json, only_changed, save, study_from, the_study
from sdviz.errors import SdvizError
from sdviz.result import ranked
from sdviz.study.picks import toggled

_PICKED_AT_FIRST = 3
_PLOTS = ("hull", "pareto")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[Output("pick-problem", "children"), [Output(name, "clickData") for name in _PLOTS]],
        inputs={
            "held": the_study(),
            "row": Input("clicked-row", "data"),
            "clicks": [Input(name, "clickData") for name in _PLOTS],
            "problem": State("pick-problem", "children"),
            "by_stage": State("by-stage", "value"),
            "_": Input("search-status", "data"),
        },
    )
    def pick(
        held: Json,
        row: Json | None,
        clicks: list[Json | None],
        by_stage: list[str],
        problem: str | None,
        _: object,
    ) -> tuple[object, ...]:
        """The click is cleared, or a second click on the same point would not count as new."""
        view = workspace.view(study_from(held))
        study, rules = view.study, []
        click, cleared = next(filter(None, clicks), None), [None] * len(clicks)
        if row and "clicked-row.data" in ctx.triggered_prop_ids:
            rules = [row["id"]]
        elif click:
            rules = [rule] if (rule := click["points"][0].get("customdata")) else []
        elif not study.has_picked and (findings := view.findings()):
            rules = [str(group.rule) for group in ranked(findings, study.settings)][
                :_PICKED_AT_FIRST
            ]
        try:
            for rule in rules:
                study = study.with_picks(
                    toggled(study.picks, rule, view.letter(rule, bool(click and by_stage)))
                )
        except SdvizError as error:
            return str(error), cleared
        save(view.study, study)
        return *only_changed([""], [problem]), only_changed(cleared, clicks)
