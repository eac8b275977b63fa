"""Building the Dash app."""

from dash import Dash, set_props
from flask import Flask

from sdviz.dashboard import frame
from sdviz.dashboard.kit.following import look_again
from sdviz.dashboard.service.jobs import explain
from sdviz.dashboard.service.workspace import NotReady, Workspace
from sdviz.dashboard.web.access import Gate, visitor
from sdviz.dashboard.web.uploads import accept_uploads
from sdviz.evidence.executors import Executor
from sdviz.tables.examples import bundled


def create_app(
    gate: Gate, most_bytes: int, executor: Executor | None = None
) -> tuple[Dash, Workspace]:
    server = Flask("sdviz")
    gate.guard(server)
    workspace = Workspace(server, visitor, most_bytes, executor)
    accept_uploads(server, workspace)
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
    app.layout = frame.layout  # a function, so that each tab gets an id of its own
    frame.register(app, workspace)
    gate.restrict(server, list(app.csp_hashes()))
    return app, workspace


def _show_problem(error: Exception) -> None:
    """A view that failed still shows its old numbers, so the page must say that it is stale."""
    if isinstance(error, NotReady):
        look_again("table")
        return
    set_props("problem-text", {"children": f"{explain(error)} What is shown may be out of date."})
    set_props("problem", {"hidden": False})
