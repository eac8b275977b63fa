"""One test of one column, and the only place that decides whether a value meets it."""

import operator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from sdviz.core.arrays import Mask, Values
from sdviz.tables.schema import Column, Table

Op = Literal["<", "<=", ">", ">=", "=", "!=", "in"]
Value = float | str

_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Condition:
    """`column op value`. Values are floats for a numeric column and levels for a nominal one."""

    column: str
    op: Op
    value: Value | tuple[Value, ...]

    @property
    def values(self) -> tuple[Value, ...]:
        return self.value if isinstance(self.value, tuple) else (self.value,)

    def holds(self, values: Values, column: Column) -> Mask:
        """Where the condition is true. A missing value meets no condition, `!=` included."""
        wanted = [column.levels.index(v) if isinstance(v, str) else v for v in self.values]
        if self.op == "in":
            return np.isin(values, wanted)
        met: Mask = _COMPARE[self.op](values, wanted[0]) & is_known(values)
        return met

    def to_dict(self) -> dict[str, object]:
        plain = [v if isinstance(v, str) or not v.is_integer() else int(v) for v in self.values]
        return {
            "column": self.column,
            "op": self.op,
            "value": plain if self.op == "in" else plain[0],
        }


def column_values(table: Table, name: str) -> Values:
    """An analysable column as floats or as level codes."""
    cells = table.frame[name].array
    if isinstance(cells, pd.Categorical):
        return cells.codes
    return np.asarray(cells, dtype=np.float64)


def is_known(values: Values) -> Mask:
    return ~np.isnan(values) if values.dtype.kind == "f" else values >= 0
