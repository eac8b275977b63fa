"""Numbers that may stand for "not measured": a 0 or a 999, far from a column's other values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sdviz.core.condition import column_values, is_known
from sdviz.core.rule import value_text
from sdviz.tables.schema import Table

_USUAL = re.compile(r"0|-1|-?99+|-9")
_SAMPLE, _LEAST_VALUES, _LEAST_ROWS = 20_000, 20, 3
# The gap to the next value, in usual gaps between the column's values.
_FAR = 5


class LikelyCode(NamedTuple):
    column: str
    text: str
    rows: int


def likely_codes(table: Table) -> Iterator[LikelyCode]:
    """Only the user can tell: a dose of 0 is real, and a blood pressure of 0 is not."""
    for column in (column for column in table.schema.columns if column.kind == "numeric"):
        values = column_values(table, column.name)
        sample = values[:: 1 + len(values) // _SAMPLE]
        distinct, counts = np.unique(sample[is_known(sample)], return_counts=True)
        if len(distinct) < _LEAST_VALUES:
            continue
        gaps = np.diff(distinct)
        for end in (0, -1):
            text, apart = value_text(distinct[end]), gaps[end] >= _FAR * np.median(gaps)
            if apart and counts[end] >= _LEAST_ROWS and _USUAL.fullmatch(text):
                yield LikelyCode(column.name, text, int(np.count_nonzero(values == distinct[end])))
