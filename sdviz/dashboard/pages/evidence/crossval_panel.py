"""Cross-validating the search as it is set on Explore."""

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from sdviz.dashboard.kit.following import follow, job_inputs, job_outputs, progress_bar
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, choice, table
from sdviz.dashboard.service.workspace import Workspace
from sdviz.report.crossval import MEANING, mean_rows, remarks
from sdviz.study import Study

_FOLDS = {0: "not run", 3: "3 folds", 5: "5 folds", 10: "10 folds"}


def layout(study: Study) -> Component:
    folds = study.plan.folds
    chooser = choice("folds", {folds: f"{folds} folds"} | _FOLDS, folds)
    tools = [html.Span(className="grow"), html.Div(chooser, className="narrow")]
    body = html.Div(
        [html.Div(id="crossval", className="stack"), progress_bar("folds")], className="body"
    )
    return card(html.Label("Cross-validation", htmlFor="folds"), body, tools=tools)


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        inputs={"held": the_study(), "folds": Input("folds", "value")}, prevent_initial_call=True
    )
    def ask(held: Json, folds: int) -> None:
        save(study := study_from(held), study.planning(folds=folds))

    @app.callback(output=job_outputs("folds"), inputs=job_inputs("folds", "evidence"))
    def follow_folds(held: Json, watch: Json) -> list[object]:
        return follow(workspace.work.folds, watch, workspace.view(study_from(held)).crossval_tasks)

    @app.callback(
        output=Output("crossval", "children"),
        inputs={"held": the_study(), "status": Input("folds-status", "data")},
    )
    def describe(held: Json, status: Json | None) -> list[Component]:
        view = workspace.view(study_from(held))
        if (result := view.cross_validation()) is None:
            return [html.P((status and status["problem"]) or MEANING)]
        header, *rows = mean_rows(result, view.census)
        return [table(header, rows), html.P(remarks(result), className="help")]
