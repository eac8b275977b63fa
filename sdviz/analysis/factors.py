"""Principal and supporting factors: a group's true positives against all negatives.

The p-values are not adjusted, and the group was chosen on the same data. They are exploratory.
"""

import math
from dataclasses import dataclass

from scipy.special import log_ndtr

from sdviz.analysis.characteristic import characteristic
from sdviz.core.arrays import Mask
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition
from sdviz.core.measures import binomial
from sdviz.core.rule import Rule
from sdviz.core.significance import LEVEL, mantel_haenszel_z


@dataclass(frozen=True)
class Factor:
    """It holds for `positives` of the `known_positives` true positives that have a value for it,
    and for `negatives` of all `known_negatives`.

    `z` is the signed root of chi-square, without Yates's term: Pearson's for rows, and for bags
    Mantel and Haenszel's over bags with a like number of known rows.
    """

    condition: Condition
    positives: int
    known_positives: int
    negatives: int
    known_negatives: int
    z: float

    @property
    def positive_share(self) -> float | None:
        return self.positives / self.known_positives if self.known_positives else None

    @property
    def negative_share(self) -> float | None:
        return self.negatives / self.known_negatives if self.known_negatives else None

    @property
    def phi(self) -> float:
        return self.z / math.sqrt(max(self.known_positives + self.known_negatives, 1))

    @property
    def chi_square(self) -> float:
        return self.z**2

    @property
    def log_p(self) -> float:
        return min(0.0, math.log(2) + float(log_ndtr(-abs(self.z))))

    @property
    def p(self) -> float:
        return math.exp(self.log_p)


@dataclass(frozen=True)
class Factors:
    """`principal` are the rule's conditions in its order, and `supporting` fall by phi."""

    principal: tuple[Factor, ...]
    supporting: tuple[Factor, ...]

    @property
    def query(self) -> tuple[Condition, ...]:
        return tuple(factor.condition for factor in (*self.principal, *self.supporting))


def factors(cohort: Cohort, rule: Rule) -> Factors:
    """Supporting factors come from the searched columns that the rule does not use."""
    cohort.require_analysable(rule.columns, rule)
    compared = cohort.cover(rule) | ~cohort.positive
    candidates = [
        _factor(cohort, condition, compared)
        for name in cohort.columns
        if name not in rule.columns
        for condition in characteristic(cohort, cohort.schema.column(name), compared)
    ]
    supporting = [factor for factor in candidates if factor.phi > 0 and factor.p < LEVEL]
    return Factors(
        tuple(_factor(cohort, condition, compared) for condition in rule.conditions),
        tuple(sorted(supporting, key=lambda factor: -factor.phi)),
    )


def _factor(cohort: Cohort, condition: Condition, compared: Mask) -> Factor:
    met, known = cohort.cover(Rule((condition,))), cohort.cover(Rule(()), (condition.column,))
    tally = cohort.tally_among(compared & met, compared & known, (condition.column,))
    tp, fp, pos, neg = (int(counts.sum()) for counts in tally)
    z = mantel_haenszel_z(tally)[0] if cohort.has_repeats else binomial(tp, fp, pos, neg)
    return Factor(condition, tp, pos, fp, neg, float(z))
