"""A condition as a small control of its own."""

from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from sdviz.analysis.outcomes import middle_value
from sdviz.applied.opened import Opened
from sdviz.core.condition import Condition
from sdviz.core.editing import allowed_levels, allowing
from sdviz.core.parsing import parse_rule
from sdviz.core.rule import SYMBOLS, Rule, quoted, value_text
from sdviz.dashboard.kit.widgets import options, text_box
from sdviz.tables.schema import Schema

_SIGNS = {op: SYMBOLS.get(op, op) for op in ("<", "<=", ">", ">=", "=", "!=")} | {"in": "in"}


def contents(condition: Condition, schema: Schema) -> list[Any]:
    """What a chip's two controls hold: the sign, and the number or the ticked values."""
    column = schema.column(condition.column)
    if column.kind == "nominal":
        return ["in", allowed_levels(condition, column)]
    return [condition.op, ", ".join(map(value_text, condition.values))]


def condition_from(name: str, sign: str, value: Any, schema: Schema) -> Condition:
    column = schema.column(name)
    if column.kind == "nominal":
        return allowing(column, value or ())
    written = f"IN ({value or ''})" if sign == "in" else f"{sign} {quoted((value or '').strip())}"
    return parse_rule(f"{quoted(name)} {written}", schema).conditions[0]


def first_condition(opened: Opened, name: str) -> Condition:
    """Something to start from: the upper half of a number, or the commonest value."""
    column, cells = opened.schema.column(name), opened.table.frame[name]
    if column.kind == "nominal":
        return allowing(column, cells.mode().tolist()[:1])
    if len(opened.classes.get(name, ())) == 2:
        return Condition(name, "=", float(cells.max()))
    return Condition(name, ">", middle_value(opened.table, name))


def chips(rule: Rule, schema: Schema) -> list[Component]:
    drawn: list[Component] = []
    for place, condition in enumerate(rule.conditions):
        column, (sign, value) = schema.column(condition.column), contents(condition, schema)
        nominal, name = column.kind == "nominal", {"chip-value": place}
        signs = dcc.Dropdown(
            options(_SIGNS), sign, id={"chip-sign": place}, clearable=False, searchable=False
        )
        values = (
            dcc.Dropdown(
                list(column.levels),
                value,
                id=name,
                multi=True,
                clearable=False,
                searchable=len(column.levels) > 15,
            )
            if nominal
            else text_box(name, value)
        )
        drop = html.Button(
            "×",
            id={"chip-drop": place},
            className="icon",
            title=f"Drop the condition on {column.title}",
            hidden=len(rule.conditions) == 1,
        )
        parts = [
            html.Legend(column.title),
            html.Div(signs, className="sign", hidden=nominal),
            html.Span("is", hidden=not nominal),
            html.Div(values, className="levels" if nominal else "number"),
            html.Span(column.unit, hidden=not column.unit),
            drop,
        ]
        drawn.append(html.Fieldset(parts, className="chip"))
    return drawn
