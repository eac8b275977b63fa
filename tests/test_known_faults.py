"""Kinds of fault that subgroup tools are prone to, each with the right result."""

import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.search.methods import METHODS
from sdviz.search.work import Cancelled, Progress
from tests.oracle import select


def size(rule, **columns):
    table = pd.DataFrame(columns)
    return sdviz.check(table.assign(y=table.index % 2), rule, "y", 1)[0].size


def runs_with_a_finding(tables, **question):
    return sum(any(g.confirmed for g in sdviz.mine(t, "y", True, **question)) for t in tables)


@pytest.mark.parametrize("method", METHODS)
def test_the_printed_cut_off_is_the_one_counted(method):
    table = pd.DataFrame({"x": [1e-6, 2e-6, 3e-6, 4e-6], "y": [0, 0, 1, 1]})
    # Fuzzy labels are fixed beforehand, and the highest of the three holds only the last row.
    fuzzy = method == "nmeef"
    rule = str(sdviz.mine(table, "y", 1, method=method, min_tp=1 if fuzzy else None)[0].rule)
    assert table.eval(rule).tolist() == [False, False, not fuzzy, True]


def test_close_cut_offs_have_distinct_labels():
    table = pd.DataFrame({"x": [0.0047, 0.0069, 0.0100, 0.0158], "y": [1, 0, 0, 1]})
    found = sdviz.mine(table, "y", 1, method="sdmap", depth=1, min_tp=1)
    assert len({str(group.rule) for group in found}) == len(found) == 6


def test_more_cuts_than_values_make_no_empty_group():
    table = pd.DataFrame({"x": [0, 0, 0, 0, 1, 2], "y": [1, 0, 0, 0, 1, 1]})
    found = sdviz.mine(table, "y", 1, method="sdmap", depth=1, min_tp=1, cuts=4)
    assert {str(g.rule): g.size for g in found} == {
        "x > 0": 2,
        "x > 1": 1,
        "x <= 0": 4,
        "x <= 1": 5,
    }


def test_an_unknown_outcome_is_not_healthy():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": ["yes", "no", "", None]})
    found = sdviz.mine(table, "y", "yes").to_dict()
    assert (found["positives"], found["negatives"], found["excluded"]) == (1, 1, 2)


def test_missing_is_not_in_the_top_bin():
    assert size("chol > 6.5", chol=[7.0, 5.0, None]) == 1


def test_a_negation_does_not_cover_the_unknown():
    assert size("smoker != yes", smoker=["yes", "no", None]) == 1


def test_f_and_true_are_read_by_their_column():
    assert size("sex = F", sex=list("FFM")) == 2
    assert size("flag = True", flag=[True, False, True]) == 2


@pytest.mark.parametrize("dtype", [object, "boolean", "category"])
def test_a_boolean_column_with_gaps(dtype):
    table = pd.DataFrame(
        {"flag": pd.Series([True, False, None, True], dtype=dtype), "y": [0, 1] * 2}
    )
    true, false = sdviz.check(table, ["flag = True", "flag = False"], "y", 1)
    assert (true.size, false.size, true.unassessed) == (2, 1, 1)


@pytest.mark.parametrize("outcome", [[1, 0, 1], [1.0, 0.0, 1.0], ["1", "0", "1"]])
@pytest.mark.parametrize("positive", [1, 1.0, "1", "1.0"])
def test_an_integer_outcome(outcome, positive):
    table = pd.DataFrame({"x": [5, 6, 7], "y": outcome})
    assert sdviz.mine(table, "y", positive).census.positives == 2


@pytest.fixture
def one_strong_effect():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.integers(0, 30, 2000), "z": rng.integers(0, 30, 2000)})
    return table.assign(y=rng.random(2000) < np.where(table.x > 20, 0.9, 0.1))


def test_one_effect_is_one_row(one_strong_effect):
    rules = [str(group.rule) for group in sdviz.mine(one_strong_effect, "y", True)]
    assert rules == ["x > 20"]


@pytest.mark.parametrize("method", METHODS)
def test_no_implied_condition_is_printed(one_strong_effect, method):
    found = sdviz.mine(one_strong_effect, "y", True, method=method, distinct=False, top=50)
    # The evolutionary methods keep one rule for one effect.
    assert len(found) > (0 if method in ("cgba", "nmeef") else 1)
    for group in found.to_dict()["subgroups"]:
        for dropped in group["conditions"]:
            others = [c for c in group["conditions"] if c is not dropped]
            assert select(one_strong_effect, others).sum() > group["size"]


def test_a_padded_rule_is_not_listed():
    cells = [(1, 1, 40, 10), (1, 0, 40, 10), (0, 1, 5, 45), (0, 0, 5, 45)]
    rows = [(a, b, y) for a, b, ill, well in cells for y in [1] * ill + [0] * well]
    found = sdviz.mine(pd.DataFrame(rows, columns=["A", "B", "y"]), "y", 1)
    assert [str(group.rule) for group in found] == ["A = 1"]


def test_noise_is_not_a_finding(heart):
    rng = np.random.default_rng(0)
    ill = heart.diagnosis == "CHD"
    tables = (heart.assign(y=rng.permutation(ill)).drop(columns="diagnosis") for _ in range(100))
    assert runs_with_a_finding(tables) <= 5


