"""Redrawing all the quick views in one request.

Every callback costs the browser some milliseconds, whatever it does, and one pick changes half a
dozen views. So these views share a callback, which runs those whose inputs have changed.
"""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from dash import Dash, Input, Output, Patch, State, dcc, no_update, set_props
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate
from flask import current_app

from sdviz.dashboard.kit.state import Json, part_of, study_from
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study

# An answer holds the changes from what was drawn when it was asked for. If more has been drawn
# since, it is asked for again. The page itself may have changed too.
_APPLY = """answer => {
  const { getLayout } = window.dash_component_api, { set_props } = window.dash_clientside;
  if (!answer) return;
  if (answer.after !== getLayout("drawn").props.data.number)
    return set_props("redraw-again", { data: Date.now() });
  set_props("drawn", { data: { number: answer.after + 1, hashes: answer.hashes } });
  const present = id => { try { return getLayout(id); } catch { return false; } };
  for (const [id, props] of Object.entries(answer.changes)) if (present(id)) set_props(id, props);
}"""


class Drawing(NamedTuple):
    """`draw(view, *inputs)` gives a value for each output. Both are written as "id.property".

    It runs when an input or one of the study's `parts` changes, and must change nothing itself.
    """

    name: str
    draw: Callable[..., Sequence[object]]
    outputs: Sequence[str]
    parts: Sequence[str]
    inputs: Sequence[str] = ()

    def anchor(self) -> Component:
        """Goes in the panel's layout, to say that it is on the page and has not been drawn."""
        return dcc.Store(id=f"{self.name}-anchor", data=secrets.token_hex(4))

    @property
    def watched(self) -> list[str]:
        verdicts = ["chance-status.data"] * ("verdicts" in self.parts)
        return [*self.inputs, f"{self.name}-anchor.data", *verdicts]


def stores() -> list[Component]:
    return [
        dcc.Store(id="drawn", data={"number": 0, "hashes": {}}),
        dcc.Store(id="changes"),
        dcc.Store(id="redraw-again"),
    ]


def register(app: Dash, workspace: Workspace, drawings: Sequence[Drawing]) -> None:
    app.server.extensions[__name__] = drawings
    app.clientside_callback(_APPLY, Input("changes", "data"))  # type: ignore[no-untyped-call]

    @app.callback(
        output=Output("changes", "data"),
        inputs={
            "saved": Input("study", "data"),
            "page": the_page(app, Input),
            "_": Input("redraw-again", "data"),
        },
    )
    def redraw(saved: Json | None, page: Json, _: object) -> Json:
        hashes, changes = _changes(workspace, study_from({"saved": saved}), page)
        if not hashes:
            raise PreventUpdate
        drawn = page["drawn"]
        return {"after": drawn["number"], "hashes": drawn["hashes"] | hashes, "changes": changes}


def the_page(app: Dash, kind: type[Input] | type[State] = State) -> Json:
    """One callback argument for `redraw_now`."""
    watched = {name for drawing in app.server.extensions[__name__] for name in drawing.watched}
    pairs = {name: name.split(".") for name in sorted(watched)}
    given = {name: kind(id, prop, allow_optional=True) for name, (id, prop) in pairs.items()}
    return {"given": given, "drawn": State("drawn", "data")}


def redraw_now(workspace: Workspace, study: Study, page: Json) -> None:
    """For a callback that has changed the study: its own answer redraws, which saves a request."""
    hashes, changes = _changes(workspace, study, page)
    drawn = Patch()
    drawn["number"] += 1
    drawn["hashes"].update(hashes)
    for name, props in (changes | {"drawn": {"data": drawn}}).items():
        set_props(name, props)


def _changes(workspace: Workspace, study: Study, page: Json) -> tuple[Json, dict[str, Json]]:
    """Dash may drop an answer, so this goes by what the page shows, and not by what woke it."""
    given, saved, hashes = page["given"], study.to_dict(), {}
    view = cache(lambda: workspace.view(study))

    def is_new(name: str, *values: object) -> bool:
        now = hashlib.sha256(repr(values).encode()).hexdigest()[:16]
        if now != page["drawn"]["hashes"].get(name):
            hashes[name] = now
        return name in hashes

    changes: dict[str, Json] = {}
    for drawing in current_app.extensions[__name__]:
        if not (anchor := given.get(f"{drawing.name}-anchor.data")):
            continue
        parts = [part_of(saved, part) for part in drawing.parts if part != "verdicts"]
        if not is_new(drawing.name, parts, [given[name] for name in drawing.watched]):
            continue
        results = drawing.draw(view(), *(given[name] for name in drawing.inputs))
        for output, value in zip(drawing.outputs, results, strict=True):
            # The user can change an output that is also an input.
            if value is not no_update and (
                value != given[output] if output in given else is_new(output, anchor, value)
            ):
                name, prop = output.split(".")
                changes.setdefault(name, {})[prop] = value
    return hashes, changes
