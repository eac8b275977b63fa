"""The Data page: open a file, see how it was read, correct that, and confirm the outcome."""

from dash import dcc, html
from dash.development.base_component import Component

from sdviz.dashboard.kit.widgets import field, file_buttons
from sdviz.dashboard.pages.data import (
    column_editor,
    column_list,
    confirming,
    file_panel,
    preview,
    stages,
)
from sdviz.dashboard.panels import hold_out_controls
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study


def stores() -> list[Component]:
    """These outlive the page, which is drawn afresh whenever the file is read again."""
    return [dcc.Store(id="chosen-column"), dcc.Store(id="readable-options")]


def layout(workspace: Workspace, study: Study) -> Component:
    reading = workspace.reading(study)
    formats = "CSV, Excel, SPSS, Stata and more."
    controls = [field("Table", file_buttons(), formats)]
    if (opened := reading.opened) is None:
        controls += [hold_out_controls.layout()] if reading.unfit else []
        # Until it is read, there is no telling which of its first rows are held out.
        written = html.Div() if study.split else preview.as_written(reading.attempt.glimpse)
        views = [file_panel.layout(reading), written]
        return html.Div([html.Aside(controls), html.Main(views, id="unread")], className="page")
    views = [
        file_panel.layout(reading),
        column_list.layout(),
        column_editor.layout(),
        preview.as_read(opened.table),
        stages.layout(opened, study),
    ]
    controls += confirming.layout(opened, study)
    return html.Div([html.Aside(controls), html.Main(views, id="data-views")], className="page")
