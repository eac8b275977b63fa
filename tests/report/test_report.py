import html
import re
from dataclasses import replace

import pandas as pd
import pytest

import sdviz
from sdviz.applied.unsealing import with_opening
from sdviz.cli import main
from sdviz.evidence.holdout import Split
from sdviz.study.picks import only
from sdviz.study.saving import study_bytes
from sdviz.study.sealing import HoldOut
from tests.hospitals import RULES, applied_to, content_of, file_of, hospitals, study_of

FRAME = hospitals()


@pytest.fixture
def report(tmp_path, monkeypatch):
    """Runs the command, and gives the report's text without its scripts and markup."""
    monkeypatch.chdir(tmp_path)

    def run(study, *options, frame=FRAME, code=0):
        study = replace(study, settings=replace(study.settings, depth=2))
        (tmp_path / "study.json").write_bytes(study_bytes(study))
        (tmp_path / "wards.csv").write_bytes(content_of(frame))
        assert main(["report", "study.json", "wards.csv", *options]) == code
        if (page := tmp_path / "report.html").exists():
            body = page.read_text(encoding="utf-8").partition("<main>")[2].partition("</main>")[0]
            return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())
        return ""

    return run


def test_it_holds_the_counts_the_factors_and_the_settings_used(report):
    study = study_of(FRAME, rules=()).planning(shuffles=99, folds=3, is_cohort=True)
    first, second = only((), [(rule, "G") for rule in RULES], "the beam search")
    study = study.with_picks((first, second.changed_to("sex = male AND age > 55")))
    text = report(replace(study, settings=replace(study.settings, seed=7)))
    members = FRAME.query("sex == 'male' and age > 55")
    ill = (members.diagnosis == "CHD").sum()
    for part in (
        f"holds {len(members)} of the 303 patients: {ill} CHD and {len(members) - ill} healthy",
        "Supporting factor",
        "Risk ratio",
        "G1, G2 were picked from the beam search.",
        f"G2 was then edited by hand, from {RULES[1]}.",
        "shuffled 99 times (seed 7)",
        "3 stratified folds",
        f"SHA-256 {study.file.digest}",
        "sdviz 0.1.0",
    ):
        assert part in text


def test_patients_appear_only_when_asked_for_and_risks_only_for_a_cohort(report, tmp_path):
    text = report(study_of(FRAME))
    assert not re.search(r"Case \d|Risk", text)
    assert len(re.findall(r"Case \d", report(study_of(FRAME), "--cases"))) == 10
    assert "P7001" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_it_discloses_what_happened_to_the_hold_out(report):
    clean = with_opening(applied_to(FRAME, study_of(FRAME, Split(0.3))))
    text = report(clean)
    assert "opened a random 30% of the rows (seed 0) for CHD against healthy" in text
    assert not re.search("may have been explored|changed after", text)
    assert "changed after an opening" in report(clean.with_picks(clean.picks[:1]))
    assert "may have been explored" in report(study_of(FRAME).setting_aside(Split(0.3)))


def test_a_second_file_must_be_the_one_that_was_sealed(report, tmp_path, capsys):
    first, later = FRAME[:200], FRAME[200:]
    study = replace(study_of(first), hold_out=HoldOut(file=file_of(later, "later.csv")))
    study = with_opening(applied_to(first, study))
    (tmp_path / "later.csv").write_bytes(content_of(later))
    ill = (later.diagnosis == "CHD").sum()
    assert f"In the hold-out: {ill} CHD" in report(study, "--hold-out", "later.csv", frame=first)
    report(study, "--hold-out", "wards.csv", frame=first, code=2)
    assert "is not the study's hold-out" in capsys.readouterr().err


def test_other_data_is_said_to_be_so_and_counted_as_it_is(report, capsys):
    text = report(study_of(FRAME), frame=FRAME[:150])
    assert "is not the data on which the study was made" in capsys.readouterr().err
    assert "begun on other data" in text
    members = FRAME[:150].query("sex == 'male' and age > 60")
    assert f"holds {len(members)} of the 150 patients" in text


def test_the_tables_agree_with_check_and_keep_text_as_text(report):
    study = study_of(FRAME, Split(rule="hospital = Budapest"), rules=(*RULES, "vessels > 0"))
    study = study.with_picks((replace(study.picks[0], name="=1+1"), *study.picks[1:]))
    report(study, "-o", "results.csv", "--members", "members.csv")
    report(study, "-o", "results.xlsx")
    results, members = pd.read_excel("results.xlsx", engine="openpyxl"), pd.read_csv("members.csv")
    explored = FRAME.query("hospital != 'Budapest'")
    expected = sdviz.check(explored, results.rule, "diagnosis", "CHD", depth=2).to_frame()
    assert results[["tp", "fp"]].equals(expected[["tp", "fp"]])
    assert results.p.tolist() == pytest.approx(expected.p_adjusted.tolist())
    as_text = pd.read_csv("results.csv")
    assert (results.group[0], as_text.group[0]) == ("=1+1", "'=1+1")
    assert as_text.odds_ratio_low.tolist() == pytest.approx(results.odds_ratio_low.tolist())
    assert members.patient_id.tolist() == explored.patient_id.tolist()
    assert members.case.tolist() == (explored.index + 1).tolist()
    within = (explored.vessels > 0).where(explored.vessels.notna()).astype(float)
    assert members.G3.equals(within.reset_index(drop=True))


@pytest.mark.parametrize(
    ("output", "cause"),
    [("wards.csv", "already in use"), ("report.pdf", "must end in"), ("no/r.csv", "be written")],
)
def test_a_bad_output_is_refused_and_the_data_is_safe(report, tmp_path, capsys, output, cause):
    report(study_of(FRAME), "-o", output, code=2)
    assert cause in capsys.readouterr().err
    assert (tmp_path / "wards.csv").read_bytes() == content_of(FRAME)


def test_lowering_the_depth_afterwards_does_not_lower_a_groups_p():
    study = study_of(FRAME, rules=())
    study = study.with_picks(only((), [("sex = male", "G")], "a search", depth=3))
    lowered = applied_to(FRAME, replace(study, settings=replace(study.settings, depth=1)))
    (expected,) = sdviz.check(FRAME, "sex = male", "diagnosis", "CHD", depth=3)
    assert lowered.picked[0].subgroup.p_adjusted == pytest.approx(expected.p_adjusted)


def test_a_scores_errors_are_counted_as_they_are_compared(report):
    study = study_of(FRAME, rules=())
    refinement = study.refinement.loading(sdviz.example_score())
    study = replace(study, refinement=refinement, exploring=("false alarms", True))
    text = report(study.with_picks(only((), [("age > 55", "G")])))
    assert "Not compared with the errors 139 Analysed 164" in text
    assert "Points score" in text