@pytest.mark.parametrize(("width", "best"), [(1, 0.05), (6, 0.125)])
def test_the_beam_width_counts(width, best):
    rows = [
        (a, b, int(i < 4 + 2 * (a ^ b)), a ^ b) for a, b, i in product([0, 1], [0, 1], range(10))
    ]
    table = pd.DataFrame(rows, columns=["a", "b", "c", "y"])
    settings = {"method": "beam", "measure": "wracc", "depth": 2, "width": width}
    assert sdviz.mine(table, "y", 1, **settings)[0].quality == pytest.approx(best)


@pytest.mark.parametrize("method", ["sd", "beam"])
def test_more_results_than_the_beam_holds(heart, method):
    assert 10 < len(sdviz.mine(heart, "diagnosis", "CHD", method=method, top=40, width=20)) <= 20


def test_an_id_is_left_out_and_a_deep_search_stays_small_and_can_be_cancelled():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(100_000, 50))).add_prefix("x")
    table = table.assign(id=[f"P{i}" for i in range(100_000)], y=rng.random(100_000) < 0.3)

    class CancelMidway(Progress):
        reports = 0

        def report(self, step, fraction):
            self.reports += 1
            if self.reports == 20:
                self.cancel()
            super().report(step, fraction)

    with pytest.raises(sdviz.SdvizError, match="'id' was read as identifier"):
        sdviz.mine(table, "y", True, columns=["id"])
    tracemalloc.start()
    try:
        with pytest.raises(Cancelled):
            sdviz.mine(
                table, "y", True, method="sdmap", depth=4, force=True, progress=CancelMidway()
            )
        # The index is 40 MB; bitsets for each ID would be 2.5 GB.
        assert tracemalloc.get_traced_memory()[1] < 300e6
    finally:
        tracemalloc.stop()


def test_a_rule_that_covers_nobody(heart):
    (group,) = sdviz.check(heart, "age >= 90", "diagnosis", "CHD")
    assert (group.size, group.share, group.p_adjusted) == (0, None, 1)
    assert "not estimable" in group.verdict.lower()


def test_a_value_below_the_detection_limit_keeps_its_column_in_the_search():
    table = pd.DataFrame({"troponin": ["<0.003", *(f"{v / 100}" for v in range(1, 40))]})
    (group, *_) = sdviz.mine(table.assign(y=table.index <= 20), "y", True)
    assert (str(group.rule), group.tp) == ("troponin <= 0.2", 21)


def test_a_repeated_visit_is_not_another_patient():
    visits = pd.DataFrame({"who": list("aabcd"), "x": [1, 9, 8, 7, 2], "y": [1, 1, 1, 0, 0]})
    for table in (visits, visits.loc[[0, 1, 1, 2, 3, 3, 4]]):
        (group,) = sdviz.check(table, "x > 5", "y", 1, bag="who")
        assert (group.tp, group.fp) == (2, 1)


def test_being_measured_is_not_a_finding():
    rng = np.random.default_rng(0)
    ill = np.arange(600) < 300

    def table():
        measured = rng.random(600) < np.where(ill, 0.7, 0.3)
        return pd.DataFrame({"lab": np.where(measured, rng.normal(size=600), np.nan), "y": ill})

    assert runs_with_a_finding(table() for _ in range(100)) <= 5


def test_everyone_else_leaves_out_the_unmeasured():
    cells = [(250, 40, 40), (150, 30, 50), (None, 90, 10)]
    rows = [(chol, y) for chol, ill, well in cells for y in [1] * ill + [0] * well]
    (group,) = sdviz.check(pd.DataFrame(rows, columns=["chol", "y"]), "chol > 200", "y", 1)
    assert group.share / group.share_in_rest == pytest.approx(4 / 3)
    assert group.unassessed == 100


def test_unticking_columns_leaves_p_as_it_is(heart, stages):
    found = sdviz.mine(heart, "diagnosis", "CHD", columns=stages["A"])
    rules = [group.rule for group in found]
    at_d = sdviz.check(heart, rules, "diagnosis", "CHD", columns=stages["D"])
    assert found[0].confirmed
    assert [g.log_p_adjusted for g in found] == [g.log_p_adjusted for g in at_d]


@pytest.mark.parametrize("spread", [0, 2])
def test_bag_size_is_not_a_finding(spread):
    rng = np.random.default_rng(0)
    ill = np.arange(200) < 100

    def table():
        who = np.arange(200).repeat(np.where(ill, 6, 3) + rng.integers(-spread, spread + 1, 200))
        noise = pd.DataFrame(rng.normal(size=(len(who), 2)), columns=["a", "b"])
        return noise.assign(who=who, y=ill[who])

    assert runs_with_a_finding((table() for _ in range(60)), bag="who") <= 3


def test_an_effect_that_exists_only_in_combination():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(2000, 60))).add_prefix("noise")
    table = table.assign(a=rng.integers(0, 2, 2000), b=rng.integers(0, 2, 2000))
    found = sdviz.mine(table.assign(y=table.a ^ table.b ^ (rng.random(2000) < 0.2)), "y", 1)
    assert not found.exact
    assert {"a = 0 AND b = 1", "a = 1 AND b = 0"} <= {str(group.rule) for group in found}
