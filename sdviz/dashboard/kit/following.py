"""Starting, watching and cancelling a job from the page."""

import math
from collections.abc import Callable
from typing import Any

from dash import Input, Output, State, dcc, html, no_update, set_props
from dash.development.base_component import Component

from sdviz.dashboard.kit.state import Json, the_study
from sdviz.dashboard.service.jobs import Jobs, Status, Tasks
from sdviz.errors import SdvizError

# A job that ends within this many seconds shows its result with no progress bar first.
_PATIENCE = 0.3


def progress_bar(job: str) -> Component:
    """The store `<job>-status` wakes the views when the job's state changes, not as it advances."""
    return html.Div(
        [
            dcc.Store(id=f"{job}-status"),
            dcc.Interval(id=f"{job}-poll", interval=200, max_intervals=0),
            html.Span(id=f"{job}-step"),
            html.Progress(id=f"{job}-fraction", max="1"),
            html.Button("Cancel", id=f"{job}-cancel", className="cancel"),
            html.Button("Start again", id=f"{job}-again", className="again"),
        ],
        id=f"{job}-progress",
        className="progress",
        role="status",
    )


def job_inputs(job: str, *waking: str) -> Json:
    """The callback arguments `held` and `watch`."""
    causes = {"poll": "n_intervals", "cancel": "n_clicks", "again": "n_clicks"}
    watch = {name: Input(f"{job}-{name}", prop) for name, prop in causes.items()}
    watch_states = {"tab": State("tab", "data"), "before": State(f"{job}-status", "data")}
    return {"held": the_study(*waking), "watch": watch | watch_states}


def job_outputs(job: str) -> list[Output]:
    return [
        Output(f"{job}-status", "data"),
        Output(f"{job}-poll", "max_intervals"),
        Output(f"{job}-progress", "className"),
        Output(f"{job}-step", "children"),
        Output(f"{job}-fraction", "value"),
    ]


def follow(
    jobs: Jobs[Any], watch: Json, wanted: Callable[[], Tasks[Any]], patience: float = _PATIENCE
) -> list[object]:
    """The values for `job_outputs`. With no task wanted, the job is waiting.

    Dash drops an answer when a newer request is out. So clicks are counted against those that the
    last answer saw, and the next poll is allowed only by the answer to this one.
    """
    tab, before = watch["tab"], watch["before"] or {}
    try:
        tasks = wanted()
    except SdvizError as error:
        jobs.want(tab, {})
        return _shown(Status("failed", str(error)), [], watch)
    keys = list(tasks)
    same = before.get("keys") == keys
    cancel, again = (watch[name] != before.get(name) for name in ("cancel", "again"))
    if not tasks or cancel or (same and before["state"] == "cancelled" and not again):
        jobs.want(tab, {})
        return _shown(
            Status("cancelled", "Cancelled.") if tasks else Status("waiting"), keys, watch
        )
    return _shown(jobs.want(tab, tasks, 0 if same else patience), keys, watch)


def look_again(job: str) -> None:
    """Have the page ask after a job once more: its result has been dropped to make room."""
    set_props(f"{job}-poll", {"n_intervals": 0, "max_intervals": 1})


def _shown(status: Status, keys: list[str], watch: Json) -> list[object]:
    problem = status.text if status.state == "failed" else ""
    now = {"state": status.state, "keys": keys, "problem": problem, "smaller": status.smaller}
    now |= {name: watch[name] for name in ("cancel", "again")}
    changed = now != watch["before"]
    # A poll that was under way at the click may have started the job again, so cancel twice.
    polls = status.state == "running" or (status.state == "cancelled" and changed)
    return [
        now if changed else no_update,
        (watch["poll"] or 0) + 1 if polls else 0,
        f"progress {status.state}",
        status.text,
        None if math.isnan(status.fraction) else f"{status.fraction:.2f}",
    ]
