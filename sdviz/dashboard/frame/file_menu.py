"""The header's buttons: open, save, and the report with its exports."""

import secrets
from functools import partial
from pathlib import PurePath
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from sdviz.dashboard.kit.following import follow, job_inputs, job_outputs
from sdviz.dashboard.kit.state import Json, study_from, tell, the_study
from sdviz.dashboard.kit.widgets import switches
from sdviz.dashboard.service.jobs import Tasks
from sdviz.dashboard.service.workspace import NotReady, Workspace
from sdviz.dashboard.web.downloads import download
from sdviz.errors import SdvizError
from sdviz.report.materials import Materials
from sdviz.report.products import PRODUCTS
from sdviz.study import Study
from sdviz.study.saving import study_bytes


def layout() -> Component:
    opening: dict[str, Any] = {"data-open": "file"}
    products: list[Component] = [
        html.Div(
            [
                html.Button(product.title, id=f"get-{name}", className="button"),
                html.Span(product.about, className="help"),
            ],
            className="product",
        )
        for name, product in PRODUCTS.items()
    ]
    products.insert(1, switches("with-cases", {"on": "Add typical patients' rows to the report"}))
    report = [html.Summary("Report", className="button"), html.Div(products)]
    return html.Div(
        [
            html.Button("Open", title="A table or a saved study", className="button", **opening),
            html.Button("Save", id="save-study", title="The study, as a file", className="button"),
            html.Details(report, id="report-menu", className="popover menu"),
            dcc.Store(id="ordered"),
        ],
        id="file-menu",
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        inputs={"held": the_study(), "_": Input("save-study", "n_clicks")},
        prevent_initial_call=True,
    )
    def save_study(held: Json, _: object) -> None:
        study = study_from(held)
        download(f"{_stem(study)} study.json", study_bytes(study))

    @app.callback(
        output=Output("ordered", "data"),
        inputs={
            "held": the_study(),
            "_": [Input(f"get-{name}", "n_clicks") for name in PRODUCTS],
            "cases": State("with-cases", "value"),
        },
        prevent_initial_call=True,
    )
    def order(held: Json, _: object, cases: list[str]) -> Json:
        """The study is taken as it is now, so that work can go on while the file is made."""
        name = str(ctx.triggered_id).removeprefix("get-")
        return {"saved": held["saved"], "name": name, "cases": cases, "key": secrets.token_hex(16)}

    @app.callback(
        output=job_outputs("report"),
        inputs=job_inputs("report") | {"ordered": Input("ordered", "data")},
        prevent_initial_call=True,
    )
    def follow_order(held: Json, watch: Json, ordered: Json | None) -> list[object]:
        return follow(workspace.work.reports, watch, partial(_tasks, workspace, ordered))

    @app.callback(
        Input("report-status", "data"), State("ordered", "data"), prevent_initial_call=True
    )
    def hand_over(status: Json, ordered: Json | None) -> None:
        if not ordered or status["state"] in ("running", "waiting"):
            return
        if content := workspace.work.reports.result(ordered["key"]):
            download(f"{_stem(study_from(ordered))} {PRODUCTS[ordered['name']].file}", content)
        if status["problem"]:
            tell(status["problem"])
        set_props("ordered", {"data": None})


def _tasks(workspace: Workspace, ordered: Json | None) -> Tasks[bytes]:
    if ordered is None:
        return {}
    study = study_from(ordered)
    try:
        view = workspace.view(study)
    except NotReady:
        view = None
    if view is None or not study.confirmed:
        raise SdvizError("There is nothing to report yet. Open a table and confirm its outcome.")
    known = Materials(
        view,
        workspace.second_table(study),
        view.hulls(),
        view.cross_validation(),
        bool(ordered["cases"]),
        workspace.work.executor,
    )
    return {ordered["key"]: partial(PRODUCTS[ordered["name"]].make, known)}


def _stem(study: Study) -> str:
    return PurePath(study.file.name).stem
