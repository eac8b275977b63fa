"""The evidence for a study's picked groups, as the page, the report and the exports show it."""

from dataclasses import dataclass

from sdviz.applied.study import AppliedStudy
from sdviz.applied.unsealing import disclosures, groups_tried, held_cohort, opened_rules
from sdviz.core import formats
from sdviz.core.cohort import Census
from sdviz.core.parsing import parse_rule
from sdviz.errors import SdvizError
from sdviz.evidence.estimates import Estimates, merged_notes
from sdviz.evidence.replication import Replication, replicate
from sdviz.figures.forest import ForestRow
from sdviz.figures.theme import Picked
from sdviz.tables.schema import Table

DISCOVERY, HOLD_OUT = "Discovery", "Hold-out"
_NO_CLEAN_TEST = "No clean test: it holds, but these rows may have been explored"


@dataclass(frozen=True)
class Line:
    """One group in one sample. `test` names the kind of p that the verdict rests on."""

    group: Picked
    sample: str
    found: Estimates
    test: str
    log_p: float
    confirmed: bool
    verdict: str

    @property
    def short_verdict(self) -> str:
        return self.verdict.partition(":")[0]

    def cell(self, heading: str, census: Census) -> tuple[str, str]:
        """A figure and its interval, which tables set apart."""
        value, bracket, interval = self.found.cells(census).get(heading, "–").partition(" (")
        return value, bracket.strip() + interval

    @property
    def p_text(self) -> str:
        p = formats.p_value(self.log_p)
        return f"{self.test} p {p}" if p.startswith("<") else f"{self.test} p = {p}"


@dataclass(frozen=True)
class Evidence:
    """A group's hold-out line follows its discovery line. `held` counts the opened hold-out.

    `warnings` concern the hold-out, and must be seen. `notes` explain the figures.
    """

    lines: tuple[Line, ...]
    held: Census | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    def headings(self, census: Census) -> list[str]:
        return max([list(line.found.cells(census)) for line in self.lines], key=len)

    @property
    def forest(self) -> list[ForestRow]:
        held = {line.group.pick: line.found for line in self.lines if line.sample == HOLD_OUT}
        found = (line for line in self.lines if line.sample == DISCOVERY)
        return [ForestRow(line.group, line.found, held.get(line.group.pick)) for line in found]


def evidence(applied: AppliedStudy, second: Table | None = None) -> Evidence:
    """`second` is the hold-out's file, if it is one. Only opened groups are counted there."""
    held, replications, held_notes = _replications(applied, second)
    lines = []
    for group in applied.picked:
        lines.append(_discovery_line(group, applied.estimates(group)))
        if again := replications.get(group.pick.name):
            verdict = again.confirmed, again.verdict
            if again.confirmed and applied.study.hold_out and applied.study.hold_out.explored:
                verdict = False, _NO_CLEAN_TEST
            lines.append(Line(group, HOLD_OUT, again.found, "corrected", again.log_p, *verdict))
    names = [f"{line.group.pick.name}{' held out' * (line.sample == HOLD_OUT)}" for line in lines]
    notes = [
        *_study_notes(applied),
        *merged_notes(names, [line.found for line in lines]),
    ]
    if held and (tests := groups_tried(applied.study)) > 1:
        notes.append(f"The hold-out's p is multiplied by {tests}, the groups tried there so far.")
    return Evidence(tuple(lines), held, tuple(notes), (*disclosures(applied), *held_notes))


def _discovery_line(group: Picked, found: Estimates) -> Line:
    judged = group.subgroup
    return Line(group, DISCOVERY, found, *judged.deciding_test, judged.confirmed, judged.verdict)


def _replications(
    applied: AppliedStudy, second: Table | None
) -> tuple[Census | None, dict[str, Replication], list[str]]:
    study = applied.study
    wanted = [group.pick for group in applied.picked if group.pick.rule in opened_rules(study)]
    if not wanted or not study.hold_out:
        return None, {}, []
    if study.hold_out.file and second is None:
        return (
            None,
            {},
            [f"The hold-out is not shown without its file, {study.hold_out.file.name}."],
        )
    try:
        held, notes = held_cohort(applied, second)
    except SdvizError as error:
        return None, {}, [f"The hold-out cannot answer this question. {error}"]
    found, tests = {}, groups_tried(study)
    for pick in wanted:
        try:
            rule = parse_rule(pick.rule, held.schema)
            found[pick.name] = replicate(held, rule, tests, study.plan.is_cohort, applied.adjusters)
        except SdvizError as error:
            notes.append(f"{pick.name} cannot be counted in the hold-out. {error}")
    return held.census, found, notes


def _study_notes(applied: AppliedStudy) -> list[str]:
    study, notes = applied.study, []
    if study.found_on:
        notes.append(
            f"This study was begun on other data: {study.found_on.name}, with the hash "
            f"{study.found_on.digest[:12]}. All figures here are from the present table."
        )
    if study.plan.is_cohort and study.question.negative is not None:
        notes.append(
            f"Other classes are left out, so a risk here is among {applied.census.positive_name} "
            f"and {applied.census.negative_name} only."
        )
    reasons: dict[str, list[str]] = {}
    for group in applied.picked:
        if why := group.subgroup.why_no_permutation:
            reasons.setdefault(why, []).append(group.pick.name)
    return notes + [
        f"{', '.join(names)}: No permutation p. {why}" for why, names in reasons.items()
    ]
