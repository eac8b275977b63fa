"""What a report is made of. Whatever has not been worked out yet is, when it is needed."""

from dataclasses import dataclass

from sdviz.analysis.hulls import Hulls, find_hulls
from sdviz.applied.study import AppliedStudy
from sdviz.errors import SdvizError
from sdviz.evidence.executors import Executor
from sdviz.evidence.permutation import shuffle_test
from sdviz.evidence.validation import CrossValidation
from sdviz.search.work import Progress
from sdviz.tables.schema import Table


@dataclass(frozen=True)
class Materials:
    """`second` is the hold-out's file. Patients' rows are shown only `with_cases`."""

    applied: AppliedStudy
    second: Table | None = None
    hulls: Hulls | None = None
    validation: CrossValidation | None = None
    with_cases: bool = False
    executor: Executor | None = None

    def judged(self, progress: Progress) -> AppliedStudy:
        """The study with the test against chance, if it asks for one."""
        applied, study = self.applied, self.applied.study
        if not applied.picked:
            raise SdvizError("No group is picked, so there is nothing to report. Tick some first.")
        if applied.chance or not study.plan.shuffles:
            return applied
        test = applied.cohort, study.settings, study.plan.shuffles, progress, self.executor
        return AppliedStudy(study, applied.opened, shuffle_test(*test))

    def found_hulls(self, progress: Progress) -> Hulls | str:
        """The hulls, or why there are none."""
        try:
            return self.hulls or find_hulls(
                self.applied.cohort, self.applied.hull_settings, progress
            )
        except SdvizError as error:
            return str(error)

    def cross_validated(self, progress: Progress) -> CrossValidation | str:
        """The cross-validation, or why it failed, or "" if none is asked for."""
        if not self.applied.study.plan.folds:
            return ""
        try:
            return self.validation or self.applied.cross_validate(progress, self.executor)
        except SdvizError as error:
            return str(error)
