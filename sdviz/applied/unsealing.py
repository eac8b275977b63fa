"""Opening a hold-out: the record of it, and the cohort that it then gives."""

import hashlib
from dataclasses import replace
from datetime import UTC, datetime

import msgspec

from sdviz.applied.opened import score_for
from sdviz.applied.study import AppliedStudy
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.parsing import parse_rule
from sdviz.errors import SdvizError
from sdviz.evidence.replication import unseen
from sdviz.study import Study
from sdviz.study.sealing import Opening
from sdviz.tables.schema import Table


def with_opening(applied: AppliedStudy) -> Study:
    """The study with a record of opening its hold-out for the picked groups, now."""
    study, census = applied.study, applied.census
    outcome = f"{census.positive_name} against {census.negative_name}"
    outcome += f" where {study.question.where}" * bool(study.question.where)
    opening = Opening(
        datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        str(study.hold_out),
        outcome,
        _key(study),
        _data_key(study),
        tuple((group.pick.name, group.pick.rule) for group in applied.picked),
    )
    return replace(study, openings=(*study.openings, opening))


def opened_rules(study: Study) -> set[str]:
    """The rules for which this hold-out has been opened, under this question and reading."""
    keys = _key(study), _data_key(study)
    same = (each for each in study.openings if (each.key, each.data_key) == keys)
    return {rule for each in same for _, rule in each.groups}


def groups_tried(study: Study) -> int:
    """Every group ever tried counts, or opening again and again would confirm anything."""
    return len({test for opening in study.openings for test in opening.tests})


def disclosures(applied: AppliedStudy) -> list[str]:
    """What a reader must know before trusting the hold-out."""
    study, said = applied.study, []
    if study.hold_out and study.hold_out.explored:
        said.append(
            "These rows were set aside after exploring had begun, so they may have been explored, "
            "and are no clean test of the groups."
        )
    now = {(_key(study), group.pick.rule) for group in applied.picked}
    looks = [opening.tests for opening in study.openings]
    if looks and any(later != looks[0] for later in (*looks[1:], now)):
        said.append(
            "The groups, the question or the hold-out were changed after an opening, so what was "
            "seen there may have shaped them."
        )
    if any(opening.data_key != _data_key(study) for opening in study.openings):
        said.append("The file, or how it is read, was changed after an opening.")
    if study.split and applied.cohort.bag not in (None, study.split.bag):
        said.append(
            f"The rows were set aside before each {applied.cohort.bag} was counted as one. Those "
            "with rows on both sides are left out of the hold-out."
        )
    return said


def held_cohort(applied: AppliedStudy, second: Table | None) -> tuple[Cohort, list[str]]:
    """The study's question asked of the held-out rows, and notes on who was left out."""
    study = applied.study
    held = second or applied.opened.unsealed
    if held is None:
        raise SdvizError("It has no rows.")
    used = [name for group in applied.picked for name in group.subgroup.rule.columns]
    used += applied.adjusters
    if study.question.where:
        used += parse_rule(study.question.where, applied.schema).columns
    held, notes = unseen(held, applied.cohort, second is not None, used)
    question = replace(study.question, columns=None, ignore=(), bag=applied.cohort.bag or "")
    cohort = make_cohort(held, question)
    if errors := study.errors:
        score = replace(errors.score, excluded=()) if second else score_for(held, errors.score)
        cohort = replace(errors, score=score).cohort(cohort)
    return cohort, notes


def _key(study: Study) -> str:
    """Saved studies hold it, so what goes into it must not change."""
    held, split, asked = study.hold_out, study.split, study.question
    errors = study.errors
    parts = [
        held and held.file and held.file.digest,
        split and [split.share, split.seed, split.rule, split.bag],
        [asked.target, asked.positive, asked.negative, asked.where],
        [asked.bag, asked.min_instances, asked.any_positive],
        errors
        and [
            [errors.kind, errors.restricted, errors.score.thresholds],
            [[rule.diagnosis, rule.condition, rule.points] for rule in errors.score.rules],
        ],
    ]
    return _hash(parts)


def _data_key(study: Study) -> str:
    """The file, and the decisions that change its cells. Saved studies hold this too."""
    read = study.reading
    layout = [read.sheet, read.header_row, read.skip_rows, read.encoding, read.separator]
    cells = [sorted(each.items()) for each in (read.kinds, read.missing, read.keep)]
    return _hash([study.file.digest, layout, read.decimal, cells])


def _hash(parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]
