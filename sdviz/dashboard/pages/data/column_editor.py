"""Changing how one column is read and shown."""

import re
from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component

from sdviz.applied.opened import Opened
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, choice, field, switches, text_box
from sdviz.dashboard.service.workspace import Workspace
from sdviz.study import Study
from sdviz.tables.cells import fold, tidy
from sdviz.tables.options import KINDS, ReadOptions
from sdviz.tables.schema import Column

_FORM = ("kind", "label", "unit", "missing", "keep", "flags")
_MOST_ORDERED = 60


def chosen_column(opened: Opened, row: Json | None) -> Column:
    """As the whole file has it, since an order of levels must also place those held out."""
    schema = opened.file_schema
    return schema.by_name.get(row["id"] if row else "", schema.columns[0])


def layout() -> Component:
    """The script in the assets also presses Apply on Enter, and when the user moves on."""
    apply = html.Button("Apply", id="edit-apply", className="button primary")
    title = html.Span(id="edit-title")
    return card(title, html.Div(id="edit-form", className="body"), tools=[apply], id="editor")


def _form(column: Column, study: Study) -> list[Component]:
    def codes(given: Any) -> str:
        return "; ".join(given.get(column.name, ()))

    flags = {"ignore": "Leave it out of the search"}
    orderable = column.kind == "nominal" and len(column.levels) <= _MOST_ORDERED
    flags |= {"ordered": "Its values have an order"} if orderable else {}
    on = ("ignore",) * (column.name in study.question.ignore) + ("ordered",) * column.ordered
    moves = [
        html.Button("Move up", id="edit-up", className="button"),
        html.Button("Move down", id="edit-down", className="button"),
    ]
    levels = list(column.levels) if orderable else []
    order = [
        dcc.RadioItems(
            levels, levels[0] if levels else None, id="edit-levels", className="switches"
        ),
        html.Div(moves, className="stack"),
    ]
    fields = [
        field(
            "Kind", choice("edit-kind", {k: k for k in KINDS}, column.kind), "Codes are nominal."
        ),
        field(
            "Missing codes",
            text_box("edit-missing", codes(study.reading.missing), live=True),
            "Such as 999; -1.",
        ),
        field(
            "Display name", text_box("edit-label", column.label, live=True), "Shown in its place."
        ),
        field("Unit", text_box("edit-unit", column.unit, live=True), "Such as mmol/L."),
    ]
    return [
        dcc.Store(id="edit-column", data={"id": column.name}),
        html.Div(fields, className="columns"),
        switches("edit-flags", flags, on),
        field("Order", html.Div(order, className="order"), "Lowest first.", hidden=not orderable),
        field(
            "Keep as written",
            text_box("edit-keep", codes(study.reading.keep), live=True),
            "Real values that were taken for missing, such as NA.",
        ),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[Output("edit-title", "children"), Output("edit-form", "children")],
        inputs={
            "held": the_study("ignored"),
            "row": Input("chosen-column", "data"),
            "_": Input("editor", "id"),
        },
    )
    def show_form(held: Json, row: Json | None, _: object) -> tuple[str, list[Component]]:
        study = study_from(held)
        column = chosen_column(workspace.opened(study), row)
        return column.name, _form(column, study)

    @app.callback(
        Output("edit-levels", "options"),
        Output("edit-flags", "value"),
        Input("edit-up", "n_clicks"),
        Input("edit-down", "n_clicks"),
        State("edit-levels", "options"),
        State("edit-levels", "value"),
        State("edit-flags", "value"),
        prevent_initial_call=True,
    )
    def move(
        _up: int, _down: int, levels: list[str], level: str, flags: list[str]
    ) -> tuple[list[str], list[str]]:
        place = levels.index(level) + (-1 if ctx.triggered_id == "edit-up" else 1)
        others = [other for other in levels if other != level]
        others.insert(max(place, 0), level)
        return others, list({*flags, "ordered"})

    @app.callback(
        inputs={
            "held": the_study(),
            "clicks": Input("edit-apply", "n_clicks"),
            "row": State("edit-column", "data"),
            "form": {name: State(f"edit-{name}", "value") for name in _FORM},
            "levels": State("edit-levels", "options"),
        },
        prevent_initial_call=True,
    )
    def apply(
        held: Json, clicks: int | None, row: Json | None, form: Json, levels: list[str]
    ) -> None:
        if not clicks:
            return
        study = study_from(held)
        column = chosen_column(workspace.opened(study), row)
        ignore = {*study.question.ignore} - {column.name}
        ignore |= {column.name} if "ignore" in form["flags"] else set()
        edited = replace(study, reading=_edited(study.reading, column, form, levels))
        save(study, edited.asking(ignore=tuple(sorted(ignore))))


def _edited(options: ReadOptions, column: Column, form: Json, levels: list[str]) -> ReadOptions:
    """Record only what differs from the column as it is, so as not to read the file in vain."""
    missing, keep = (
        [c.strip() for c in re.split(r";|, ", form[name] or "") if c.strip()]
        for name in ("missing", "keep")
    )
    declared = {fold(tidy(code)) for code in missing}
    ordered = "ordered" in form["flags"] and form["kind"] == "nominal"
    # A value that is no longer missing comes back at the end of the order.
    order = [*levels, *options.missing.get(column.name, ())]
    order = [level for level in order if ordered and fold(tidy(level)) not in declared]
    decided: dict[str, Any] = {"missing": missing, "keep": keep}
    if order != list(column.levels) * column.ordered:
        decided["levels"] = order
    for option, name in (("kinds", "kind"), ("labels", "label"), ("units", "unit")):
        if (value := (form[name] or "").strip()) != getattr(column, name):
            decided[option] = value
    changes: dict[str, Any] = {
        option: {
            name: v for name, v in {**getattr(options, option), column.name: value}.items() if v
        }
        for option, value in decided.items()
    }
    return replace(options, **changes)
