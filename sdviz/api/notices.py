"""Warnings about the table itself, which would mislead a reader who saw only the groups."""

from sdviz.analysis.leaks import find_leaks
from sdviz.core.cohort import Cohort
from sdviz.tables.identifiers import repeating_identifier
from sdviz.tables.options import setting
from sdviz.tables.schema import Table

_MOST_LEAKS = 5


def repeat_notices(table: Table, unit: str) -> tuple[str, ...]:
    if unit == "bag" or not (repeating := repeating_identifier(table)):
        return ()
    name, distinct = repeating
    return (
        f"Rows are being counted as separate patients, although '{name}' has only {distinct:,} "
        f"different value{'s' * (distinct > 1)} in {len(table.frame):,} rows. "
        f"To count each once, use {setting('bag', name)}.",
    )


def search_notices(cohort: Cohort, recorded_outcome: bool) -> tuple[str, ...]:
    """A column that explains a score's errors is a finding: only a recorded outcome can leak."""
    leaks = find_leaks(cohort) if recorded_outcome else []
    notices = [
        f"'{leak.column}' may give the outcome away: {leak.reason}. "
        f"To leave it out, use {setting('ignore', leak.column)}."
        for leak in leaks[:_MOST_LEAKS]
    ]
    if len(leaks) > _MOST_LEAKS:
        notices.append(f"Other columns that may give it away: {len(leaks) - _MOST_LEAKS:,}.")
    return (*repeat_notices(cohort.table, cohort.census.unit), *notices)
