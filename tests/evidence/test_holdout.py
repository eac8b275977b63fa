from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import sdviz
from sdviz.applied.evidence import evidence
from sdviz.applied.opened import Opened
from sdviz.applied.unsealing import disclosures, with_opening
from sdviz.errors import SdvizError
from sdviz.evidence.holdout import Split
from sdviz.report.materials import Materials
from sdviz.report.products import PRODUCTS
from sdviz.search.methods import run
from sdviz.search.work import Progress
from sdviz.study.picks import toggled
from sdviz.study.sealing import HoldOut
from sdviz.tables.options import ReadOptions
from tests.hospitals import RULES, applied_to, file_of, hospitals, study_of, table_of

BUDAPEST = Split(rule="hospital = Budapest")
QUERIES = ("chest_pain == 'asymptomatic' and st_depression > 0.6", "sex == 'male' and age > 60")


def opened(frame, study):
    return applied_to(frame, with_opening(applied_to(frame, study)))


def held_lines(applied, second=None):
    return [line for line in evidence(applied, second).lines if line.sample == "Hold-out"]


def test_a_share_depends_on_the_seed_alone_and_never_on_a_release():
    table = table_of(hospitals())
    held = Split(0.3).held(table)
    assert (held.sum(), np.flatnonzero(held)[:5].tolist()) == (91, [1, 2, 3, 11, 13])
    assert (Split(0.3, seed=1).held(table) != held).any()


@pytest.mark.parametrize("split", [Split(0.3, bag="ward"), Split(rule="age > 70", bag="ward")])
def test_a_bag_is_set_aside_whole(split):
    frame = hospitals().assign(ward=lambda f: f.index // 4)
    shares = pd.Series(split.held(table_of(frame))).groupby(frame.ward).mean()
    assert set(shares) == {0, 1}


def test_a_period_is_a_rule_on_a_date():
    frame = hospitals().assign(seen=pd.date_range("2019-06-01", periods=303).astype(str))
    table = table_of(frame)
    held = Split(rule="2020-01-01 <= seen < 2020-02-01").held(table)
    assert (held == frame.seen.str.startswith("2020-01")).all()
    for text in ("seen >= 2020", "seen >= 01/02/2020"):
        with pytest.raises(SdvizError, match="Write a date as 2020-12-31"):
            Split(rule=text).held(table)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("age > 200", "hold out nobody"),
        ("age > 0", "nobody to explore"),
        ("diagnosis = CHD", "the question fails"),
        ("diagnosis = healthy AND age > 60", "chosen by the outcome"),
    ],
)
def test_a_useless_split_is_refused(rule, cause):
    frame = hospitals()
    with pytest.raises(SdvizError, match=cause):
        Opened(table_of(frame)).require_fit(Split(rule=rule), study_of(frame).question)


@pytest.mark.parametrize("split", [BUDAPEST, Split(0.3)])
def test_changing_only_held_out_rows_changes_nothing_before_the_opening(split):
    frame = hospitals().astype({"cholesterol": str})
    study = study_of(frame, split).planning(shuffles=40, folds=2, adjust_for=("age",))
    study = replace(study, settings=replace(study.settings, depth=2))
    held, changed = split.held(table_of(frame)), frame.copy()
    changed.loc[held, "diagnosis"] = "healthy"
    changed.loc[held, "age"] += 40
    changed.loc[held, "chest_pain"] = "unheard of"
    changed.loc[held, "cholesterol"] = "<250"
    changed.loc[held, "max_heart_rate"] = np.nan

    def everything(applied):
        found = run(applied.cohort, study.settings).every(
            study.settings.measure_for(applied.census)
        )
        materials = Materials(applied, with_cases=True)
        files = [
            PRODUCTS[name].make(materials, Progress()) for name in ("report", "csv", "members")
        ]
        return found, files, applied.opened.classes, applied.opened.profiles

    assert everything(applied_to(changed, study)) == everything(applied_to(frame, study))
    assert held_lines(opened(changed, study)) != held_lines(opened(frame, study))


def test_an_opening_gives_the_counts_of_pandas_and_the_p_of_scipy():
    frame = hospitals()
    study = study_of(frame, BUDAPEST)
    assert held_lines(applied_to(frame, study)) == []
    there = frame.query("hospital == 'Budapest'")
    for line, query in zip(held_lines(opened(frame, study)), QUERIES, strict=True):
        counts = pd.crosstab(~there.eval(query), there.diagnosis != "CHD").to_numpy()
        found = line.found
        assert [found.tp, found.fp, found.fn, found.tn] == counts.ravel().tolist()
        p = min(1, 2 * fisher_exact(counts, alternative="greater").pvalue)
        assert (np.exp(line.log_p), line.confirmed) == (pytest.approx(p), p < 0.05)


