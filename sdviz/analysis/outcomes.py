"""The columns that could be an outcome, a first guess at it, and the count at each step."""

import numpy as np

from sdviz.core.cohort import make_cohort
from sdviz.core.condition import Condition, column_values, is_known
from sdviz.core.question import Question, classes_of, population
from sdviz.core.rule import Rule, value_text
from sdviz.errors import SdvizError
from sdviz.tables.schema import Table

# Columns with a few values, and those values as text.
Classes = dict[str, list[str]]

_MOST_CLASSES = {"nominal": 200, "numeric": 10}
_LIKELY_NAMES = (
    *("outcome", "target", "class", "diagnosis", "label", "event", "y"),
    *("survived", "died", "death", "dead", "disease", "result", "status"),
)
_LIKELY_POSITIVES = ("1", "yes", "true", "pos", "positive")
_LIKELY_NEGATIVES = (
    *("0", "no", "false", "neg", "negative", "none", "absent"),
    *("healthy", "well", "normal", "control", "benign", "alive"),
)


def class_columns(table: Table) -> Classes:
    found = {}
    for column in table.schema.columns:
        most = _MOST_CLASSES.get(column.kind)
        # The first rows rule out most measurements without a sort of the whole column.
        if most and len(np.unique(column_values(table, column.name)[:1000])) <= most + 1:
            classes = classes_of(table, column)
            if 2 <= len(classes) <= most:
                found[column.name] = [value_text(value) for value in classes]
    return found


def possible_outcomes(table: Table, classes: Classes) -> list[str]:
    """Columns with classes, and numbers that a cut could divide."""
    return [c.name for c in table.schema.columns if c.name in classes or c.kind == "numeric"]


def likely_question(table: Table, classes: Classes) -> Question:
    """A column named like an outcome, else the last with two classes, else the last of all."""
    names = [name for name in possible_outcomes(table, classes) if table.frame[name].notna().any()]
    if not names:
        raise SdvizError("No column has classes or numbers that could be the outcome.")
    name = max(
        reversed(names),
        key=lambda n: (n.casefold() in _LIKELY_NAMES, len(classes.get(n, ())) == 2, n in classes),
    )
    return question_about(table, classes, name)


def question_about(table: Table, classes: Classes, name: str) -> Question:
    """The class that reads as yes, else the rarest that does not read as no.

    For a measurement, it is the upper half.
    """
    if name not in classes:
        return Question(str(Rule((Condition(name, ">", middle_value(table, name)),))))
    for value in classes[name]:
        if value.casefold() in _LIKELY_POSITIVES:
            return Question(name, value)
    counts = table.frame[name].value_counts().sort_index()
    sizes = dict(zip(classes[name], counts[counts > 0], strict=True))
    return Question(name, min(sizes, key=lambda c: (c.casefold() in _LIKELY_NEGATIVES, sizes[c])))


def middle_value(table: Table, name: str) -> float:
    values = column_values(table, name)
    known = values[is_known(values)]
    return float(f"{np.quantile(known, 0.5, method='lower'):.12g}") if len(known) else 0.0


def count_at_each_step(table: Table, question: Question) -> dict[str, int]:
    """Rows read, rows lost for each reason, rows analysed, and the bags that those make."""
    census = make_cohort(table, question).census
    outside = int(np.count_nonzero(~population(table, question)))
    steps = {
        "Read": len(table.frame),
        "Outside the population": outside,
        "Outcome unknown": census.excluded,
    }
    if question.negative is not None:
        steps["In another class"] = census.outside - outside
    steps["Analysed"] = len(table.frame) - census.outside - census.excluded
    if census.unit == "bag":
        steps["Bags"] = census.positives + census.negatives
    return steps
