"""Who is in a group, and whom it misses."""

from dataclasses import dataclass

from sdviz.core.arrays import Ints
from sdviz.core.cohort import Cohort
from sdviz.core.rule import Rule


@dataclass(frozen=True, eq=False)
class Members:
    """Ascending row positions in the table, for `iloc`. A bag brings all its rows."""

    members: Ints
    true_positives: Ints
    wrongly_included: Ints
    missed: Ints


def members(cohort: Cohort, rule: Rule) -> Members:
    """The missed include the positives that a missing value keeps out of the group."""
    cohort.require_analysable(rule.columns, rule)
    covered, positive = cohort.cover(rule), cohort.positive
    parts = (covered, covered & positive, covered & ~positive, ~covered & positive)
    return Members(*map(cohort.positions, parts))
