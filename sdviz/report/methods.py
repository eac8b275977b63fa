"""The Methods paragraph, from what was really done."""

from collections.abc import Iterator
from importlib.metadata import version

from sdviz.applied.evidence import Evidence
from sdviz.applied.study import AppliedStudy
from sdviz.applied.unsealing import groups_tried, opened_rules
from sdviz.errors import listing
from sdviz.search.description import describe


def methods(applied: AppliedStudy, found: Evidence) -> list[str]:
    """Its paragraphs."""
    parts = (_data(applied), _groups(applied), _statistics(applied), _validation(applied, found))
    return [text for part in parts if (text := " ".join(part))]


def _data(applied: AppliedStudy) -> Iterator[str]:
    study, census, cohort = applied.study, applied.census, applied.cohort
    yield (
        f"{study.file.name} (SHA-256 {study.file.digest}) was analysed with sdviz "
        f"{version('sdviz')}, with the seed {study.settings.seed}."
    )
    where = f" among those with {study.question.where}" * bool(study.question.where)
    yield (
        f"By {' and '.join(cohort.outcome_columns)}, the comparison was of {census.positive_name} "
        f"with {census.negative_name}{where}."
    )
    if errors := study.errors:
        yield f"These classes are those of a points score of {len(errors.score.rules)} rules."
    if cohort.bag:
        rows = (
            f"{cohort.min_instances} of its rows" if cohort.min_instances > 1 else "one of its rows"
        )
        yield f"Each {cohort.bag} was counted once, and as a member if {rows} met the whole rule."
        if study.question.any_positive:
            yield "It was positive if any of its rows was."
    yield "Rows with an unknown outcome were left out, and a missing value met no condition."
    if codes := [
        f"{listing(each)} in {name}" for name, each in study.reading.missing.items() if each
    ]:
        yield f"Codes read as missing were {'; '.join(codes)}."
    if study.question.ignore:
        yield f"Columns left out were {listing(study.question.ignore, 50)}."


def _groups(applied: AppliedStudy) -> Iterator[str]:
    origins: dict[str, list[str]] = {}
    for group in applied.picked:
        origins.setdefault(group.pick.origin, []).append(group.pick.name)
    for origin, names in origins.items():
        verb = "was" if len(names) == 1 else "were"
        how = f"picked from {origin}" if origin else "written by hand"
        yield f"{', '.join(names)} {verb} {how}."
    for pick in (group.pick for group in applied.picked):
        if pick.origin and pick.found_as != pick.rule:
            yield f"{pick.name} was then edited by hand, from {pick.found_as}."
    yield f"Any hulls shown are over {listing(applied.cohort.columns, 30)}."


def _statistics(applied: AppliedStudy) -> Iterator[str]:
    cohort, plan = applied.cohort, applied.study.plan
    yield (
        "Each group was compared with the others for whom its columns were known. Intervals (95%) "
        "are Clopper-Pearson for shares and exact conditional for odds ratios"
        f"{', and Miettinen-Nurminen for risk ratios' * plan.is_cohort}."
    )
    yield (
        "The table was declared a cohort."
        if plan.is_cohort
        else "The table was not declared a cohort, so no risks are given."
    )
    if adjusted := applied.estimates(applied.picked[0]).adjusted_for:
        yield (
            f"Odds ratios adjusted for {' and '.join(adjusted)} are Mantel-Haenszel's, with "
            "Robins-Breslow-Greenland intervals, or exact ones where those do not exist."
        )
    test = "Mantel-Haenszel test over bag sizes" if len(cohort.strata) > 1 else "Fisher test"
    if cohort.patchy:
        test = (
            "Mantel-Haenszel test among bags with a like number of rows in which the rule's "
            "columns were known (or the exact conditional test, where that gave a larger p)"
        )
    yield (
        f"The adjusted p is that of a one-sided {test}, with a Bonferroni correction for every "
        f"rule of up to {applied.study.settings.depth} conditions that could be written from "
        f"{cohort.writable_conditions:,} conditions on all {len(cohort.analysable):,} attributes."
    )
    if any(group.pick.depth > applied.study.settings.depth for group in applied.picked):
        yield "A group from a deeper search was corrected for the depth of that search."
    if (chance := applied.chance) and not chance.why_not:
        yield (
            f"For the permutation p, the outcome was shuffled {chance.shuffles:,} times (seed "
            f"{chance.seed}), the exact search over all attributes was repeated each time, and a "
            "group was compared with the best of each shuffle, calibrated for rule length."
        )
    yield "A p below 0.05 was taken as unlikely to be chance."
    yield "Supporting factors are exploratory, and their p-values are not adjusted."


def _validation(applied: AppliedStudy, found: Evidence) -> Iterator[str]:
    study = applied.study
    if held := study.hold_out:
        digest = f" (SHA-256 {held.file.digest})" if held.file else ""
        when = "after exploring had begun" if held.explored else "before any search of them"
        yield f"The hold-out was {held}{digest}, set aside {when}."
        if found.held:
            yield (
                "There the rules were counted unchanged and tested one-sidedly, with a Bonferroni "
                f"correction for the {groups_tried(study)} ever tried on held-out patients."
            )
        elif opened_rules(study):
            yield "It was opened, but gave no figures here."
        else:
            yield "It has not been opened for this question and this reading of the file."
    if study.plan.folds:
        yield (
            f"Cross-validation used {study.plan.folds} stratified folds. Each repeated, with "
            "cut-offs and defaults fitted to its training part, "
            f"{describe(applied.cohort, study.settings)}."
        )
