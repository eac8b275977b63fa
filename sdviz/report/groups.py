"""One group for a reader: in plain words, with its supporting factors and its typical patients."""

from dataclasses import dataclass

from sdviz.analysis.cases import cases
from sdviz.analysis.factors import Factor
from sdviz.applied.study import AppliedStudy
from sdviz.core import formats
from sdviz.core.parsing import parse_rule
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError
from sdviz.figures.theme import Picked
from sdviz.tables.shown import shown_cells

_MOST_FACTORS, _MOST_CASE_COLUMNS = 10, 12


@dataclass(frozen=True)
class Portrait:
    """`factors` and `cases` are tables whose first row is the header. Either may be empty."""

    group: Picked
    words: str
    factors: list[list[str]]
    more_factors: int
    cases: list[list[str]]


def portrait(applied: AppliedStudy, group: Picked, with_cases: bool) -> Portrait:
    census, kept = applied.census, applied.kept_factors(group)
    supporting = [f for f in applied.factors(group).supporting if f.condition in kept]
    header = [
        "Supporting factor",
        f"The group's {census.positive_name}",
        f"All {census.negative_name}",
        "Effect φ",
        "p, not adjusted",
    ]
    rows = [_factor_row(applied, factor) for factor in supporting[:_MOST_FACTORS]]
    return Portrait(
        group,
        _in_words(group),
        [header, *rows] if rows else [],
        len(supporting) - len(rows),
        _case_rows(applied, group) if with_cases else [],
    )


def _in_words(picked: Picked) -> str:
    group, census = picked.subgroup, picked.subgroup.census
    units, positive = census.counted.lower(), census.positive_name
    if not group.size:
        return f"None of the {units} meets this rule."
    text = (
        f"The group holds {group.size:,} of the {census.positives + census.negatives:,} {units}: "
        f"{formats.count_of(group.tp, positive)} and "
        f"{formats.count_of(group.fp, census.negative_name)}. In this table, "
        f"{formats.percent(group.share)} of the group count as {positive}"
    )
    if group.share_in_rest is not None:
        text += f", against {formats.percent(group.share_in_rest)} of the others"
    text += (
        f". It finds {formats.percent(group.sensitivity)} of all {positive}, and wrongly includes "
        f"{formats.percent(group.false_alarm_rate)} of {census.negative_name}."
    )
    if group.unassessed:
        text += f" For lack of a value, {group.unassessed:,} could not be assessed."
    return text


def _factor_row(applied: AppliedStudy, factor: Factor) -> list[str]:
    return [
        Rule((factor.condition,)).in_words(applied.schema),
        f"{formats.percent(factor.positive_share)} of {factor.known_positives:,}",
        f"{formats.percent(factor.negative_share)} of {factor.known_negatives:,}",
        f"{factor.phi:.2f}",
        formats.p_value(factor.log_p),
    ]


def _case_rows(applied: AppliedStudy, group: Picked) -> list[list[str]]:
    """Only the query's attributes are shown, and no identifier."""
    typed, table = group.pick.query, applied.opened.table
    try:
        query = parse_rule(typed, applied.schema).conditions if typed else None
        found = cases(applied.cohort, group.subgroup.rule, query or applied.kept_factors(group))
    except SdvizError:
        return []
    columns = [applied.schema.column(name) for name in found.attributes[:_MOST_CASE_COLUMNS]]
    cells = zip(found.rows, shown_cells(table, found.rows, columns), strict=True)
    rows = [[f"Case {table.frame.index[row] + 1}", *values] for row, values in cells]
    return (
        [
            ["Typical patient", *(f"{c.title} ({c.unit})" if c.unit else c.title for c in columns)],
            *rows,
        ]
        if rows
        else []
    )
