"""The Explore page: the question and settings at the side, the list, and the two plots."""

from dash import html
from dash.development.base_component import Component

from sdviz.dashboard.pages.explore import (
    attributes_panel,
    fuzzy_panel,
    group_list,
    hull_panel,
    settings_panel,
)
from sdviz.dashboard.pages.explore import picking as picking
from sdviz.dashboard.pages.explore import searching as searching
from sdviz.dashboard.pages.explore import together as together
from sdviz.dashboard.panels import distribution_panel, question_panel
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study


def layout(workspace: Workspace, study: Study) -> Component:
    view = workspace.view(study)
    controls = [
        question_panel.layout(view.opened, study.question),
        attributes_panel.layout(view),
        *settings_panel.layout(view),
        html.P(workspace.credits.get(study.file.id), className="credit"),
    ]
    plots = html.Div([distribution_panel.layout(view), hull_panel.layout(study)], id="plots")
    views = html.Main([group_list.layout(), plots, fuzzy_panel.layout()], id="explore-views")
    return html.Div([html.Aside(controls), views], className="page")
