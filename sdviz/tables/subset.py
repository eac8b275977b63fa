"""Some rows of a table as a table of their own, in which nothing tells of the other rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sdviz.tables.cells import fold
from sdviz.tables.columns import Typed
from sdviz.tables.frames import assemble, with_limits
from sdviz.tables.schema import Column, Schema, Table


def subset(table: Table, rows: NDArray[np.bool_]) -> Table:
    """Each row keeps its index. Levels and detection limits are those that these rows show."""
    places, schema = np.flatnonzero(rows), table.schema
    typed = [_narrowed(table.frame[c.name].array.take(places), c) for c in schema.columns]
    return assemble(typed, table.frame.index[places], schema.notices, schema.bag)


def _narrowed(values: Any, column: Column) -> Typed:
    if isinstance(values, pd.Categorical) and not column.ordered:
        present = np.bincount(values.codes + 1, minlength=len(column.levels) + 1)[1:] > 0
        values = values.set_categories(values.categories[present])
        return values, replace(column, levels=tuple(values.categories))
    if column.kind != "numeric":
        return values, column
    numbers = np.asarray(values)
    return numbers, with_limits(column, column, numbers)


def with_levels_of(table: Table, other: Schema, only: bool) -> tuple[Table, dict[str, list[str]]]:
    """A rule found in another table may name a level that none of these rows has.

    With `only`, levels that the other lacks become missing, and are returned by column.
    """
    typed: list[Typed] = []
    strange = {}
    for column in table.schema.columns:
        values, theirs = table.frame[column.name].array, other.by_name.get(column.name)
        if isinstance(values, pd.Categorical) and theirs and theirs.levels and not column.ordered:
            own, known = (set(map(fold, each.levels)) for each in (column, theirs))
            values = values.add_categories([x for x in theirs.levels if fold(x) not in own])
            if only and (extra := [x for x in column.levels if fold(x) not in known]):
                strange[column.name] = extra
                values = values.set_categories([x for x in values.categories if fold(x) in known])
            typed.append((values, replace(column, levels=tuple(values.categories))))
        else:
            typed.append((values, column))
    return assemble(typed, table.frame.index, table.schema.notices, table.schema.bag), strange
