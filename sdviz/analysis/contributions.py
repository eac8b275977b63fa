"""What each condition of a rule adds, and what another cut-off would give."""

import math
from dataclasses import dataclass

import numpy as np

from sdviz.core.arrays import Floats, Ints
from sdviz.core.cohort import Cohort, count_runs
from sdviz.core.condition import Condition, Op, is_known
from sdviz.core.measures import Measure, binomial
from sdviz.core.rule import MIRRORED, Rule
from sdviz.core.significance import LEVEL
from sdviz.core.subgroup import Subgroup, assess
from sdviz.errors import SdvizError
from sdviz.search.cuts import cut_offs
from sdviz.search.settings import Settings
from sdviz.tables.schema import Schema

CURVE_CUTS = 99


@dataclass(frozen=True)
class Contribution:
    """A condition against the group `without` it, among the units that have a value for it.

    `removed_positives` and `removed_negatives` have a value and fail it. `unassessed` units meet
    the conditions on other columns and have no value. `log_p` is not adjusted.
    """

    condition: Condition
    without: Subgroup
    removed_positives: int
    removed_negatives: int
    unassessed: int
    log_p: float
    log_p_adjusted: float

    @property
    def p_adjusted(self) -> float:
        return math.exp(self.log_p_adjusted)

    @property
    def confirmed(self) -> bool:
        return self.p_adjusted < LEVEL


@dataclass(frozen=True)
class Curve:
    """The whole rule's TP and FP at ascending cut-offs. `cuts[present]` is the rule's own."""

    condition: Condition
    cuts: tuple[float, ...]
    tp: tuple[int, ...]
    fp: tuple[int, ...]
    present: int

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(tp + fp for tp, fp in zip(self.tp, self.fp, strict=True))

    @property
    def shares(self) -> tuple[float | None, ...]:
        return tuple(tp / n if n else None for tp, n in zip(self.tp, self.sizes, strict=True))


def contributions(
    cohort: Cohort, rule: Rule, measure: Measure = binomial, depth: int = Settings.depth
) -> tuple[Contribution, ...]:
    """One for each condition, in the rule's order. `measure` gives `without` its quality.

    Each p is adjusted for all the conditions that could have been added to the others. It is
    never below the whole rule's, since the search chose the others too.
    """
    cohort.require_analysable(rule.columns, rule)
    covered = cohort.cover(rule)
    whole = assess(cohort, rule, measure, depth).log_p_adjusted
    found = []
    for place, condition in enumerate(rule.conditions):
        parent, known = rule.without(place), (condition.column,)
        among = cohort.cover(parent, known)
        own = cohort.log_p(cohort.tally_among(covered, among, rule.columns), rule.columns)
        # The other bound of an interval would hide the missing values from this one.
        elsewhere = Rule(tuple(c for c in rule.conditions if c.column != condition.column))
        found.append(
            Contribution(
                condition,
                assess(cohort, parent, measure, depth),
                *cohort.count(among & ~covered),
                sum(cohort.count(cohort.cover(elsewhere) & ~cohort.cover(elsewhere, known))),
                float(own[0]),
                max(whole, float(cohort.log_p_adjusted(own, [len(condition.values)], depth)[0])),
            )
        )
    return tuple(found)


def is_numeric_bound(condition: Condition, schema: Schema) -> bool:
    return condition.op in MIRRORED and schema.column(condition.column).kind == "numeric"


def cut_off_curve(cohort: Cohort, rule: Rule, place: int) -> Curve:
    """Move the bound `rule.conditions[place]` over round cut-offs, and keep the rest as it is."""
    cohort.require_analysable(rule.columns, rule)
    if not 0 <= place < len(rule.conditions):
        raise SdvizError(f"The rule '{rule}' has no condition at place {place}. Count from 0.")
    condition = rule.conditions[place]
    if not is_numeric_bound(condition, cohort.schema):
        raise SdvizError(f"'{Rule((condition,))}' has no cut-off. Choose a bound on a number.")
    column = cohort.schema.column(condition.column)
    rows = rule.without(place).holds(cohort.table)
    values = cohort.deciding_values(column.name, rows, highest=condition.op[0] == ">")
    known = is_known(values)
    everyone, positives = (np.sort(values.compress(k)) for k in (known, known & cohort.positive))
    present = float(condition.values[0])
    cuts = sorted({present, *cut_offs(*count_runs(everyone), column, CURVE_CUTS).tolist()})
    size, tp = (_meeting(side, condition.op, cuts) for side in (everyone, positives))
    fp = size - tp
    return Curve(
        condition, tuple(cuts), tuple(tp.tolist()), tuple(fp.tolist()), cuts.index(present)
    )


def _meeting(ascending: Floats, op: Op, cuts: list[float]) -> Ints:
    """How many of the values meet the bound at each cut-off."""
    below = ascending.searchsorted(cuts, "right" if op in ("<=", ">") else "left")
    return below if op[0] == "<" else len(ascending) - below
