"""An applied study with the server's jobs behind it: what the panels draw from."""

from dataclasses import replace
from functools import partial

from sdviz.analysis.hulls import Hulls, find_hulls
from sdviz.applied.opened import Opened
from sdviz.applied.study import AppliedStudy
from sdviz.core.cohort import Cohort
from sdviz.core.question import Question
from sdviz.dashboard.service.jobs import Tasks, key_of
from sdviz.dashboard.service.work import Work
from sdviz.evidence.permutation import Chance, shuffle_test
from sdviz.evidence.validation import CrossValidation
from sdviz.search.description import describe
from sdviz.search.findings import Findings
from sdviz.search.methods import as_searched, run
from sdviz.search.settings import Settings
from sdviz.study import Study


def within_settings(rule: str) -> Settings:
    return Settings(start=rule, depth=2, width=100)


class View(AppliedStudy):
    def __init__(self, study: Study, opened: Opened, work: Work) -> None:
        super().__init__(study, opened)
        self._work = work
        self.chance = work.shuffles.first(self.chance_tasks())

    def search_tasks(self) -> Tasks[Findings]:
        settings = as_searched(self.study.settings)
        return {self._key(self.study.question, settings): partial(run, self.cohort, settings)}

    def findings(self) -> Findings | None:
        return self._work.searches.first(self.search_tasks())

    def origin(self) -> str:
        """Where a group picked from the list comes from."""
        findings = self.findings()
        return describe(self.cohort, self.study.settings, bool(findings and findings.exact))

    def within_tasks(self) -> Tasks[Findings]:
        if self.focused is None:
            return {}
        settings = within_settings(self.focused.pick.rule)
        return {self._key(self.study.question, settings): partial(run, self.cohort, settings)}

    def hull_tasks(self, by_stage: bool) -> Tasks[Hulls]:
        questions = [self.study.question, *(self._stages().values() if by_stage else ())]
        settings = self.hull_settings
        return {
            self._key(q, settings): partial(find_hulls, self._cohort(q), settings)
            for q in questions
        }

    def hulls(self, question: Question | None = None) -> Hulls | None:
        return self._work.sweeps.result(
            self._key(question or self.study.question, self.hull_settings)
        )

    def hulls_by_stage(self) -> dict[str, Hulls]:
        """The stages whose hulls are ready, by title."""
        return {title: hulls for title, q in self._stages().items() if (hulls := self.hulls(q))}

    def chance_tasks(self) -> Tasks[Chance]:
        """The test takes in every column, so it serves all stages."""
        if not (shuffles := self.study.plan.shuffles):
            return {}
        plain, question = Settings(), replace(self.study.question, columns=None, ignore=())
        settings = replace(
            self.study.settings, measure=plain.measure, g=plain.g, c=plain.c, top=plain.top
        )
        test = partial(shuffle_test, self.cohort, settings, shuffles, executor=self._work.executor)
        return {self._key(question, settings, shuffles): test}

    def crossval_tasks(self) -> Tasks[CrossValidation]:
        if not (folds := self.study.plan.folds):
            return {}
        task = partial(self.cross_validate, executor=self._work.executor)
        return {self._key(self.study.question, self.study.settings, folds): task}

    def cross_validation(self) -> CrossValidation | None:
        return self._work.folds.first(self.crossval_tasks())

    def _cohort(self, question: Question) -> Cohort:
        return self.opened.cohort(question, self.study.errors)

    def _stages(self) -> dict[str, Question]:
        asked = {
            f"{stage.name}: {stage.title}".strip(": "): replace(
                self.study.question, columns=stage.columns
            )
            for stage in self.study.stages
        }
        return {title: q for title, q in asked.items() if self._cohort(q).columns}

    def _key(self, question: Question, *how: object) -> str:
        searched = replace(question, columns=self._cohort(question).columns, ignore=())
        study = self.study
        return key_of(study.file, study.reading, study.split, searched, study.errors, *how)
