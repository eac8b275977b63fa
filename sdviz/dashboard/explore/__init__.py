"""The Explore page: the question and settings at the side, the list, and the two plots."""

from dash import Dash, html
from dash.development.base_component import Component

from sdviz.dashboard import state
from sdviz.dashboard.explore import (
    distribution_panel,
    group_list,
    hull_panel,
    picking,
    question_panel,
    searching,
    settings_panel,
)
from sdviz.dashboard.workspace import Workspace

_PARTS = (
    question_panel,
    settings_panel,
    searching,
    picking,
    group_list,
    distribution_panel,
    hull_panel,
)


def layout(workspace: Workspace, table: str) -> Component:
    dataset, classes = workspace.dataset(table), workspace.classes(table)
    controls = [
        *question_panel.layout(dataset, classes),
        *settings_panel.layout(),
        html.P(dataset.credit, className="credit"),
    ]
    plots = [distribution_panel.layout(dataset, classes), hull_panel.layout(dataset)]
    views = [group_list.layout(), html.Div(plots, id="plots")]
    return html.Div([*state.stores(table), html.Aside(controls), html.Main(views)], id="explore")


def register(app: Dash, workspace: Workspace) -> None:
    for part in _PARTS:
        part.register(app, workspace)
