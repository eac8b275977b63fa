"""A score's errors as an outcome to explore, and the rules that fire among them."""

from dataclasses import dataclass

from sdviz.analysis.scoring.running import ScoreRun, run_score
from sdviz.analysis.scoring.score import Score, ScoreRule
from sdviz.core.cohort import Cohort
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError, suggestion

KINDS = ("false alarms", "misses", "both")


@dataclass(frozen=True)
class ScoreErrors:
    """The arguments of `run_score` and `error_cohort` as one value."""

    score: Score
    kind: str = "both"
    restricted: bool = False
    diagnosis: str | None = None

    def run(self, cohort: Cohort) -> ScoreRun:
        return run_score(cohort, self.score, self.diagnosis)

    def cohort(self, cohort: Cohort) -> Cohort:
        return error_cohort(self.run(cohort), self.kind, self.restricted)


@dataclass(frozen=True)
class Firing:
    """The score's rule at `place` fires for `in_errors` of a group's `errors`, and for
    `in_others` of the `others`: all the cases that those errors are compared with."""

    place: int
    rule: ScoreRule
    in_errors: int
    errors: int
    in_others: int
    others: int

    @property
    def error_share(self) -> float | None:
        return self.in_errors / self.errors if self.errors else None

    @property
    def other_share(self) -> float:
        return self.in_others / self.others


def error_cohort(run: ScoreRun, kind: str = "both", restricted: bool = False) -> Cohort:
    """The same table, with the score's errors as the positives and excluded cases left out.

    Among all cases, a group of misses may only describe who is ill. `restricted` compares misses
    with the correctly found, and false alarms with the correctly cleared.
    """
    if kind not in KINDS:
        raise SdvizError(f"There is no kind of error '{kind}'. {suggestion(str(kind), KINDS)}")
    wrong, kept, names = run.actual != run.established, run.counted, ("errors", "correct")
    if kind != "both":
        at_risk = run.actual if kind == "misses" else ~run.actual
        wrong, names = wrong & at_risk, (kind, "other cases")
        if restricted:
            kept = kept & at_risk
            names = kind, "correctly found" if kind == "misses" else "correctly cleared"
    if not wrong[kept].any():
        raise SdvizError(f"The score has no {names[0]} here, so there are none to explore.")
    if wrong[kept].all():
        raise SdvizError(
            f"All these cases are {names[0]}, so there is nothing to compare them with. "
            "Check the score's threshold."
        )
    return run.cohort.with_outcome(wrong, kept, names)


def firings(run: ScoreRun, errors: Cohort, rule: Rule) -> tuple[Firing, ...]:
    """How often each of the score's rules fires among the errors that `rule` covers.

    `errors` is an error cohort of this run. First come the rules that fire most in excess of how
    often they do among its other cases.
    """
    errors.require_analysable(rule.columns, rule)
    compared = errors.cover(rule) | ~errors.positive
    wrong, others = errors.count(compared)
    found = []
    for place, rows in run.fired.items():
        in_errors, in_others = errors.count(compared & errors.units(rows))
        found.append(Firing(place, run.score.rules[place], in_errors, wrong, in_others, others))
    return tuple(sorted(found, key=lambda f: f.in_others * wrong - f.in_errors * others))
