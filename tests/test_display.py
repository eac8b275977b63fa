import pickle
import re
from html import unescape

import pandas as pd
import pytest

import sdviz
from sdviz.cli import main

CHD = ("diagnosis", "CHD")
RULE, NOBODY = "age > 55 AND sex = male", "age > 200"
ERRORS = sdviz.ScoreErrors(sdviz.example_score())
CALLS = {
    "mine": lambda t, rule, *q: sdviz.mine(t, *q, depth=1),
    "hull": lambda t, rule, *q: sdviz.hull(t, *q, depth=1),
    "crossval": lambda t, rule, *q: sdviz.crossval(t, *q, depth=1, folds=2),
    "compare": lambda t, rule, *q: sdviz.compare({"a": sdviz.check(t, rule, *q)}),
    "validate": lambda t, rule, *q: sdviz.validate(t[:200], rule, *q, held_out=t[200:]),
    "run_score": lambda t, rule, *q: sdviz.run_score(t, ERRORS.score, *q),
    "firings": lambda *given: sdviz.firings(*given, errors=ERRORS),
    "coverage": lambda t, rule, *q: sdviz.coverage(t, [rule, "vessels > 0"], *q),
    **{
        name: getattr(sdviz, name)
        for name in ("check", "estimates", "factors", "contributions", "cases", "members")
    },
    "cut_off_curve": sdviz.cut_off_curve,
    "weighted_covering": sdviz.weighted_covering,
}


@pytest.mark.parametrize("rule", [RULE, NOBODY])
@pytest.mark.parametrize("name", CALLS)
def test_the_notebook_and_the_terminal_say_the_same(heart, name, rule):
    result = CALLS[name](heart, rule, *CHD)
    page = re.sub("<summary.*?</summary>", "", result._repr_html_())
    on_page = unescape(re.sub("<[^>]*>", " ", page)).replace(":", " ").split()
    assert set(on_page) - {"rule"} == set(repr(result).replace(":", " ").split()) - {"rule", "\\"}
    assert len(result.to_frame()) or (name, rule) == ("cases", NOBODY)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("name", sorted(CALLS.keys() - {"run_score", "firings", "members"}))
def test_users_text_is_escaped(heart, name):
    table = heart.rename(columns={"age": "<i>age"})
    table["diagnosis"] = table.diagnosis.cat.rename_categories({"CHD": "<i>ill"})
    page = CALLS[name](table, '"<i>age" > 55', "diagnosis", "<i>ill")._repr_html_()
    assert "&lt;i&gt;" in page
    assert "<i>" not in page


def test_frames_hold_the_counts_that_pandas_gives(heart):
    old, male, ill = heart.age > 55, heart.sex == "male", heart.diagnosis == "CHD"
    inside = old & male

    def frame(name):
        return CALLS[name](heart, RULE, *CHD).to_frame()

    first = frame("contributions").iloc[0]
    assert (first.tp_without, first.fp_without) == ((male & ill).sum(), (male & ~ill).sum())
    assert first.removed_negatives == (male & ~old & ~ill).sum()
    first = frame("factors").iloc[0]
    assert (first.positives, first.negatives) == ((inside & ill).sum(), (old & ~ill).sum())
    first = frame("coverage").iloc[0]
    assert first.fp == (inside & ~ill).sum()
    assert first.only_tp == (inside & ill & ~(heart.vessels > 0)).sum()
    roles = frame("members").groupby("role").row.agg(list)
    assert roles["missed"] == list(heart.index[ill & ~inside])
    assert roles["wrongly included"] == list(heart.index[inside & ~ill])
    now = frame("cut_off_curve").query("present")
    assert now[["cut", "tp"]].to_numpy().tolist() == [[55, (inside & ill).sum()]]
    cases = frame("cases")
    pd.testing.assert_frame_equal(cases.drop(columns="similarity"), heart.loc[cases.index])


def test_a_crossvalidations_rows_average_to_its_means(heart):
    result = sdviz.crossval(heart, "diagnosis", depth=1, folds=3)
    means = result.to_frame().mean(numeric_only=True)
    assert means.held_out_confidence == pytest.approx(result.held_out.confidence)
    assert means.training_sensitivity == pytest.approx(result.training.sensitivity)


def test_compared_lists_keep_their_columns_apart(heart):
    results = {
        "plain": sdviz.check(heart, RULE, *CHD),
        "shuffled": sdviz.mine(heart, *CHD, depth=1, top=1, permutations=99),
        "empty": sdviz.mine(heart, *CHD, min_tp=200),
    }
    display = sdviz.compare(results).display()
    (grid,) = display.grids
    assert [row[grid.header.index("permutation p")] for row in grid.rows] == ["–", "0.01"]
    assert "empty: No subgroups." in display.heading
    assert list(sdviz.compare(results).to_frame().name) == ["plain", "shuffled"]
    with pytest.raises(sdviz.SdvizError, match="mapping of names"):
        sdviz.compare(list(results.values()))


def test_a_column_that_gives_the_outcome_away_is_named(heart, tmp_path, capsys):
    table = heart.assign(stent=(heart.diagnosis == "CHD").astype(float))
    table.to_csv(tmp_path / "t.csv", index=False)
    assert not sdviz.mine(table, *CHD, depth=1, ignore="stent").notices
    found = sdviz.mine(table, *CHD, depth=1)
    table.loc[:, "stent"] = 0.0
    (notice,) = found.notices
    assert notice.startswith("'stent' may give the outcome away")
    assert notice in unescape(found._repr_html_())
    main(["mine", str(tmp_path / "t.csv"), "--target", "diagnosis", "--positive", "CHD"])
    printed = capsys.readouterr()
    assert notice in printed.err
    assert "away" not in printed.out


def test_a_pickled_result_holds_no_rows(heart):
    assert b"DataFrame" not in pickle.dumps(sdviz.mine(heart, *CHD, depth=1))
