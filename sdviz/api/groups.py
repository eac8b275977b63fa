"""Looking into groups. Every call takes the question keywords of `mine`."""

from collections.abc import Iterable
from typing import Unpack

import pandas as pd

from sdviz.analysis import cases as _cases
from sdviz.analysis import contributions as _contributions
from sdviz.analysis import covering as _covering
from sdviz.analysis import factors as _factors
from sdviz.analysis import members as _members
from sdviz.api.arguments import AskedOfGroup, RuleLike, cohort_of, rule_of, rules_of
from sdviz.search.settings import Settings


def contributions(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    *,
    depth: int = Settings.depth,
    **asked: Unpack[AskedOfGroup],
) -> tuple[_contributions.Contribution, ...]:
    """For each condition: the group without it, and whether it adds more than chance would."""
    cohort = cohort_of(table, target, positive, asked)
    settings = Settings(depth=depth)
    measure = settings.measure_for(cohort.census)
    return _contributions.contributions(cohort, rule_of(cohort, rule), measure, depth)


def cut_off_curve(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    *,
    place: int = 0,
    **asked: Unpack[AskedOfGroup],
) -> _contributions.Curve:
    """The group's counts at other cut-offs of the condition at `place`, counted from 0."""
    cohort = cohort_of(table, target, positive, asked)
    return _contributions.cut_off_curve(cohort, rule_of(cohort, rule), place)


def factors(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    **asked: Unpack[AskedOfGroup],
) -> _factors.Factors:
    """What sets the group's true positives apart from all negatives. The p is exploratory."""
    cohort = cohort_of(table, target, positive, asked)
    return _factors.factors(cohort, rule_of(cohort, rule))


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
) -> _cases.Cases:
    """The `typical`, `extreme` or `greedy` cases for a query: by default, the group's factors."""
    cohort = cohort_of(table, target, positive, asked)
    group = rule_of(cohort, rule)
    if query is None:
        conditions = _factors.factors(cohort, group).query
    else:
        conditions = tuple(c for part in rules_of(cohort, query) for c in part.conditions)
    return _cases.cases(cohort, group, conditions, count, retrieval, all_positives)


def members(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    **asked: Unpack[AskedOfGroup],
) -> _members.Members:
    """The row positions of the members, true positives, wrongly included and missed."""
    cohort = cohort_of(table, target, positive, asked)
    return _members.members(cohort, rule_of(cohort, rule))


def weighted_covering(
    table: pd.DataFrame,
    rules: RuleLike | Iterable[RuleLike],
    target: str,
    positive: str | float | None = None,
    *,
    count: int = 3,
    **asked: Unpack[AskedOfGroup],
) -> tuple[_covering.Choice, ...]:
    """Choose a few of the rules that together cover the most positives (Algorithm RSS)."""
    cohort = cohort_of(table, target, positive, asked)
    return _covering.weighted_covering(cohort, rules_of(cohort, rules), count)


def coverage(
    table: pd.DataFrame,
    rules: RuleLike | Iterable[RuleLike],
    target: str,
    positive: str | float | None = None,
    **asked: Unpack[AskedOfGroup],
) -> _covering.Coverage:
    """How the rules overlap, what each adds alone, and the positives that none finds."""
    cohort = cohort_of(table, target, positive, asked)
    return _covering.coverage(cohort, rules_of(cohort, rules))
