"""A table's own cells as text for reading."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from sdviz.tables.cells import cell_text
from sdviz.tables.export import number_text
from sdviz.tables.schema import Column, Table

_LONGEST = 200


def shown_cells(table: Table, rows: Sequence[int], columns: Sequence[Column]) -> list[list[str]]:
    """Rows of text, with a missing value left empty."""
    by_column = [
        [_text(value, column) for value in table.frame[column.name].iloc[list(rows)]]
        for column in columns
    ]
    return [list(row) for row in zip(*by_column, strict=True)]


def _text(value: Any, column: Column) -> str:
    if pd.isna(value):
        return ""
    return number_text(value, column) if isinstance(value, float) else cell_text(value)[:_LONGEST]
