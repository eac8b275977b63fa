"""Loading a score from a file or from the example, and exporting it."""

import base64
from dataclasses import replace

from dash import Dash, Input, Output, ctx, dcc, html
from dash.development.base_component import Component

from sdviz.analysis.scoring.files import example_score, parse_score, score_csv
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import field
from sdviz.dashboard.service.workspace import EXAMPLE, Workspace
from sdviz.dashboard.web.downloads import download
from sdviz.errors import SdvizError
from sdviz.study import Study

_MOST_BYTES = 200_000


def layout(study: Study) -> Component:
    invitation = [
        html.B("Load a score"),
        html.Span("from a CSV file", className="help"),
    ]
    example = html.Button(
        "Load the made-up example",
        id="score-example",
        className="link",
        hidden=study.file.id != EXAMPLE,
    )
    parts = [
        dcc.Upload(
            html.Button(invitation, className="drop"),
            id="score-file",
            max_size=20_000_000,
            className="stack",
        ),
        example,
        html.Button("Export as CSV", id="score-export", className="button"),
        html.P(id="load-problem", className="mistake", role="alert"),
    ]
    return field("Score", html.Div(parts, className="stack"), "Or type its rules in on the right.")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[Output("load-problem", "children"), Output("score-file", "contents")],
        inputs={
            "held": the_study(),
            "contents": Input("score-file", "contents"),
            "_": [Input("score-example", "n_clicks"), Input("score-export", "n_clicks")],
        },
        prevent_initial_call=True,
    )
    def load_or_export(held: Json, contents: str | None, _: object) -> tuple[str, None]:
        view = workspace.view(study := study_from(held))
        try:
            if ctx.triggered_id == "score-export":
                download("score.csv", score_csv(study.refinement.score))
                return "", None
            data = base64.b64decode((contents or "").rpartition(",")[2])
            if len(data) > _MOST_BYTES:
                raise SdvizError("This is too large to be a score. Open tables on the Data page.")
            score = (
                example_score()
                if ctx.triggered_id == "score-example"
                else parse_score(data, view.schema)
            )
            view.run(score)
        except SdvizError as error:
            return str(error), None
        save(study, replace(study, refinement=study.refinement.loading(score)))
        return "", None
