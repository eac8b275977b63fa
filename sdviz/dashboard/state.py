"""The study as the browser holds it: in three stores, so that a view wakes only for its part."""

import json
import secrets
from dataclasses import asdict
from typing import Any

from dash import Input, State, dcc
from dash.development.base_component import Component

from sdviz.study import Study

Json = dict[str, Any]

_PARTS = ("question", "settings", "picks")


def stores(table: str) -> list[Component]:
    return [
        dcc.Store(id="table", data=table),
        dcc.Store(id="tab", data=secrets.token_urlsafe(12)),
        dcc.Store(id="question"),
        dcc.Store(id="settings"),
        dcc.Store(id="picks", data={}),
    ]


def study_parts(*waking: str) -> Json:
    """One callback argument for `study_from`. A change in a `waking` part runs the callback."""
    parts = {part: (Input if part in waking else State)(part, "data") for part in _PARTS}
    return {"table": State("table", "data"), **parts}


def study_from(parts: Json) -> Study:
    return Study.from_dict(parts | {"picks": parts["picks"].get(_outcome(parts), [])})


def has_picked(parts: Json) -> bool:
    """Whether groups were ever picked for this outcome, even if all were dropped again."""
    return _outcome(parts) in parts["picks"]


def with_picks(parts: Json, study: Study) -> Json:
    """The new picks store. Each outcome has its own picks, which are there on coming back to it."""
    return dict(parts["picks"]) | {_outcome(parts): [asdict(pick) for pick in study.picks]}


def _outcome(parts: Json) -> str:
    return json.dumps([parts["question"]["target"], parts["question"]["positive"]])
