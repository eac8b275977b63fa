"""Asking whether a 0 or a 999 means that nothing was measured."""

from dataclasses import replace

from dash import Dash, Input, html
from dash.development.base_component import Component

from sdviz.applied.opened import Opened
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.service.workspace import Workspace

_MOST_NAMED = 8


def layout(opened: Opened) -> Component:
    found = opened.likely_codes
    named = [
        f"{code.text} in {opened.schema.column(code.column).title} ({code.rows:,} rows)"
        for code in found[:_MOST_NAMED]
    ]
    text = f"Far from their columns' other values: {', '.join(named)}. Do they mean not measured?"
    button = html.Button("Read them as missing", id="codes-missing", className="link")
    return html.Div([text, button], id="codes", className="notice", hidden=not found)


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(inputs={"held": the_study(), "clicks": Input("codes-missing", "n_clicks")})
    def read_as_missing(held: Json, clicks: int | None) -> None:
        if not clicks:
            return
        study = study_from(held)
        missing = dict(study.reading.missing)
        for code in workspace.opened(study).likely_codes[:_MOST_NAMED]:
            missing[code.column] = (*missing.get(code.column, ()), code.text)
        save(study, study.read_with(replace(study.reading, missing=missing)))
