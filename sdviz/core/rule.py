"""A rule, and how it is written."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sdviz.core.arrays import Mask
from sdviz.core.condition import Condition, Value, column_values, is_known
from sdviz.tables.schema import Schema, Table

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
SYMBOLS = {"<=": "≤", ">=": "≥", "!=": "≠"}
_PLAIN = re.compile(r"[\w.+/%-]+")


@dataclass(frozen=True)
class Rule:
    """Conditions that must all hold for the same row."""

    conditions: tuple[Condition, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(condition.column for condition in self.conditions))

    @property
    def length(self) -> int:
        """The choices made in writing it: an interval is two, and `IN` is one for each value."""
        return sum(len(condition.values) for condition in self.conditions)

    def without(self, place: int) -> "Rule":
        return Rule(self.conditions[:place] + self.conditions[place + 1 :])

    def holds(self, table: Table) -> Mask:
        """The rows that meet every condition."""
        met = np.ones(len(table.frame), dtype=bool)
        for condition in self.conditions:
            name = condition.column
            met &= condition.holds(column_values(table, name), table.schema.column(name))
        return met

    def known(self, table: Table) -> Mask:
        """The rows that have a value in every column of the rule."""
        known = np.ones(len(table.frame), dtype=bool)
        for name in self.columns:
            known &= is_known(column_values(table, name))
        return known

    def __str__(self) -> str:
        """The text that `parse_rule` reads back as this rule."""
        return " AND ".join(_write(part, quoted, quoted, {}) for part in self._parts())

    def in_words(self, schema: Schema) -> str:
        """The rule for reading: display names, units and mathematical signs."""
        return " AND ".join(self.phrases(schema))

    def phrases(self, schema: Schema) -> list[str]:
        """Each condition or interval in words."""
        phrases = []
        for part in self._parts():
            unit = schema.column(part[0].column).unit
            phrase = _write(part, lambda name: schema.column(name).title, str, SYMBOLS)
            phrases.append(f"{phrase} {unit}" if unit else phrase)
        return phrases

    def _parts(self) -> list[list[Condition]]:
        """The conditions in order, with a column's lower and upper bound brought together."""
        parts: list[list[Condition]] = []
        for condition in self.conditions:
            for part in parts:
                sides = {part[0].op[0], condition.op[0]}
                if len(part) == 1 and part[0].column == condition.column and sides == {"<", ">"}:
                    part.insert(0 if condition.op[0] == ">" else 1, condition)
                    break
            else:
                parts.append([condition])
        return parts


def value_text(value: Value) -> str:
    """A level as it is, or the shortest digits that read back as exactly this number."""
    if isinstance(value, str):
        return value
    if value == 0 or 1e-9 <= abs(value) < 1e15:
        return np.format_float_positional(value + 0.0, trim="-")
    return repr(float(value))


def quoted(text: str) -> str:
    if _PLAIN.fullmatch(text) and text.upper() not in ("AND", "OR", "NOT", "IN"):
        return text
    return '"' + text.replace('"', '""') + '"'


def _write(
    part: list[Condition],
    name: Callable[[str], str],
    level: Callable[[str], str],
    signs: dict[str, str],
) -> str:
    def values(condition: Condition) -> str:
        return ", ".join(level(value_text(value)) for value in condition.values)

    last = part[-1]
    if last.op == "in":
        return f"{name(last.column)} IN ({values(last)})"
    text = f"{name(last.column)} {signs.get(last.op, last.op)} {values(last)}"
    if len(part) == 1:
        return text
    below = MIRRORED[part[0].op]
    return f"{values(part[0])} {signs.get(below, below)} {text}"
