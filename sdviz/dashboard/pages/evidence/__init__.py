"""The Evidence page: the picked groups' figures, and three ways of putting them to the test."""

from dash import html
from dash.development.base_component import Component

from sdviz.dashboard.pages.evidence import (
    chance_panel,
    crossval_panel,
    figures_panel,
    hold_out_panel,
    plan_panel,
)
from sdviz.dashboard.panels import hold_out_controls
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study


def layout(workspace: Workspace, study: Study) -> Component:
    controls = [*plan_panel.layout(workspace.view(study)), hold_out_controls.layout()]
    tests = [chance_panel.layout(), hold_out_panel.layout(), crossval_panel.layout(study)]
    views = [*figures_panel.layout(), html.Div(tests, id="tests")]
    return html.Div([html.Aside(controls), html.Main(views, id="evidence-views")], className="page")
