"""Running a score on a cohort. Its errors are false alarms and misses, never FP and TP."""

from dataclasses import dataclass

import numpy as np

from sdviz.analysis.scoring.score import DECIMALS, Score
from sdviz.core.arrays import Floats, Mask
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition
from sdviz.core.logic import Truth, parse_formula, truth
from sdviz.core.parsing import parse_rule, read_value
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError, listing


@dataclass(frozen=True)
class Performance:
    """Cases by their true class and the score's answer. None of the counts includes `excluded`.

    `unassessed` cases have a rule that a missing value left unknown. It gave them no points.
    """

    found: int
    misses: int
    false_alarms: int
    cleared: int
    unassessed: int
    excluded: int

    @property
    def errors(self) -> int:
        return self.misses + self.false_alarms

    @property
    def sensitivity(self) -> float | None:
        return self.found / (self.found + self.misses) if self.found + self.misses else None

    @property
    def specificity(self) -> float | None:
        without = self.cleared + self.false_alarms
        return self.cleared / without if without else None


@dataclass(frozen=True, eq=False, repr=False)
class ScoreRun:
    """`actual`, `established` and `counted` are by unit of the cohort.

    `totals` are the points of each row of the table, and `fired` holds the rows that meet each of
    the diagnosis's rules, by the rule's place in the score.
    """

    cohort: Cohort
    score: Score
    diagnosis: str
    performance: Performance
    notices: tuple[str, ...]
    actual: Mask
    established: Mask
    counted: Mask
    totals: Floats
    fired: dict[int, Mask]


def run_score(cohort: Cohort, score: Score, diagnosis: str | None = None) -> ScoreRun:
    """Run the rules of one diagnosis: by default, the one that names the cohort's positives.

    A bag is established as it is covered: by enough rows, each summed alone.
    """
    classes = {name: _class_named(cohort, name) for name in score.diagnoses}
    diagnosis, actual = _chosen(cohort, classes, diagnosis)
    totals = np.zeros(len(cohort.table.frame), np.int64)
    unknown = np.zeros(len(totals), dtype=bool)
    fired = {}
    for place, rule in enumerate(score.rules):
        if rule.diagnosis == diagnosis:
            fired[place], false = _truth(cohort, rule.condition, place)
            totals += fired[place] * _whole(rule.points)
            unknown |= ~(fired[place] | false)

    established = cohort.units(totals > _whole(score.threshold(diagnosis)))
    counted = _counted(cohort, score)
    sides = [has & says for has in (actual, ~actual) for says in (established, ~established)]
    tallied = [units & counted for units in (*sides, cohort.units(unknown, 1))] + [~counted]
    performance = Performance(*(int(np.count_nonzero(units)) for units in tallied))
    notices = tuple(
        f"'{name}' is no class of the outcome, so its rules were not run."
        for name, units in classes.items()
        if units is None
    )
    points = totals / 10**DECIMALS
    return ScoreRun(
        cohort, score, diagnosis, performance, notices, actual, established, counted, points, fired
    )


def _whole(points: float) -> int:
    return round(points * 10.0**DECIMALS)


def _truth(cohort: Cohort, condition: str, place: int) -> Truth:
    try:
        formula = parse_formula(condition, cohort.schema)
        cohort.require_analysable(formula.columns, condition)
    except SdvizError as error:
        raise SdvizError(f"Rule {place + 1} of the score: {error}") from None
    return truth(formula, cohort.table)


def _counted(cohort: Cohort, score: Score) -> Mask:
    rows = len(cohort.table.frame)
    if score.excluded and score.excluded[-1] >= rows:
        raise SdvizError(
            f"The score excludes case {score.excluded[-1] + 1:,}, and the table has {rows:,} rows. "
            "Remove the exclusions that were made for another table."
        )
    return ~cohort.units(np.isin(np.arange(rows), score.excluded), 1)


def _class_named(cohort: Cohort, name: str) -> Mask | None:
    """The units that have a diagnosis: a value of the outcome's column, or the outcome's rule."""
    if name.strip().casefold() == cohort.census.positive_name.casefold():
        return cohort.positive
    column = cohort.schema.column(cohort.outcome_columns[0])
    try:
        rule = Rule((Condition(column.name, "=", read_value(column, name)),))
    except SdvizError:
        try:
            rule = parse_rule(name, cohort.schema)
        except SdvizError:
            return None
    units = cohort.units(rule.holds(cohort.table), 1)
    return units if units.any() and rule.columns == cohort.outcome_columns else None


def _chosen(
    cohort: Cohort, classes: dict[str, Mask | None], diagnosis: str | None
) -> tuple[str, Mask]:
    """The diagnosis as the score spells it, and who has it."""
    wanted = cohort.census.positive_name if diagnosis is None else str(diagnosis)
    actual = _class_named(cohort, wanted)
    if actual is None:
        raise SdvizError(
            f"The diagnosis '{wanted}' is no class of the outcome among these cases. "
            f"Name it as the table does, such as '{cohort.census.positive_name}'."
        )
    names = [name for name, has in classes.items() if has is not None and (has == actual).all()]
    if len(names) > 1:
        raise SdvizError(f"The diagnoses {listing(names)} are one class. Write it in one way.")
    if not names and classes and diagnosis is None:
        raise SdvizError(
            f"The score has no rule for '{wanted}', only for {listing(classes)}. Name the "
            "diagnosis as the table does, or choose the outcome that the score is for."
        )
    return (names[0] if names else wanted), actual
