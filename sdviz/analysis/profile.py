"""A small picture of each column, for checking at a glance that it was read right."""

from dataclasses import dataclass

import numpy as np

from sdviz.analysis.bins import Bins, Span
from sdviz.core.cohort import count_codes
from sdviz.core.condition import column_values
from sdviz.errors import listing
from sdviz.tables.schema import Column, Table

_MOST_BARS = 16


@dataclass(frozen=True)
class Profile:
    """`bars` count round bins, or the first levels. `summary` gives the range, or those levels."""

    missing: int
    bars: tuple[int, ...] = ()
    summary: str = ""


def profile(table: Table, column: Column) -> Profile:
    missing = int(table.frame[column.name].isna().sum())
    if not column.analysable or missing == len(table.frame):
        return Profile(missing)
    values = column_values(table, column.name)
    if column.kind == "nominal":
        counts = count_codes(values, len(column.levels))
        return Profile(missing, tuple(counts[:_MOST_BARS].tolist()), listing(column.levels, 4))
    span = Span.of(values)
    fitting = (w for w in span.widths if (span.high - span.low) / w < _MOST_BARS)
    counts = np.bincount(Bins(span, next(fitting)).place(values) + 1)[1:]
    summary = f"{span.low:.10g} to {span.high:.10g} {column.unit}".strip()
    return Profile(missing, tuple(counts.tolist()), summary)
