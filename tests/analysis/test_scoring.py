import msgspec
import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.analysis.distribution import distribution
from sdviz.analysis.scoring.mistakes import error_cohort
from sdviz.analysis.scoring.running import Performance
from tests.synthetic import planted_cohort, small_bags

CHD = ("diagnosis", "CHD")
HEADER = "diagnosis,condition,points\n"


def test_the_worked_example():
    table = pd.DataFrame(
        {
            "fever": [1, 1, 1, None],
            "cough": [0, 1, 1, 1],
            "rash": [0, 0, 1, 0],
            "d": ["well", "flu", "flu", "well"],
        }
    )
    score = sdviz.parse_score(HEADER + "flu,fever = 1,40\nflu,cough = 1,20\nFlu,rash = 1,-20")
    run = sdviz.run_score(table, score, "d", "flu")
    assert run.totals.tolist() == [40, 60, 40, 20]
    assert run.performance == Performance(1, 1, 0, 2, unassessed=1, excluded=0)
    assert (run.performance.sensitivity, run.performance.specificity) == (0.5, 1)
    fixed = sdviz.run_score(table, score.with_points(2, -10), "d", "flu")
    assert (fixed.totals[2], fixed.performance.errors) == (50, 0)
    assert sdviz.run_score(table, score, "d", "well", diagnosis="FLU").performance.misses == 1
    with pytest.raises(sdviz.SdvizError, match="no misses"):
        error_cohort(fixed, "misses")


def test_a_planted_wrong_rule_is_found_and_mended():
    table, _ = planted_cohort(0, 2000)
    ill = (table.age > 65) | ((table.bmi > 29) & (table.smoker == "yes"))
    table["ill"] = np.where(ill ^ (np.random.default_rng(0).random(2000) < 0.03), "ill", "well")
    before = table.copy()
    rules = "ill,age > 65,50\nill,bmi > 29,25\nill,smoker = yes,25\nill,sign3 = c,45"
    score = sdviz.parse_score(HEADER + rules)
    errors = sdviz.ScoreErrors(score, "false alarms", restricted=True)
    top = sdviz.mine(table, "ill", "ill", errors=errors)[0]
    assert str(top.rule) == "sign3 = c"
    culprit = sdviz.firings(table, top, "ill", "ill", errors=errors)[0]
    assert (culprit.place, culprit.error_share, culprit.other_share) == (3, 1, 0)
    wrong, mended = (
        sdviz.run_score(table, each, "ill", "ill").performance.errors
        for each in (score, score.without_rule(culprit.place))
    )
    assert mended < wrong / 3
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize("restricted", [False, True])
@pytest.mark.parametrize("kind", ["false alarms", "misses", "both"])
def test_error_cohorts_equal_pandas(heart, kind, restricted):
    score = sdviz.Score().with_rule("CHD", "vessels > 0 OR age > 65", 42).without_case(1)
    run = sdviz.run_score(heart, score, *CHD, where="sex = male")
    cohort = error_cohort(run, kind, restricted)
    says, ill = (heart.vessels > 0) | (heart.age > 65), heart.diagnosis == "CHD"
    at_risk = {"false alarms": ~ill, "misses": ill, "both": ill | ~ill}[kind]
    kept = (heart.sex == "male") & (heart.index != 1) & (at_risk | (not restricted))
    wrong = (says != ill) & at_risk
    assert cohort.positions(cohort.positive).tolist() == heart.index[kept & wrong].tolist()
    assert cohort.census.negatives == (kept & ~wrong).sum()
    assert cohort.census.outside == (~kept).sum()
    assert cohort.table is run.cohort.table
    assert "diagnosis" not in cohort.analysable
    assert distribution(cohort, "age").above.everyone.sum() == (kept & wrong).sum()


def test_bags_are_scored_and_excluded_whole():
    table = small_bags(3)
    score = sdviz.Score().with_rule("1", "a > 3 AND e = 1", 50).without_case(0)
    bags = table.assign(says=(table.a > 3) & (table.e == 1)).groupby("bag")[["says", "y"]].max()
    wrong = (bags.says != bags.y).drop(0)
    found = sdviz.check(table, "b > 1", "y", 1, bag="bag", errors=sdviz.ScoreErrors(score))
    assert (found.census.positives, found.census.negatives) == (wrong.sum(), (~wrong).sum())
    assert found[0].tp == (wrong & (table.groupby("bag").b.max() > 1).drop(0)).sum()


def test_decimal_points_add_exactly(heart):
    score = sdviz.parse_score(HEADER + "CHD,age > 0,0.1\nCHD,age > 1,0.2\nCHD,threshold,0.3")
    assert not sdviz.run_score(heart, score, *CHD).established.any()


def test_a_score_survives_its_file_and_json(tmp_path):
    score = (
        sdviz.example_score()
        .with_rule("=é", '-5 < x <= 3 OR y IN (a, "b;  =c")', -0.125)
        .with_condition(0, "'@x > 1")
        .with_threshold("chd", 1.234)
        .without_case(7)
    )
    (tmp_path / "score.csv").write_bytes(sdviz.score_csv(score))
    saved = msgspec.json.decode(msgspec.json.encode(score), type=sdviz.Score)
    assert len({score, saved, sdviz.read_score(tmp_path / "score.csv")}) == 1
    assert sdviz.parse_score(sdviz.score_csv(sdviz.Score())) == sdviz.Score()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_european_spreadsheet_is_read(encoding):
    text = "Points;Diagnosis;Condition\r\n2,5;é;x IN (a, b)\r\n\r\n1,5;é;Threshold\r\n"
    expected = sdviz.Score().with_rule("é", "x IN (a, b)", 2.5).with_threshold("é", 1.5)
    assert sdviz.parse_score(text.encode(encoding)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Line 1.*column names"),
        (HEADER + "\nCHD,age > 5,many", "Line 3.*'many'"),
        (HEADER + 'CHD,age > 5,"1,000"', "Line 2.*not a clear number"),
        (HEADER + "CHD,age > 5", "Line 2.*not a clear number"),
        (HEADER + "CHD,age > 5,2,5", "Line 2.*more cells"),
        (HEADER + ",age > 5,2", "Line 2.*diagnosis is empty"),
        (HEADER + "CHD,threshold,1\nchd,threshold,2", "Line 3.*already has"),
        (HEADER + "CHD,NOT agee > 5,2", "Line 2.*character 5.*Did you mean 'age'"),
    ],
)
def test_a_bad_file_names_the_line(heart_dataset, text, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        sdviz.parse_score(text, heart_dataset.table.schema)


def test_a_score_must_fit_the_question(heart):
    example = sdviz.example_score()
    for score, message in (
        (example.with_condition(1, "diagnosis = CHD"), "Rule 2.*uses the outcome"),
        (sdviz.Score().with_rule("flu", "age > 5", 1), "no rule for 'CHD'"),
        (example.without_case(303), "another table"),
    ):
        with pytest.raises(sdviz.SdvizError, match=message):
            sdviz.run_score(heart, score, *CHD)
    (notice,) = sdviz.run_score(heart, example.with_rule("CDH", "age > 5", 1), *CHD).notices
    assert "'CDH' is no class" in notice
    by_rule = sdviz.Score().with_rule("vessels > 0", "age > 0", 50)
    assert sdviz.run_score(heart, by_rule, "vessels > 0").performance.sensitivity == 1
