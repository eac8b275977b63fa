"""A short list from a search within a group."""

from typing import NamedTuple

from sdviz.analysis.contributions import contributions
from sdviz.core.cohort import Cohort
from sdviz.core.measures import binomial
from sdviz.core.rule import Rule
from sdviz.search.findings import Findings


class Refined(NamedTuple):
    """`adds` says that each added condition improves on the others beyond chance.

    The rule's own verdict cannot tell: a real group stays significant with any condition added.
    """

    rule: Rule
    adds: bool


def refinements(
    cohort: Cohort, start: Rule, findings: Findings, depth: int, top: int = 10
) -> list[Refined]:
    """The best rule for each set of added columns, which leaves out mere shifts of a cut-off."""
    best: dict[frozenset[str], Rule] = {}
    for group in findings.ranked(binomial, len(findings.rules)):
        if added := frozenset(c.column for c in group.rule.conditions if c not in start.conditions):
            best.setdefault(added, group.rule)

    def adds(rule: Rule) -> bool:
        each = contributions(cohort, rule, depth=depth)
        return all(one.confirmed for one in each if one.condition not in start.conditions)

    return [Refined(rule, adds(rule)) for rule in list(best.values())[:top]]
