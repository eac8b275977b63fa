"""Conditions joined by AND, OR and NOT, in three-valued logic. The text is never evaluated."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sdviz.core.arrays import Mask
from sdviz.core.parsing import Parser
from sdviz.core.rule import Rule
from sdviz.tables.schema import Schema, Table

MOST_NESTING = 50


class Truth(NamedTuple):
    """For each row of a table. A row that is neither true nor false is unknown."""

    true: Mask
    false: Mask


@dataclass(frozen=True)
class Formula:
    """A part that is a `Rule` is one comparison or one interval."""

    op: Literal["AND", "OR", "NOT"]
    parts: "tuple[Formula | Rule, ...]"

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.columns))


def parse_formula(text: str, schema: Schema) -> Formula | Rule:
    """NOT binds most tightly, then AND, then OR."""
    parser = Parser(text, schema)
    formula = _any_of(parser, 0)
    if parser.next.kind != "end":
        parser.fail("AND, OR or the end of the rule")
    return formula


def truth(formula: Formula | Rule, table: Table) -> Truth:
    """Kleene's logic: true OR unknown is true, false AND unknown is false, NOT unknown unknown."""
    if isinstance(formula, Rule):
        met = formula.holds(table)
        return Truth(met, formula.known(table) & ~met)
    true, false = zip(*(truth(part, table) for part in formula.parts), strict=True)
    if formula.op == "NOT":
        return Truth(false[0], true[0])
    if formula.op == "AND":
        return Truth(np.logical_and.reduce(true), np.logical_or.reduce(false))
    return Truth(np.logical_or.reduce(true), np.logical_and.reduce(false))


def _any_of(parser: Parser, nesting: int) -> Formula | Rule:
    parts = [_all_of(parser, nesting)]
    while parser.accept("OR"):
        parts.append(_all_of(parser, nesting))
    return Formula("OR", tuple(parts)) if len(parts) > 1 else parts[0]


def _all_of(parser: Parser, nesting: int) -> Formula | Rule:
    parts = [_operand(parser, nesting)]
    while parser.accept("AND"):
        parts.append(_operand(parser, nesting))
    return Formula("AND", tuple(parts)) if len(parts) > 1 else parts[0]


def _operand(parser: Parser, nesting: int) -> Formula | Rule:
    if nesting > MOST_NESTING:
        parser.fail(f"at most {MOST_NESTING} levels of brackets and NOT")
    if parser.accept("NOT"):
        return Formula("NOT", (_operand(parser, nesting + 1),))
    if not parser.accept("("):
        return Rule(tuple(parser.comparison()))
    inner = _any_of(parser, nesting + 1)
    if not parser.accept(")"):
        parser.fail("AND, OR or a closing bracket")
    return inner
