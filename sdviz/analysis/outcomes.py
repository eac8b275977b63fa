"""The columns that divide a table into classes, and a first guess at the outcome."""

import numpy as np

from sdviz.core.condition import column_values
from sdviz.core.question import classes_of
from sdviz.core.rule import value_text
from sdviz.tables.schema import Table

_MOST_CLASSES = {"nominal": 50, "numeric": 10}
_LIKELY_NAMES = ("outcome", "target", "class", "diagnosis", "label", "event", "y")
_LIKELY_POSITIVES = ("1", "yes", "true", "pos", "positive")


def class_columns(table: Table) -> dict[str, list[str]]:
    """Each column with a few values, and those values as text."""
    found = {}
    for column in table.schema.columns:
        most = _MOST_CLASSES.get(column.kind)
        # The first rows rule out most measurements without a sort of the whole column.
        if most and len(np.unique(column_values(table, column.name)[:1000])) <= most + 1:
            classes = classes_of(table, column)
            if 2 <= len(classes) <= most:
                found[column.name] = [value_text(value) for value in classes]
    return found


def likely_outcome(classes: dict[str, list[str]]) -> str:
    """A column named like an outcome, else the last with two classes, else the last."""
    return max(
        reversed(classes),
        key=lambda name: (name.casefold() in _LIKELY_NAMES, len(classes[name]) == 2),
    )


def likely_positive(table: Table, name: str, classes: list[str]) -> str:
    """A class that reads as yes, else the rarest."""
    for value in classes:
        if value.casefold() in _LIKELY_POSITIVES:
            return value
    counts = table.frame[name].value_counts().sort_index()
    return classes[int(counts[counts > 0].argmin())]
