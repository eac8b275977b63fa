"""Editing the rule: by its chips or as text, with undo and redo."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.core.editing import with_condition
from sdviz.core.rule import Rule
from sdviz.dashboard.kit.redrawing import redraw_now, the_page
from sdviz.dashboard.kit.state import Json, as_states, only_changed, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, mistake, options, text_box, undo_buttons
from sdviz.dashboard.pages.subgroup.chips import chips, condition_from, contents, first_condition
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.study import Study


def layout(view: View, below: Component) -> Component:
    usable = view.opened.attributes(view.study.question)
    attributes = {name: title for name, title in usable.items() if name in view.cohort.analysable}
    add = dcc.Dropdown(
        options(attributes), id="add-condition", placeholder="Add a condition", clearable=False
    )
    text = text_box("rule-text", "", "Type a rule, such as age > 55 AND sex = male")
    tools = [html.Div(text, className="grow"), *undo_buttons("rule")]
    parts = [
        html.Div([html.Div(id="chips"), html.Div(add, className="adder")], className="chips"),
        html.P(id="rule-problem", className="mistake", role="alert"),
    ]
    title = html.Label("Rule", htmlFor="rule-text")
    return card(
        title,
        html.Div(parts, className="body"),
        below,
        dcc.Store(id="chip-columns"),
        tools=tools,
        id="rule-card",
    )


def register(app: Dash, workspace: Workspace) -> None:
    plain = [
        Output("chip-columns", "data"),
        Output("rule-text", "value"),
        Output("add-condition", "value"),
        Output("rule-problem", "children"),
        Output("rule-undo", "disabled"),
        Output("rule-redo", "disabled"),
    ]

    @app.callback(
        output=[Output("chips", "children"), *plain],
        inputs={
            "shown": as_states(plain),
            "held": the_study("question", "focus"),
            "page": the_page(app),
            "given": {
                "text": Input("rule-text", "value"),
                "add": Input("add-condition", "value"),
                "signs": Input({"chip-sign": ALL}, "value"),
                "values": Input({"chip-value": ALL}, "value"),
                "drops": Input({"chip-drop": ALL}, "n_clicks"),
                "undo": Input("rule-undo", "n_clicks"),
                "redo": Input("rule-redo", "n_clicks"),
                "columns": State("chip-columns", "data"),
            },
        },
    )
    def edit(held: Json, given: Json, page: Json, shown: list[object]) -> tuple[object, ...]:
        view = workspace.view(study_from(held))
        typed = given["text"] if ctx.triggered_id == "rule-text" else ""
        try:
            study = _edited(view, given)
        except SdvizError as error:
            return (
                no_update,
                no_update,
                no_update,
                None,
                mistake(error, typed),
                no_update,
                no_update,
            )
        if study != view.study:
            save(view.study, study)
            redraw_now(workspace, study, page)
        group = workspace.view(study).focused
        rule = group.subgroup.rule if group else Rule(())
        columns = [condition.column for condition in rule.conditions]
        # Chips that already show the rule are left alone, so that they keep the keyboard's focus.
        current = columns == given["columns"] and not _changed_chips(view, rule, given)
        steps = (group.pick.earlier, group.pick.undone) if group else ((), ())
        drawn = no_update if current else chips(rule, view.schema)
        return drawn, *only_changed(
            (columns, str(rule), None, "", not steps[0], not steps[1]), shown
        )


def _changed_chips(view: View, rule: Rule, given: Json) -> list[int]:
    def comparable(sign: str, value: Any) -> object:
        return sign, sorted(value) if isinstance(value, list) else value

    held = zip(rule.conditions, given["signs"], given["values"], strict=False)
    return [
        place
        for place, (condition, sign, value) in enumerate(held)
        if comparable(sign, value) != comparable(*contents(condition, view.schema))
    ]


def _edited(view: View, given: Json) -> Study:
    """The study after whatever the user has just done."""
    cause, group = ctx.triggered_id, view.focused
    rule = group.subgroup.rule if group else Rule(())
    if cause == "rule-text" and (given["text"] or "").strip():
        return view.with_rule(given["text"])
    if cause == "add-condition" and given["add"]:
        condition = first_condition(view.opened, given["add"])
        return view.with_rule(str(with_condition(rule, len(rule.conditions), condition)))
    if group and cause in ("rule-undo", "rule-redo"):
        return view.revising(group.pick.undo() if cause == "rule-undo" else group.pick.redo())
    if not isinstance(cause, dict) or given["columns"] != [c.column for c in rule.conditions]:
        return view.study
    ((part, place),) = cause.items()
    if part == "chip-drop" and given["drops"][place]:
        return view.with_rule(str(rule.without(place)))
    if place in _changed_chips(view, rule, given):
        name, sign, value = (given[key][place] for key in ("columns", "signs", "values"))
        return view.with_rule(
            str(with_condition(rule, place, condition_from(name, sign, value, view.schema)))
        )
    return view.study
