"""What is asked of a table, and which rows that makes positive and negative."""

from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from sdviz.core.arrays import Mask
from sdviz.core.condition import Condition, Op, Value, column_values, is_known
from sdviz.core.parsing import analysable_column, has_operator, parse_rule, read_value
from sdviz.core.rule import Rule, value_text
from sdviz.errors import SdvizError, listing
from sdviz.tables.schema import Column, Schema, Table

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
_SAYS_NOTHING_ALONE = ("yes", "no", "y", "n", "true", "false")


@dataclass(frozen=True)
class Question:
    """`target` is a column, with `positive` as its class of interest, or a rule of its own.

    With no `bag`, the table's own bag column is used if it has one; "" counts rows regardless.
    `any_positive` makes a bag whose rows disagree on the outcome positive.
    """

    target: str
    positive: str | float | None = None
    negative: str | float | None = None
    where: str | None = None
    columns: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    bag: str | None = None
    min_instances: int = 1
    any_positive: bool = False


class Outcome(NamedTuple):
    """The outcome for every row of the table. A known row of a third class is on neither side."""

    columns: tuple[str, ...]
    known: Mask
    positive: Mask
    negative: Mask
    positive_name: str
    negative_name: str


def outcome_of(table: Table, question: Question) -> Outcome:
    if target_is_rule(table, question):
        return _rule_outcome(table, question)
    return _class_outcome(table, question)


def target_is_rule(table: Table, question: Question) -> bool:
    return question.target not in table.schema.by_name and has_operator(question.target)


def population(table: Table, question: Question) -> Mask:
    """The rows that meet `where`."""
    if question.where is None:
        return np.ones(len(table.frame), dtype=bool)
    return parse_rule(question.where, table.schema).holds(table)


def bag_column(schema: Schema, question: Question) -> str | None:
    """The column that names the bags, or None where rows are counted."""
    name = schema.bag if question.bag is None else question.bag
    return schema.column(name).name if name else None


def classes_of(table: Table, column: Column, rows: Mask | slice = slice(None)) -> list[Value]:
    """The values that occur in a column, in its own order."""
    values = column_values(table, column.name)[rows]
    if column.kind == "numeric":
        return cast(list[Value], np.unique(values[is_known(values)]).tolist())
    return [column.levels[code] for code in np.flatnonzero(np.bincount(values[values >= 0]))]


def class_name(column: Column, value: Value) -> str:
    """The value itself, or `column = value` where the value alone would say nothing."""
    text = value_text(value)
    vague = not any(map(str.isalpha, text)) or text.casefold() in _SAYS_NOTHING_ALONE
    return f"{column.title} = {text}" if vague else text


def _rule_outcome(table: Table, question: Question) -> Outcome:
    if question.positive is not None or question.negative is not None:
        raise SdvizError(
            f"The target '{question.target}' already says who is positive. "
            "Leave out the positive and negative values."
        )
    rule = parse_rule(question.target, table.schema)
    known = rule.known(table)
    met = rule.holds(table)
    name = rule.in_words(table.schema)
    other = f"not ({name})"
    if len(rule.conditions) == 1 and (only := rule.conditions[0]).op in _OPPOSITE:
        other = Rule((replace(only, op=cast(Op, _OPPOSITE[only.op])),)).in_words(table.schema)
    return Outcome(rule.columns, known, met, known & ~met, name, other)


def _class_outcome(table: Table, question: Question) -> Outcome:
    column = analysable_column(table.schema, question.target)
    values = column_values(table, column.name)

    def members(written: str | float | None) -> tuple[Value, Mask]:
        if written is not None:
            value = read_value(column, written)
            if (rows := Condition(column.name, "=", value).holds(values, column)).any():
                return value, rows
        cause = "No positive value is given" if written is None else f"No row has '{written}'"
        cut = f", or give a cut as the target ('{column.name} > 5')" * (column.kind == "numeric")
        choices = listing(map(value_text, classes_of(table, column))) or "its values: it has none"
        raise SdvizError(f"{cause} for the outcome '{column.name}'. Choose from {choices}{cut}.")

    known = is_known(values)
    value, positive = members(question.positive)
    name = class_name(column, value)
    if question.negative is not None:
        other, negative = members(question.negative)
        if other == value:
            raise SdvizError(f"'{name}' is both positive and negative. Choose two classes.")
        return Outcome((column.name,), known, positive, negative, name, class_name(column, other))
    negative = known & ~positive
    first = values[negative.argmax()]
    if negative.any() and not (negative & (values != first)).any():
        rest = class_name(column, column.levels[first] if column.levels else float(first))
    else:
        rest = name.replace(" = ", " ≠ ") if name != value else f"not {name}"
    return Outcome((column.name,), known, positive, negative, name, rest)
