"""What the features are given: a table, and the results that later steps start from."""

import hashlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

import sdviz
from benchmarks.tables import Source
from sdviz.analysis.contributions import is_numeric_bound
from sdviz.analysis.hulls import Hulls, find_hulls
from sdviz.analysis.scoring.score import Score, ScoreRule
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.measures import wracc
from sdviz.core.question import Question
from sdviz.core.rule import Rule
from sdviz.search.findings import Findings
from sdviz.search.methods import run
from sdviz.search.settings import Settings
from sdviz.study import Study
from sdviz.study.file import File
from sdviz.study.picks import only
from sdviz.study.saving import study_bytes
from sdviz.tables.frames import as_table


@dataclass(frozen=True)
class Case:
    """Each part is made when it is first asked for, which is before the clock starts."""

    source: Source

    @cached_property
    def frame(self) -> pd.DataFrame:
        return sdviz.read_table(self.source.path)

    @property
    def question(self) -> dict[str, str | float | None]:
        return {"target": self.source.target, "positive": self.source.positive}

    @cached_property
    def cohort(self) -> Cohort:
        return make_cohort(as_table(self.frame), Question(**self.question))

    @cached_property
    def findings(self) -> Findings:
        return run(self.cohort, Settings())

    @cached_property
    def fuzzy_findings(self) -> Findings:
        return run(self.cohort, Settings(method="nmeef", evaluations=1_000))

    @cached_property
    def hulls(self) -> Hulls:
        return find_hulls(self.cohort, Settings())

    @cached_property
    def rules(self) -> list[Rule]:
        """Twenty large groups of three conditions, each with a cut-off."""
        groups = sorted(self.findings.every(wracc), key=lambda group: -group.quality)
        rules = (group.rule for group in groups if group.rule.length == 3)
        return [rule for rule in rules if self.bounds(rule)][:20]

    @property
    def rule(self) -> Rule:
        return self.rules[0]

    def bounds(self, rule: Rule) -> list[int]:
        """The places of the conditions that have a cut-off."""
        return [i for i, c in enumerate(rule.conditions) if is_numeric_bound(c, self.cohort.schema)]

    @cached_property
    def report_files(self) -> tuple[Path, Path, Path]:
        """A saved study with three groups, its table, and where the report may go."""
        path, folder = self.source.path, Path(self._scratch.name)
        file = File("", path.name, hashlib.sha256(path.read_bytes()).hexdigest())
        study = Study(file, question=Question(**self.question), confirmed=True)
        picks = only((), [(str(rule), "G") for rule in self.rules[:3]])
        (folder / "study.json").write_bytes(study_bytes(study.with_picks(picks)))
        return folder / "study.json", path, folder / "report.html"

    @cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory()

    @cached_property
    def score(self) -> Score:
        diagnosis = self.cohort.census.positive_name
        return Score(tuple(ScoreRule(diagnosis, str(rule), 5) for rule in self.rules))


# A feature prepares the call to time, anew for each run. None says that it does not suit the table.
Feature = Callable[[Case], Callable[[], object] | None]
