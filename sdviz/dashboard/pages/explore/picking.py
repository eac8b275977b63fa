"""Picking and dropping groups, from the list or from a point in the TP/FP space."""

from dash import Dash, Input, Output, State, ctx

from sdviz.dashboard.kit.redrawing import redraw_now, the_page
from sdviz.dashboard.kit.state import Json, only_changed, save, study_from, the_study
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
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
            "page": the_page(app),
            "_": Input("search-status", "data"),
        },
    )
    def pick(
        held: Json,
        row: Json | None,
        clicks: list[Json | None],
        by_stage: list[str],
        problem: str | None,
        page: Json,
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
                letter = view.letter(rule, bool(click and by_stage))
                origin = _origin(view, click, bool(by_stage))
                study = study.with_picks(
                    toggled(study.picks, rule, letter, origin, study.settings.depth)
                )
        except SdvizError as error:
            return str(error), cleared
        if rules:
            save(view.study, study)
            redraw_now(workspace, study, page)
        return *only_changed([""], [problem]), only_changed(cleared, clicks)


def _origin(view: View, click: Json | None, by_stage: bool) -> str:
    """A point on a hull comes from the hulls' own search, and not from the list's."""
    if click is None:
        return view.origin()
    rule, findings = click["points"][0]["customdata"], view.findings()
    pool = [str(findings.rule(i)) for i in range(len(findings.rules))] if findings else []
    if rule in pool and not by_stage:
        return view.origin()
    hulls = view.hulls()
    limits = f" ({hulls.basis.removeprefix('Hulls: ').rstrip('.')})" if hulls else ""
    return f"a TP/FP convex hull{limits}"
