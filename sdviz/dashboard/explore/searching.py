"""Starting, watching and cancelling the page's two jobs: the search, and after it the hulls."""

from collections.abc import Callable, Mapping
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.dashboard.jobs import Jobs, Status
from sdviz.dashboard.state import Json, study_from, study_parts
from sdviz.dashboard.workspace import Workspace
from sdviz.errors import SdvizError

# A search that ends within this many seconds shows its result with no progress bar first.
_PATIENCE = 0.3


def progress_bar(job: str) -> Component:
    """The store `<job>-status` wakes the views when the job's state changes, not as it advances."""
    return html.Div(
        [
            dcc.Store(id=f"{job}-status"),
            dcc.Interval(id=f"{job}-poll", interval=250, disabled=True),
            html.Span(id=f"{job}-step"),
            html.Progress(id=f"{job}-fraction", max="1"),
            html.Button("Cancel", id=f"{job}-cancel", className="cancel"),
            html.Button("Search again", id=f"{job}-again", className="again"),
        ],
        id=f"{job}-progress",
        className="progress",
        role="status",
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(output=_outputs("search"), inputs=_inputs("search"))
    def follow_search(parts: Json, tab: str, before: Json | None, _: object) -> list[object]:
        return _follow(
            workspace.searches, tab, before, lambda: workspace.search_tasks(study_from(parts))
        )

    @app.callback(
        output=_outputs("hull"),
        inputs=_inputs("hull")
        | {"search": Input("search-status", "data"), "view": Input("by-stage", "value")},
    )
    def follow_hulls(
        parts: Json, tab: str, before: Json | None, _: object, search: Json | None, view: list[str]
    ) -> list[object]:
        if not search or search["state"] != "done":
            workspace.sweeps.want(tab, {})
            return _shown(Status("waiting"), [], before)
        return _follow(
            workspace.sweeps,
            tab,
            before,
            lambda: workspace.hull_tasks(study_from(parts), bool(view)),
        )


def _inputs(job: str) -> Json:
    return {
        "parts": study_parts("question", "settings"),
        "tab": State("tab", "data"),
        "before": State(f"{job}-status", "data"),
        "_": [
            Input(f"{job}-poll", "n_intervals"),
            Input(f"{job}-cancel", "n_clicks"),
            Input(f"{job}-again", "n_clicks"),
        ],
    }


def _outputs(job: str) -> list[Output]:
    return [
        Output(f"{job}-status", "data"),
        Output(f"{job}-poll", "disabled"),
        Output(f"{job}-progress", "className"),
        Output(f"{job}-step", "children"),
        Output(f"{job}-fraction", "value"),
    ]


def _follow(
    jobs: Jobs[Any], tab: str, before: Json | None, wanted: Callable[[], Mapping[str, Any]]
) -> list[object]:
    causes = {name.rpartition("-")[2] for name in ctx.triggered_prop_ids.values()}
    try:
        tasks = wanted()
    except SdvizError as error:
        jobs.want(tab, {})
        return _shown(Status("failed", str(error)), [], before)
    keys = list(tasks)
    same = before is not None and before["keys"] == keys
    stays_cancelled = same and before and before["state"] == "cancelled" and "again" not in causes
    if "cancel" in causes or stays_cancelled:
        jobs.want(tab, {})
        return _shown(Status("cancelled", "Cancelled."), keys, before)
    return _shown(jobs.want(tab, tasks, 0 if same else _PATIENCE), keys, before)


def _shown(status: Status, keys: list[str], before: Json | None) -> list[object]:
    running = status.state == "running"
    now = {"state": status.state, "keys": keys, "problem": status.text * (status.state == "failed")}
    return [
        no_update if now == before else now,
        not running,
        f"progress {status.state}",
        status.text,
        f"{status.fraction:.2f}",
    ]
