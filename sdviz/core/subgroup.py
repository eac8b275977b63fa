"""A rule with its counts and its verdict."""

import math
from dataclasses import dataclass, field

from sdviz.core.cohort import Census, Cohort
from sdviz.core.measures import Measure
from sdviz.core.rule import Rule
from sdviz.core.significance import LEVEL

CONFIRMED = "Unlikely to be chance"
UNCONFIRMED = "Not confirmed: could be chance, or too few patients"
EMPTY = "Not estimable: the rule covers nobody"


@dataclass(frozen=True)
class Subgroup:
    """`known_positives` and `known_negatives` are the units with all the rule's columns known.

    `label` holds a fuzzy rule's words. What is counted, and compared, is always `rule`.
    The verdict follows `p_permutation` where a test against chance gave one, and else the adjusted
    p. Taking the smaller of the two would confirm noise more often than either does.
    """

    rule: Rule
    tp: int
    fp: int
    quality: float
    log_p_adjusted: float
    known_positives: int
    known_negatives: int
    census: Census
    label: str = field(default="", compare=False)
    p_permutation: float | None = None
    why_no_permutation: str = ""

    @property
    def size(self) -> int:
        return self.tp + self.fp

    @property
    def share(self) -> float | None:
        """The positives' share of the group. It is a risk only if the table is a cohort."""
        return self.tp / self.size if self.size else None

    @property
    def share_in_rest(self) -> float | None:
        """The same among the others who could be assessed."""
        rest = self.known_positives + self.known_negatives - self.size
        return (self.known_positives - self.tp) / rest if rest else None

    @property
    def unassessed(self) -> int:
        everyone = self.census.positives + self.census.negatives
        return everyone - self.known_positives - self.known_negatives

    @property
    def sensitivity(self) -> float:
        return self.tp / self.census.positives

    @property
    def false_alarm_rate(self) -> float:
        return self.fp / self.census.negatives

    @property
    def p_adjusted(self) -> float:
        return math.exp(self.log_p_adjusted)

    @property
    def deciding_test(self) -> tuple[str, float]:
        """The kind of p that the verdict rests on, and its logarithm."""
        if self.p_permutation is None:
            return "adjusted", self.log_p_adjusted
        return "permutation", math.log(self.p_permutation)

    @property
    def confirmed(self) -> bool:
        return (self.p_adjusted if self.p_permutation is None else self.p_permutation) < LEVEL

    @property
    def verdict(self) -> str:
        if not self.size:
            return EMPTY
        return CONFIRMED if self.confirmed else UNCONFIRMED

    def to_dict(self) -> dict[str, object]:
        return {
            "rule": str(self.rule),
            "label": self.label,
            **{name: getattr(self, name) for name in FIGURES},
            "why_no_permutation": self.why_no_permutation,
            "conditions": [condition.to_dict() for condition in self.rule.conditions],
        }

    @property
    def log10_p_adjusted(self) -> float:
        return self.log_p_adjusted / math.log(10)


FIGURES = (
    "tp",
    "fp",
    "quality",
    "p_adjusted",
    "log10_p_adjusted",
    "p_permutation",
    "verdict",
    "size",
    "share",
    "share_in_rest",
    "sensitivity",
    "false_alarm_rate",
    "unassessed",
)


def assess(cohort: Cohort, rule: Rule, measure: Measure, depth: int) -> Subgroup:
    """Count and test any rule, as if a search of this depth had found it."""
    cohort.require_analysable(rule.columns, rule)
    tally = cohort.tally(rule)
    tp, fp, pos, neg = (int(counts.sum()) for counts in tally)
    census = cohort.census
    quality = float(measure(tp, fp, census.positives, census.negatives))
    own = cohort.log_p(tally, rule.columns)
    log_p = float(cohort.log_p_adjusted(own, [rule.length], depth)[0])
    return Subgroup(rule, tp, fp, quality, log_p, pos, neg, census)
