"""Redrawing all the quick views in one request.

Every callback costs the browser some milliseconds, whatever it does, and one pick changes half a
dozen views. So these views share a callback, which runs those whose inputs have changed.
"""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dash import Dash, Input, Output, State, dcc, no_update
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.dashboard.state import Json, part_of, study_from

# An answer holds the changes from what was drawn when it was asked for. If more has been drawn
# since, it is asked for again. The page itself may have changed too.
_APPLY = """answer => {
  const { getLayout } = window.dash_component_api, { set_props } = window.dash_clientside;
  if (!answer) return;
  if (answer.after !== getLayout("drawn").props.data.number)
    return set_props("redraw-again", { data: Date.now() });
  set_props("drawn", { data: { number: answer.after + 1, hashes: answer.hashes } });
  for (const [id, props] of Object.entries(answer.changes)) if (getLayout(id)) set_props(id, props);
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

    def register(self, app: Dash) -> None:
        app.server.extensions.setdefault(__name__, []).append(self)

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


def register(app: Dash, workspace: Workspace) -> None:
    """After all the panels."""
    drawings: list[Drawing] = app.server.extensions[__name__]
    watched = sorted({name for drawing in drawings for name in drawing.watched})
    app.clientside_callback(_APPLY, Input("changes", "data"))  # type: ignore[no-untyped-call]

    @app.callback(
        output=Output("changes", "data"),
        inputs={
            "saved": Input("study", "data"),
            "values": [Input(*name.partition(".")[::2], allow_optional=True) for name in watched],
            "before": State("drawn", "data"),
            "_": Input("redraw-again", "data"),
        },
    )
    def redraw(saved: Json | None, values: list[Any], before: Json, _: object) -> Json:
        """Dash may drop an answer, so this goes by what the page shows, not by what woke it."""
        given, drawn = dict(zip(watched, values, strict=True)), before["hashes"]
        view: View | None = None
        changes: dict[str, Json] = {}
        for drawing in drawings:
            if saved is None or not (anchor := given[f"{drawing.name}-anchor.data"]):
                continue
            parts = [part_of(saved, part) for part in drawing.parts if part != "verdicts"]
            if not _is_new(drawn, drawing.name, parts, [given[name] for name in drawing.watched]):
                continue
            view = view or workspace.view(study_from({"saved": saved}))
            results = drawing.draw(view, *(given[name] for name in drawing.inputs))
            for output, value in zip(drawing.outputs, results, strict=True):
                if output in given:
                    differs = value != given[output]  # the user can change this one
                else:
                    differs = _is_new(drawn, output, anchor, value)
                if differs and value is not no_update:
                    name, prop = output.split(".")
                    changes.setdefault(name, {})[prop] = value
        if view is None:
            raise PreventUpdate
        return {"after": before["number"], "hashes": drawn, "changes": changes}


def _is_new(drawn: Json, name: str, *values: object) -> bool:
    """Whether the values differ from those on record under this name, which they then replace."""
    before, drawn[name] = drawn.get(name), hashlib.sha256(repr(values).encode()).hexdigest()[:16]
    return bool(before != drawn[name])
