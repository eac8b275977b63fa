"""A table in memory, with all that has been worked out from its rows."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from sdviz.analysis.codes import LikelyCode, likely_codes
from sdviz.analysis.factors import Factors, factors
from sdviz.analysis.leaks import Leak, find_leaks
from sdviz.analysis.outcomes import Classes, class_columns
from sdviz.analysis.profile import Profile, profile
from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.analysis.scoring.running import ScoreRun, run_score
from sdviz.analysis.scoring.score import Score
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.measures import wracc
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.core.rule import Rule
from sdviz.core.subgroup import Subgroup, assess
from sdviz.errors import SdvizError
from sdviz.evidence.estimates import Estimates, estimates
from sdviz.evidence.holdout import Split
from sdviz.evidence.permutation import why_untestable
from sdviz.tables.identifiers import repeating_identifier
from sdviz.tables.schema import Table
from sdviz.tables.subset import subset


class Opened:
    """A drag must not touch the rows, so whatever does is remembered, and freed with the table.

    `table` lacks the rows that `split` sets aside. Its index gives each row's place in the file.
    """

    def __init__(self, whole: Table, split: Split | None = None) -> None:
        self._whole, self._held = whole, None if split is None else split.held(whole)
        self.table = whole if self._held is None else subset(whole, ~self._held)
        self.schema, self.file_schema = self.table.schema, whole.schema
        self.split_columns = split.columns(whole) if split else ()
        self.held_count = len(whole.frame) - len(self.table.frame)
        self._cohorts = lru_cache(12)(self._cohort)
        self.subgroup = lru_cache(1024)(self._subgroup)
        self.factors = lru_cache(32)(self._factors)
        self.estimates = lru_cache(64)(self._estimates)
        self.why_untestable = lru_cache(32)(
            lambda question, errors, settings: why_untestable(
                self.cohort(question, errors), settings
            )
        )
        self._leaks = lru_cache(12)(lambda question: find_leaks(self.cohort(question)))

    def cohort(self, question: Question, errors: ScoreErrors | None = None) -> Cohort:
        return self._cohorts(question, errors)

    def require_fit(self, split: Split, question: Question) -> None:
        """Refuse a split that holds out nobody, or after which the question has no answer."""
        rest = subset(self._whole, ~split.checked(self._whole))
        try:
            cohort = make_cohort(rest, replace(question, columns=None, ignore=()))
        except SdvizError as error:
            raise SdvizError(f"Without those rows the question fails. {error}") from None
        if set(split.columns(self._whole)) & set(cohort.outcome_columns):
            raise SdvizError(
                "A hold-out chosen by the outcome would bias both parts. Leave it out of the rule."
            )

    @cached_property
    def unsealed(self) -> Table | None:
        """The rows set aside. Only a recorded opening may ask for them."""
        return subset(self._whole, self._held) if self._held is not None else None

    @cached_property
    def classes(self) -> Classes:
        return class_columns(self.table)

    @cached_property
    def repeating(self) -> tuple[str, int] | None:
        return repeating_identifier(self.table)

    @cached_property
    def likely_codes(self) -> list[LikelyCode]:
        return list(likely_codes(self.table))

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        return {column.name: profile(self.table, column) for column in self.schema.columns}

    def attributes(self, question: Question) -> dict[str, str]:
        """The titles of the columns that can be analysed and have not been left out."""
        usable = (column for column in self.schema.columns if column.analysable)
        return {c.name: c.title for c in usable if c.name not in question.ignore}

    def leaks(self, question: Question) -> list[Leak]:
        """Those among the searched columns that give the outcome away."""
        searched = self.cohort(question).columns
        everywhere = self._leaks(replace(question, columns=None, ignore=()))
        return [leak for leak in everywhere if leak.column in searched]

    def run(self, question: Question, score: Score) -> ScoreRun:
        return run_score(self.cohort(question), self._placed(score))

    def _placed(self, score: Score) -> Score:
        return score_for(self.table, score) if self.held_count else score

    def _cohort(self, question: Question, errors: ScoreErrors | None) -> Cohort:
        if errors is not None:
            return replace(errors, score=self._placed(errors.score)).cohort(self.cohort(question))
        # A ticked column may since have changed its kind, or be gone from the file.
        usable = self.attributes(question)
        ticked = usable if question.columns is None else question.columns
        columns = tuple(name for name in ticked if name in usable)
        return make_cohort(self.table, replace(question, columns=columns, ignore=()))

    def _subgroup(
        self, question: Question, errors: ScoreErrors | None, rule: str, depth: int
    ) -> Subgroup:
        return assess(self.cohort(question, errors), parse_rule(rule, self.schema), wracc, depth)

    def _estimates(
        self, question: Question, errors: ScoreErrors | None, rule: Rule, *plan: Any
    ) -> Estimates:
        return estimates(self.cohort(question, errors), rule, *plan)

    def _factors(self, question: Question, errors: ScoreErrors | None, rule: Rule) -> Factors:
        return factors(self.cohort(question, errors), rule)


def score_for(part: Table, score: Score) -> Score:
    """A study excludes cases by their place in the file, and a run by their place in its table."""
    places = part.frame.index.get_indexer(pd.Index(score.excluded, dtype="int64"))
    return replace(score, excluded=tuple(places[places >= 0].tolist()))
