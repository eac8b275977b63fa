"""A table in memory, with all that has been worked out from its rows."""

from dataclasses import replace
from functools import cached_property, lru_cache

from sdviz.analysis.factors import Factors, factors
from sdviz.analysis.leaks import Leak, find_leaks
from sdviz.analysis.outcomes import Classes, class_columns
from sdviz.analysis.profile import Profile, profile
from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.measures import wracc
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.core.rule import Rule
from sdviz.core.subgroup import Subgroup, assess
from sdviz.tables.identifiers import repeating_identifier
from sdviz.tables.schema import Table


class Opened:
    """A drag must not touch the rows, so whatever does is remembered, and freed with the table."""

    def __init__(self, table: Table) -> None:
        self.table, self.schema = table, table.schema
        self._cohorts = lru_cache(12)(self._cohort)
        self.subgroup = lru_cache(1024)(self._subgroup)
        self.factors = lru_cache(32)(self._factors)
        self._leaks = lru_cache(12)(lambda question: find_leaks(self.cohort(question)))

    def cohort(self, question: Question, errors: ScoreErrors | None = None) -> Cohort:
        return self._cohorts(question, errors)

    @cached_property
    def classes(self) -> Classes:
        return class_columns(self.table)

    @cached_property
    def repeating(self) -> tuple[str, int] | None:
        return repeating_identifier(self.table)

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

    def _cohort(self, question: Question, errors: ScoreErrors | None) -> Cohort:
        if errors is not None:
            return errors.cohort(self.cohort(question))
        # A ticked column may since have changed its kind, or be gone from the file.
        usable = self.attributes(question)
        ticked = usable if question.columns is None else question.columns
        columns = tuple(name for name in ticked if name in usable)
        return make_cohort(self.table, replace(question, columns=columns, ignore=()))

    def _subgroup(
        self, question: Question, errors: ScoreErrors | None, rule: str, depth: int
    ) -> Subgroup:
        return assess(self.cohort(question, errors), parse_rule(rule, self.schema), wracc, depth)

    def _factors(self, question: Question, errors: ScoreErrors | None, rule: Rule) -> Factors:
        return factors(self.cohort(question, errors), rule)
