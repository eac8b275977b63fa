"""The study as the browser holds it, and how callbacks read and change it."""

import json
import secrets
from collections.abc import Iterable
from functools import reduce
from typing import Any

from dash import Dash, Input, Output, Patch, State, dcc, no_update, set_props
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from sdviz.study import Study

Json = dict[str, Any]

# A view wakes only for the parts that it shows. Each part is some of the study's fields.
_PARTS = {
    "table": ["file", "reading", "hold_out.split"],
    "question": ["question", "confirmed", "stages", "refinement", "exploring"],
    "ignored": ["question.ignore"],
    "settings": ["settings"],
    "picks": ["picks_by_outcome", "focus"],
    "focus": ["focus"],
    "evidence": ["plan", "hold_out", "openings"],
}
_WAKE = f"""(study, ...before) => {json.dumps(list(_PARTS.values()))}.map((fields, i) => {{
  const now = JSON.stringify(fields.map(f => f.split(".").reduce((a, b) => a?.[b], study)));
  return !study || now === before[i] ? window.dash_clientside.no_update : now;
}})"""


def stores() -> list[Component]:
    """The study outlives a reload, and ends with the tab."""
    return [
        dcc.Store(id="study", storage_type="session"),
        dcc.Store(id="tab", data=secrets.token_urlsafe(12)),
        *(dcc.Store(id=f"{part}-part") for part in _PARTS),
    ]


def register(app: Dash) -> None:
    app.clientside_callback(  # type: ignore[no-untyped-call]
        _WAKE,
        [Output(f"{part}-part", "data") for part in _PARTS],
        Input("study", "data"),
        [State(f"{part}-part", "data") for part in _PARTS],
    )


def part_of(saved: Json, part: str) -> list[object]:
    """What the browser compares, to tell whether a part has changed."""
    paths = (field.split(".") for field in _PARTS[part])
    return [reduce(lambda value, key: value and value[key], path, saved) for path in paths]


def the_study(*waking: str) -> Json:
    """One callback argument for `study_from`. A change in a `waking` part runs the callback.

    "verdicts" wakes it when the test against chance ends, or is no longer wanted.
    """
    stores = ["chance-status" if part == "verdicts" else f"{part}-part" for part in waking]
    return {"saved": State("study", "data"), "_": [Input(store, "data") for store in stores]}


def study_from(held: Json) -> Study:
    if held["saved"] is None:
        raise PreventUpdate
    return Study.from_dict(held["saved"])


def save(before: Study, after: Study) -> None:
    """Send only what differs, so that two changes under way do not undo each other."""
    old, new, patch = before.to_dict(), after.to_dict(), Patch()
    if old != new:
        _record(patch, old, new)
        set_props("study", {"data": patch})


def _record(patch: Any, old: Any, new: Any) -> None:
    for key, value in new.items() if isinstance(new, dict) else enumerate(new):
        if isinstance(old, dict) and key not in old:
            patch[key] = value
        elif value != old[key] and _same_shape(old[key], value):
            _record(patch[key], old[key], value)
        elif value != old[key]:
            patch[key] = value


def _same_shape(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() <= new.keys()
    lists = isinstance(old, list) and isinstance(new, list) and len(old) == len(new)
    return lists and all(isinstance(item, dict) for item in new)


def go_to(page: str) -> None:
    set_props("address", {"hash": f"#{page}"})


def tell(message: str, undo: bool = False) -> None:
    """Show a line under the header. `undo` offers the work that has just been replaced."""
    set_props("news", {"children": message})
    set_props("undo-replace", {"hidden": not undo})


def only_changed(values: Iterable[object], shown: Iterable[object]) -> list[object]:
    """Outputs without those that the page shows already. Each one sent costs it a redraw."""
    return [no_update if new == old else new for new, old in zip(values, shown, strict=True)]


def as_states(outputs: Iterable[Output]) -> list[State]:
    return [State(output.component_id, output.component_property) for output in outputs]
