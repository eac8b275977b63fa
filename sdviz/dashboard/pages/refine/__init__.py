"""The Refine page: run a points score, explore its errors, and mend it."""

from dash import html
from dash.development.base_component import Component

from sdviz.dashboard.pages.refine import errors_panel, groups_panel, rules_panel, score_files
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study


def layout(workspace: Workspace, study: Study) -> Component:
    controls = [score_files.layout(study), *errors_panel.controls(study)]
    views = [rules_panel.layout(), errors_panel.layout(), groups_panel.layout()]
    return html.Div([html.Aside(controls), html.Main(views, id="refine-views")], className="page")
