"""All that the server holds for its pages: tables, cohorts, jobs and their results."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from flask import Flask
from flask_caching import Cache

from sdviz.analysis.hulls import Hulls, find_hulls
from sdviz.analysis.outcomes import class_columns
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.measures import wracc
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.core.subgroup import Subgroup, assess
from sdviz.dashboard.jobs import Jobs
from sdviz.errors import SdvizError
from sdviz.figures.theme import Picked
from sdviz.search.findings import Findings
from sdviz.search.methods import as_searched, run
from sdviz.search.settings import Settings
from sdviz.search.work import Progress
from sdviz.study import Study
from sdviz.tables.examples import Dataset, example_dataset

EXAMPLE = "example"

_CACHE = {"CACHE_TYPE": "SimpleCache", "CACHE_THRESHOLD": 300, "CACHE_DEFAULT_TIMEOUT": 30 * 86400}


class Workspace:
    def __init__(self, server: Flask) -> None:
        self._datasets = {EXAMPLE: example_dataset()}
        # Hulls have threads of their own, so that they never hold up a list.
        self.searches: Jobs[Findings] = Jobs(Cache(server, config=_CACHE), at_once=8)
        self.sweeps: Jobs[Hulls] = Jobs(Cache(server, config=_CACHE), at_once=2)
        # A drag must not touch the rows, so whatever does is remembered.
        self.classes = lru_cache(16)(lambda table: class_columns(self.dataset(table).table))
        self._cohort = lru_cache(16)(self._make_cohort)
        self._subgroup = lru_cache(1024)(self._assess)

    def add(self, dataset: Dataset) -> str:
        """Hold a table under an id that cannot be guessed."""
        table = secrets.token_urlsafe(18)
        self._datasets[table] = dataset
        return table

    def dataset(self, table: str) -> Dataset:
        if table not in self._datasets:
            raise SdvizError(
                "This table is no longer in memory. Start sdviz with the file again, and open the "
                "link that it prints."
            )
        return self._datasets[table]

    def cohort(self, study: Study) -> Cohort:
        return self._cohort(study.table, study.question)

    def letter(self, study: Study, rule: str, by_stage: bool) -> str:
        """What a group's name starts with: the stage at which it was found, or G for none.

        With all stages in view, it is the first stage that has the rule's attributes.
        """
        dataset, ticked = self.dataset(study.table), set(study.question.columns or ())
        used = set(parse_rule(rule, dataset.table.schema).columns)
        able = [stage for stage in dataset.stages if used <= set(stage.columns)]
        present = [stage for stage in able if set(stage.columns) == ticked and not by_stage]
        return next((stage.name for stage in present + able), "G")

    def picked(self, study: Study) -> list[Picked]:
        """The picks, counted in the present cohort."""
        schema, question = self.cohort(study).schema, replace(study.question, columns=None)
        groups = [
            self._subgroup(study.table, question, p.rule, study.settings.depth) for p in study.picks
        ]
        return [
            Picked(p, g, g.rule.in_words(schema)) for p, g in zip(study.picks, groups, strict=True)
        ]

    def search_tasks(self, study: Study) -> dict[str, Callable[[Progress], Findings]]:
        settings = as_searched(study.settings)
        return {_key(study, settings): partial(run, self.cohort(study), settings)}

    def hull_tasks(self, study: Study, by_stage: bool) -> dict[str, Callable[[Progress], Hulls]]:
        studies = self._at_each_stage(study) if by_stage else []
        settings = _for_hulls(study.settings)
        return {
            _key(s, settings): partial(find_hulls, self.cohort(s), settings)
            for s in (study, *studies)
        }

    def findings(self, study: Study) -> Findings | None:
        return self.searches.result(_key(study, as_searched(study.settings)))

    def hulls(self, study: Study) -> Hulls | None:
        return self.sweeps.result(_key(study, _for_hulls(study.settings)))

    def hulls_by_stage(self, study: Study) -> dict[str, Hulls]:
        """The stages whose hulls are ready, by title."""
        pairs = zip(self.dataset(study.table).stages, self._at_each_stage(study), strict=True)
        return {
            f"{s.name}: {s.title}": hulls for s, staged in pairs if (hulls := self.hulls(staged))
        }

    def close(self) -> None:
        self.searches.close()
        self.sweeps.close()

    def _at_each_stage(self, study: Study) -> list[Study]:
        stages = self.dataset(study.table).stages
        return [replace(study, question=replace(study.question, columns=s.columns)) for s in stages]

    def _make_cohort(self, table: str, question: Question) -> Cohort:
        return make_cohort(self.dataset(table).table, question)

    def _assess(self, table: str, question: Question, rule: str, depth: int) -> Subgroup:
        cohort = self._cohort(table, question)
        return assess(cohort, parse_rule(rule, cohort.schema), wracc, depth)


def _for_hulls(settings: Settings) -> Settings:
    """Hulls keep their own least TP and cut-offs, whatever the list uses."""
    return Settings(depth=settings.depth, width=settings.width, negations=settings.negations)


def _key(study: Study, settings: Settings) -> str:
    # A table never changes under its id, so the id stands for its content.
    question = replace(study.question, columns=tuple(sorted(study.question.columns or ())))
    return hashlib.sha256(repr((study.table, question, settings)).encode()).hexdigest()
