"""Small changes to a rule, as an editor makes them."""

from collections.abc import Sequence

import numpy as np

from sdviz.core.condition import Condition
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError
from sdviz.tables.schema import Column


def with_condition(rule: Rule, place: int, condition: Condition) -> Rule:
    """Replace the condition at a place, or add one if the place is just past the end."""
    return Rule((*rule.conditions[:place], condition, *rule.conditions[place + 1 :]))


def allowed_levels(condition: Condition, column: Column) -> list[str]:
    """The values of a nominal column that meet a condition."""
    met = condition.holds(np.arange(len(column.levels)), column)
    return [column.levels[code] for code in np.flatnonzero(met)]


def allowing(column: Column, levels: Sequence[str]) -> Condition:
    """The shortest condition that these values of a nominal column meet, and no others."""
    wanted = set(levels)
    chosen = [level for level in column.levels if level in wanted]
    others = [level for level in column.levels if level not in wanted]
    if not chosen:
        raise SdvizError(f"Tick at least one value of '{column.title}', or drop the condition.")
    if len(chosen) == 1:
        return Condition(column.name, "=", chosen[0])
    if len(others) == 1:
        return Condition(column.name, "!=", others[0])
    return Condition(column.name, "in", tuple(chosen))
