"""A study together with its open table: what the views draw from."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from sdviz.analysis.hulls import Hulls, find_hulls
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.core.subgroup import Subgroup
from sdviz.dashboard.service.jobs import Jobs, Tasks, key_of
from sdviz.dashboard.service.opened import Opened
from sdviz.errors import SdvizError
from sdviz.figures.theme import Picked
from sdviz.search.findings import Findings
from sdviz.search.methods import as_searched, run
from sdviz.search.settings import Settings
from sdviz.study import Study


class View:
    def __init__(
        self, study: Study, opened: Opened, searches: Jobs[Findings], sweeps: Jobs[Hulls]
    ) -> None:
        self.study, self.opened, self.schema = study, opened, opened.schema
        self.cohort = opened.cohort(study.question)
        self.census = self.cohort.census
        self._searches, self._sweeps = searches, sweeps

    def subgroup(self, rule: str) -> Subgroup:
        question = replace(self.study.question, columns=None, ignore=())
        return self.opened.subgroup(question, rule, self.study.settings.depth)

    @cached_property
    def picked(self) -> list[Picked]:
        """The picks, counted in this cohort. One that no longer fits the columns is kept unseen."""
        picked = []
        for pick in self.study.picks:
            with suppress(SdvizError):
                group = self.subgroup(pick.rule)
                picked.append(Picked(pick, group, group.rule.in_words(self.schema)))
        return picked

    def letter(self, rule: str, by_stage: bool = False) -> str:
        """What a group's name starts with: the stage at which it was found, or G for none.

        With all stages in view, it is the first stage that has the rule's attributes.
        """
        ticked = set(self.study.question.columns or ())
        used = set(parse_rule(rule, self.schema).columns)
        able = [stage for stage in self.study.stages if used <= set(stage.columns)]
        present = [stage for stage in able if set(stage.columns) == ticked and not by_stage]
        return next((stage.name for stage in present + able), "G")

    def search_tasks(self) -> Tasks[Findings]:
        settings = as_searched(self.study.settings)
        return {self._key(self.study.question, settings): partial(run, self.cohort, settings)}

    def findings(self) -> Findings | None:
        return self._searches.result(*self.search_tasks())

    def hull_tasks(self, by_stage: bool) -> Tasks[Hulls]:
        questions = [self.study.question, *(self._stages().values() if by_stage else ())]
        settings = self._hull_settings
        return {
            self._key(q, settings): partial(find_hulls, self.opened.cohort(q), settings)
            for q in questions
        }

    def hulls(self, question: Question | None = None) -> Hulls | None:
        return self._sweeps.result(self._key(question or self.study.question, self._hull_settings))

    def hulls_by_stage(self) -> dict[str, Hulls]:
        """The stages whose hulls are ready, by title."""
        return {title: hulls for title, q in self._stages().items() if (hulls := self.hulls(q))}

    @property
    def _hull_settings(self) -> Settings:
        """Hulls keep their own least TP and cut-offs, whatever the list uses."""
        chosen = self.study.settings
        return Settings(
            depth=chosen.depth, width=chosen.width, negations=chosen.negations, force=chosen.force
        )

    def _stages(self) -> dict[str, Question]:
        asked = {
            f"{stage.name}: {stage.title}".strip(": "): replace(
                self.study.question, columns=stage.columns
            )
            for stage in self.study.stages
        }
        return {title: q for title, q in asked.items() if self.opened.cohort(q).columns}

    def _key(self, question: Question, settings: Settings) -> str:
        searched = replace(question, columns=self.opened.cohort(question).columns, ignore=())
        return key_of(self.study.file, self.study.reading, searched, settings)
