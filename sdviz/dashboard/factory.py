"""Building the Dash app: the frame around the page, and the headers that keep data local."""

from urllib.parse import parse_qs

from dash import Dash, Input, Output, dcc, html, set_props
from dash.development.base_component import Component
from flask import Flask, Response

from sdviz.dashboard import explore
from sdviz.dashboard.jobs import explain
from sdviz.dashboard.workspace import EXAMPLE, Workspace
from sdviz.errors import SdvizError
from sdviz.tables.examples import bundled

_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; font-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; script-src 'self' "
)


def create_app() -> tuple[Dash, Workspace]:
    server = Flask("sdviz")
    # Any other Host is a web page that has pointed its own name at this machine.
    server.config["TRUSTED_HOSTS"] = ["localhost", "127.0.0.1"]
    workspace = Workspace(server)
    app = Dash(
        "sdviz",
        server=server,  # type: ignore[arg-type]  # Dash's hint omits the Flask app it takes
        title="sdviz",
        update_title="",
        assets_folder=str(bundled("assets")),
        index_string=(bundled("assets") / "index.html").read_text(encoding="utf-8"),
        suppress_callback_exceptions=True,
        enable_mcp=False,
        on_error=_show_problem,
        hooks={"callback_resolved": "window.sdvizAnswered"},
    )
    app.layout = _frame()

    @app.callback(
        Output("page", "children"), Output("title", "children"), Input("address", "search")
    )
    def open_table(search: str) -> tuple[Component, str]:
        table = parse_qs(search.removeprefix("?")).get("table", [EXAMPLE])[0]
        try:
            return explore.layout(workspace, table), workspace.dataset(table).title
        except SdvizError as error:
            parts = [html.P(str(error)), html.A("Open the heart example", href="/")]
            return html.Div(parts, className="placeholder"), ""

    explore.register(app, workspace)
    policy = _POLICY + " ".join(app.csp_hashes())

    @server.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app, workspace


def _frame() -> Component:
    offline = "sdviz is not answering, so this page is out of date. Start it again and reload."
    return html.Div(
        [
            dcc.Location(id="address"),
            html.Header([html.H1("sdviz"), html.B(id="title"), html.Span(id="census")]),
            html.Div(offline, id="offline", className="problem", role="alert"),
            html.Div(
                [html.Span(id="problem-text"), html.A("Reload the page", href="")],
                id="problem",
                className="problem",
                role="alert",
                hidden=True,
            ),
            html.Div(html.P("Opening…", className="placeholder"), id="page"),
        ],
        id="frame",
    )


def _show_problem(error: Exception) -> None:
    """A view that failed still shows its old numbers, so the page must say that it is stale."""
    set_props("problem-text", {"children": f"{explain(error)} What is shown may be out of date."})
    set_props("problem", {"hidden": False})
