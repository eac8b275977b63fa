"""Looking into groups. Every call takes the question keywords of `mine`."""

from collections.abc import Iterable
from typing import Unpack

import pandas as pd

from sdviz.analysis import cases as _cases
from sdviz.analysis import contributions as _contributions
from sdviz.analysis import covering as _covering
from sdviz.analysis import factors as _factors
from sdviz.analysis import members as _members
from sdviz.api.arguments import AskedOfGroup, RuleLike, Rules, cohort_of, named, rule_of, rules_of
from sdviz.api.shown.conditions import ContributionsTable, CurveTable, FactorsTable
from sdviz.api.shown.patients import CasesTable, MembersTable
from sdviz.api.shown.sets import ChoicesTable, CoverageTable
from sdviz.api.shown.wrapping import widened
from sdviz.search.settings import Settings
from sdviz.tables.schema import Table


def contributions(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    *,
    depth: int = Settings.depth,
    **asked: Unpack[AskedOfGroup],
) -> ContributionsTable:
    """For each condition: the group without it, and whether it adds more than chance would."""
    cohort = cohort_of(table, target, positive, asked)
    settings = Settings(depth=depth)
    measure = settings.measure_for(cohort.census)
    found = _contributions.contributions(cohort, rule_of(cohort, rule), measure, depth)
    return ContributionsTable.of(found, cohort.census)


def cut_off_curve(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    *,
    place: int = 0,
    **asked: Unpack[AskedOfGroup],
) -> CurveTable:
    """The group's counts at other cut-offs of the condition at `place`, counted from 0."""
    cohort = cohort_of(table, target, positive, asked)
    curve = _contributions.cut_off_curve(cohort, rule_of(cohort, rule), place)
    return widened(CurveTable, curve, census=cohort.census)


def factors(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    **asked: Unpack[AskedOfGroup],
) -> FactorsTable:
    """What sets the group's true positives apart from all negatives. The p is exploratory."""
    cohort = cohort_of(table, target, positive, asked)
    found = _factors.factors(cohort, rule_of(cohort, rule))
    return widened(FactorsTable, found, census=cohort.census)


def cases(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    *,
    query: RuleLike | Iterable[RuleLike] | None = None,
    count: int = 5,
    retrieval: str = "typical",
    all_positives: bool = False,
    **asked: Unpack[AskedOfGroup],
) -> CasesTable:
    """The `typical`, `extreme` or `greedy` cases for a query: by default, the group's factors."""
    cohort = cohort_of(table, target, positive, asked)
    group = rule_of(cohort, rule)
    if query is None:
        conditions = _factors.factors(cohort, group).query
    else:
        conditions = tuple(c for part in rules_of(cohort, query) for c in part.conditions)
    found = _cases.cases(cohort, group, conditions, count, retrieval, all_positives)
    chosen = Table(cohort.table.frame.take(list(found.rows)), cohort.schema)
    return widened(CasesTable, found, chosen=chosen)


def members(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    **asked: Unpack[AskedOfGroup],
) -> MembersTable:
    """The row positions of the members, true positives, wrongly included and missed."""
    cohort = cohort_of(table, target, positive, asked)
    found = _members.members(cohort, rule_of(cohort, rule))
    return widened(MembersTable, found)


def weighted_covering(
    table: pd.DataFrame,
    rules: Rules,
    target: str,
    positive: str | float | None = None,
    *,
    count: int = 3,
    **asked: Unpack[AskedOfGroup],
) -> ChoicesTable:
    """Choose a few of the rules that together cover the most positives (Algorithm RSS)."""
    cohort = cohort_of(table, target, positive, asked)
    chosen = _covering.weighted_covering(cohort, rules_of(cohort, rules), count)
    return ChoicesTable.of(chosen, cohort.census)


def coverage(
    table: pd.DataFrame,
    rules: Rules,
    target: str,
    positive: str | float | None = None,
    **asked: Unpack[AskedOfGroup],
) -> CoverageTable:
    """How the rules overlap, what each adds alone, and the positives that none finds."""
    cohort = cohort_of(table, target, positive, asked)
    given = named(rules)
    found = _covering.coverage(cohort, rules_of(cohort, given))
    return widened(CoverageTable, found, names=tuple(given), census=cohort.census)