def test_later_groups_stay_sealed_and_then_count_against_all():
    frame = hospitals()
    first = opened(frame, study_of(frame, BUDAPEST))
    assert disclosures(first) == []
    study = first.study.with_picks(toggled(first.study.picks, "vessels > 0", "G"))
    assert len(held_lines(changed := applied_to(frame, study))) == 2
    assert "changed after an opening" in disclosures(changed)[0]
    before, after = held_lines(first)[0], held_lines(opened(frame, study))[0]
    assert np.exp(after.log_p - before.log_p) == pytest.approx(3 / 2)
    assert held_lines(applied_to(frame, study.asking(where="age > 50"))) == []
    assert held_lines(applied_to(frame, study.setting_aside(Split(0.3)))) == []


def test_rows_that_were_explored_confirm_nothing():
    frame = hospitals()
    applied = opened(frame, study_of(frame).setting_aside(BUDAPEST))
    assert "may have been explored" in disclosures(applied)[0]
    line = held_lines(applied)[0]
    assert (line.log_p < -10, line.confirmed, line.short_verdict) == (True, False, "No clean test")


def test_a_second_file_may_lack_a_level_and_may_repeat_explored_patients():
    frame = hospitals()
    first, rest = frame[:200], frame[200:].query("chest_pain != 'typical angina'")
    second = pd.concat([first[:30], rest])
    study = study_of(first, rules=(*RULES, 'chest_pain = "typical angina"'))
    applied = opened(first, replace(study, hold_out=HoldOut(file=file_of(second, "later.csv"))))
    found = evidence(applied, table_of(second))
    assert found.held.positives + found.held.negatives == len(rest)
    assert any(note.startswith("30 rows of the hold-out") for note in found.warnings)
    sizes = [line.found.size for line in held_lines(applied, table_of(second))]
    assert sizes == [*(len(rest.query(query)) for query in QUERIES), 0]
    assert "without its file, later.csv" in evidence(applied).warnings[-1]


def test_a_patient_with_rows_on_both_sides_is_no_part_of_the_hold_out():
    frame = pd.concat([hospitals()] * 2, ignore_index=True)
    split = Split(0.5)
    applied = opened(frame, study_of(frame, split, bag="patient_id"))
    whole = pd.Series(split.held(table_of(frame))).groupby(frame.patient_id).all()
    held = evidence(applied).held
    assert held.positives + held.negatives == whole.sum()
    assert "rows on both sides" in disclosures(applied)[0]


def test_an_excluded_case_stays_the_same_patient():
    frame = hospitals()
    score = sdviz.example_score().without_case(3).without_case(4)  # the first is in Budapest
    run = applied_to(frame, study_of(frame, BUDAPEST)).run(score)
    assert run.cohort.table.frame.patient_id[~run.counted].tolist() == ["P7005"]


def with_second(first, second, **asked):
    study = replace(study_of(first, **asked), hold_out=HoldOut(file=file_of(second, "later.csv")))
    return evidence(opened(first, study), table_of(second))


def test_the_explored_patients_never_validate_themselves():
    frame = hospitals().drop(columns="patient_id")
    found = with_second(pd.concat([frame, frame[:8]]), frame)
    assert (found.held, "also among those explored" in found.warnings[0]) == (None, True)
    next_year = hospitals().assign(age=lambda f: f.age + 1)
    found = with_second(hospitals()[:200], next_year, bag="patient_id")
    assert found.held.positives + found.held.negatives == 103


def test_equal_rows_are_kept_where_chance_explains_them():
    frame = hospitals()[["sex", "chest_pain", "diagnosis"]]
    found = with_second(frame[:200], frame[200:], rules=["sex = male"])
    assert (found.held.positives + found.held.negatives, found.warnings) == (103, ())


def test_other_spellings_in_a_second_file_are_unknown_and_named():
    frame = hospitals()
    later = frame[200:].copy()
    ill = later.index[later.diagnosis == "CHD"]
    later.loc[ill[:10], "diagnosis"] = "CAD"
    later["sex"] = later.sex.str[0]
    found = with_second(frame[:200], later)
    assert (found.held.positives, found.held.negatives) == (len(ill) - 10, 103 - len(ill))
    assert found.lines[-1].found.unassessed == 93
    assert [text.split("'")[1] for text in found.warnings] == ["sex", "diagnosis"]


def test_a_reading_that_could_let_held_rows_in_breaks_the_seal():
    study = study_of(hospitals(), Split(rule="hospital != Cleveland"))
    assert not study.read_with(ReadOptions(missing={"age": [0]})).hold_out.explored
    assert study.read_with(ReadOptions(missing={"hospital": ["Budapest"]})).hold_out.explored


def test_another_reading_needs_another_opening_which_tests_no_more_groups():
    frame = hospitals()
    first = opened(frame, study_of(frame, BUDAPEST))
    study = first.study.read_with(ReadOptions(missing={"age": [0]}))
    assert held_lines(applied_to(frame, study)) == []
    again = opened(frame, study)
    assert held_lines(again) == held_lines(first)
    assert disclosures(again) == ["The file, or how it is read, was changed after an opening."]
