"""The Subgroup page: edit one group's rule, and see who is in it."""

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import remembered, segments
from sdviz.dashboard.pages.subgroup import (
    cases_panel,
    conditions_table,
    curve_panel,
    factors_panel,
    identity_panel,
    members_panel,
    rule_editor,
    within_panel,
)
from sdviz.dashboard.pages.subgroup import patients as patients
from sdviz.dashboard.panels import distribution_panel
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study

_TABS = {
    "plots": "Cut-offs and distribution",
    "cases": "Factors and cases",
    "members": "Patients",
    "within": "Search within this group",
}


def layout(workspace: Workspace, study: Study) -> Component:
    view = workspace.view(study)
    views = [
        rule_editor.layout(view, conditions_table.layout()),
        html.Div(
            remembered(segments("subgroup-tab", _TABS, "plots")), className="tabs", title="View"
        ),
        html.Div(id="subgroup-views", className="pair"),
    ]
    main = html.Main(views, id="subgroup-main")
    return html.Div([html.Aside(identity_panel.layout()), main], className="page")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=Output("subgroup-views", "children"),
        inputs={"held": the_study(), "tab": Input("subgroup-tab", "value")},
    )
    def show_tab(held: Json, tab: str) -> list[Component]:
        """Only the open tab exists, so an edit redraws nothing that is out of sight."""
        if tab == "plots":
            return [
                curve_panel.layout(),
                distribution_panel.layout(workspace.view(study_from(held))),
            ]
        if tab == "cases":
            return [factors_panel.layout(), cases_panel.layout()]
        return [members_panel.layout() if tab == "members" else within_panel.layout()]
