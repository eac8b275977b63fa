"""A study together with its open table."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from sdviz.analysis.factors import Factors
from sdviz.analysis.outcomes import count_at_each_step
from sdviz.analysis.scoring.running import ScoreRun
from sdviz.analysis.scoring.score import Score
from sdviz.applied.opened import Opened
from sdviz.core.condition import Condition
from sdviz.core.parsing import parse_rule
from sdviz.core.rule import Rule
from sdviz.core.subgroup import Subgroup
from sdviz.errors import SdvizError, listing
from sdviz.evidence.crossval import cross_validate
from sdviz.evidence.estimates import Estimates
from sdviz.evidence.executors import Executor
from sdviz.evidence.permutation import Chance
from sdviz.evidence.validation import CrossValidation
from sdviz.figures.theme import Picked
from sdviz.search.settings import Settings
from sdviz.search.work import Progress
from sdviz.study import Study
from sdviz.study.picks import Pick, revised, toggled


class AppliedStudy:
    """`chance` is the test against chance for this question and these settings, if it has run."""

    def __init__(self, study: Study, opened: Opened, chance: Chance | None = None) -> None:
        self.opened, self.schema = opened, opened.schema
        try:
            self.cohort = opened.cohort(study.question, study.errors)
        except SdvizError:
            # A fix may have left no errors to explore, and then the outcome itself is shown.
            study = replace(study, exploring=None)
            self.cohort = opened.cohort(study.question)
        self.study, self.census, self.chance = study, self.cohort.census, chance

    def subgroup(self, rule: str) -> Subgroup:
        study = self.study
        depth = max([study.settings.depth, *(p.depth for p in study.picks if p.rule == rule)])
        group = self.opened.subgroup(study.question, study.errors, rule, depth)
        if self.chance and depth > study.settings.depth:
            why = f"It was found among rules of up to {depth} conditions. Allow as many to test it."
            return replace(group, why_no_permutation=why)
        return self.chance.judge(self.cohort, group) if self.chance else group

    @cached_property
    def groups(self) -> list[Picked]:
        """The picks, counted in this cohort. One that no longer fits the columns is kept unseen."""
        groups = []
        for pick in self.study.picks:
            with suppress(SdvizError):
                group = self.subgroup(pick.rule)
                if set(group.rule.columns).isdisjoint(self.study.question.ignore):
                    groups.append(Picked(pick, group, group.rule.in_words(self.schema)))
        return groups

    @property
    def picked(self) -> list[Picked]:
        return [group for group in self.groups if group.pick.ticked]

    @property
    def focused(self) -> Picked | None:
        """The group being edited: the one named, or else the first."""
        named = [group for group in self.picked if group.pick.name == self.study.focus]
        return None if self.study.focus == "" else next(iter(named + self.picked), None)

    def warnings(self) -> list[str]:
        """What would mislead a reader who saw only the groups."""
        warnings = []
        if leaks := [leak.column for leak in self.opened.leaks(self.study.question)]:
            titles = listing(self.schema.column(name).title for name in leaks)
            warnings.append(f"{titles} may give the outcome away.")
        shown = [group.pick for group in self.groups]
        if unseen := ", ".join(pick.name for pick in self.study.picks if pick not in shown):
            warnings.append(f"Hidden while their columns are changed or left out: {unseen}.")
        return warnings

    def count_at_each_step(self) -> dict[str, int]:
        question = replace(self.study.question, columns=None, ignore=())
        steps = count_at_each_step(self.opened.table, question)
        if self.study.errors:
            compared = int(self.cohort.sizes.sum())
            steps = {name: n for name, n in steps.items() if name != "Bags"}
            steps |= {"Not compared with the errors": steps.pop("Analysed") - compared}
            steps["Analysed"] = compared
        if held := self.opened.held_count:
            return {"Read": steps.pop("Read") + held, "Held out": held} | steps
        return steps

    def revising(self, pick: Pick | None = None, **changes: Any) -> Study:
        """The study with the focused group changed, or replaced by `pick`."""
        if self.focused is None:
            return self.study
        old = self.focused.pick
        if (new := replace(pick or old, **changes)) == old:
            return self.study
        self.subgroup(new.rule)  # raises if an undone rule no longer fits the columns
        return replace(self.study.with_picks(revised(self.study.picks, old, new)), focus=new.name)

    def with_rule(self, text: str) -> Study:
        """The study with this as the focused group's rule, or as a new group's if there is none."""
        # Written out and read again, since that puts the two bounds of an interval together.
        parsed = parse_rule(str(self.subgroup(text).rule), self.schema)
        if left_out := [name for name in parsed.columns if name in self.study.question.ignore]:
            raise SdvizError(
                f"{listing(left_out)} has been left out. Put it back on the Data page."
            )
        rule = str(parsed)
        if self.focused:
            return self.revising(self.focused.pick.changed_to(rule))
        picks = self.study.picks
        if not any(pick.rule == rule and pick.ticked for pick in picks):
            picks = toggled(picks, rule, self.letter(rule))
        new = next(pick for pick in picks if pick.rule == rule)
        return replace(self.study.with_picks(revised(picks, new, new)), focus=new.name)

    def factors(self, group: Picked) -> Factors:
        """Among all attributes, not just the stage's: later tests may support an early finding."""
        question = replace(self.study.question, columns=None)
        return self.opened.factors(question, self.study.errors, group.subgroup.rule)

    @property
    def adjusters(self) -> tuple[str, ...]:
        """Those chosen that can serve now. One may since have become the outcome."""
        usable = set(self.cohort.analysable) - set(self.study.question.ignore)
        return tuple(name for name in self.study.plan.adjust_for if name in usable)

    def estimates(self, group: Picked) -> Estimates:
        study = self.study
        asked = group.subgroup.rule, study.plan.is_cohort, self.adjusters
        return self.opened.estimates(study.question, study.errors, *asked)

    def can_be_shuffled(self) -> bool:
        return not self.opened.why_untestable(
            self.study.question, self.study.errors, self.study.settings
        )

    def cross_validate(
        self, progress: Progress | None = None, executor: Executor | None = None
    ) -> CrossValidation:
        study, cohort = self.study, self.cohort
        question = replace(study.question, columns=cohort.columns, ignore=())
        # The cohort is ready, and may have a score's errors as its outcome.
        return cross_validate(
            cohort.table,
            question,
            study.settings,
            study.plan.folds,
            progress,
            lambda _: cohort,
            executor,
        )

    def kept_factors(self, group: Picked) -> tuple[Condition, ...]:
        query = self.factors(group).query
        return tuple(c for c in query if str(Rule((c,))) not in group.pick.dropped)

    def run(self, score: Score) -> ScoreRun:
        """Against the true outcome, even while the score's errors are being explored."""
        return self.opened.run(self.study.question, score)

    def diagnosis(self, score: Score) -> str:
        """The score's own name for the class of interest, if it has one."""
        try:
            return self.run(score).diagnosis
        except SdvizError:
            return self.opened.cohort(self.study.question).census.positive_name

    def letter(self, rule: str, by_stage: bool = False) -> str:
        """What a group's name starts with: the stage at which it was found, or G for none.

        With all stages in view, it is the first stage that has the rule's attributes.
        """
        ticked = set(self.study.question.columns or ())
        used = set(parse_rule(rule, self.schema).columns)
        able = [stage for stage in self.study.stages if used <= set(stage.columns)]
        present = [stage for stage in able if set(stage.columns) == ticked and not by_stage]
        return next((stage.name for stage in present + able), "G")

    @property
    def hull_settings(self) -> Settings:
        """Hulls keep their own least TP and cut-offs, whatever the list uses."""
        chosen = self.study.settings
        return Settings(
            depth=chosen.depth, width=chosen.width, negations=chosen.negations, force=chosen.force
        )
