from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.search.settings import Settings
from tests.oracle import every_condition, quality, select
from tests.synthetic import small_bags, small_table

CHD = ("diagnosis", "CHD")


@pytest.mark.parametrize("seed", range(12))
def test_printed_refinements_check_out(seed):
    table, asked = small_table(seed), {"depth": 2}
    if seed % 3 == 0:
        table, asked = small_bags(seed), {"depth": 2, "bag": "bag", "min_instances": 1 + seed % 2}
    table["f"] = pd.Categorical(np.random.default_rng(seed).choice([*"uvwxyz", None], len(table)))
    found = sdviz.mine(table, "y", 1, start="a > 0", top=25, min_tp=1, distinct=seed > 8, **asked)
    assert len({str(group.rule) for group in found}) == len(found) > 0
    again = sdviz.check(table, [str(g.rule) for g in found], "y", 1, measure="binomial", **asked)
    for group, checked in zip(found, again, strict=True):
        assert (group.tp, group.fp, group.quality) == (checked.tp, checked.fp, checked.quality)
        assert group.log_p_adjusted == checked.log_p_adjusted
        conditions = group.to_dict()["conditions"]
        assert conditions[0] == {"column": "a", "op": ">", "value": 0}
        rows = select(table, conditions)
        for place, added in enumerate(conditions[1:], 1):
            assert select(table, conditions[:place] + conditions[place + 1 :]).sum() > rows.sum()
            if added["op"] == "in":
                assert set(table[added["column"]][rows]) == set(added["value"])


@pytest.mark.parametrize("seed", range(8))
def test_one_step_finds_the_best_condition_or_value_set(seed):
    table = small_table(seed)
    start = (table.a > 0).to_numpy()
    masks = [start, *every_condition(table, "bcde")]
    masks += [table.c.isin(pair).to_numpy() for pair in combinations("pqrs", 2)]
    positive = table.y.to_numpy() == 1
    counts = [((m & start & positive).sum(), (m & start & ~positive).sum()) for m in masks]
    totals = positive.sum(), (~positive).sum()
    best = max(quality("binomial", *pair, *totals) for pair in counts if pair[0])
    found = sdviz.mine(table, "y", 1, start="a > 0", depth=1, min_tp=1, ignore="a")
    assert found[0].quality == pytest.approx(best)


@pytest.mark.parametrize(("levels", "ordered"), [(6, False), (14, False), (14, True)])
def test_a_planted_value_set_is_found(levels, ordered):
    rng = np.random.default_rng(0)
    ward = pd.Categorical(rng.choice(list("abcdefghijklmn")[:levels], 2000), ordered=ordered)
    table = pd.DataFrame({"age": rng.integers(20, 90, 2000), "ward": ward})
    table["y"] = (table.age > 50) & table.ward.isin(["b", "c", "d"])
    found = sdviz.mine(table, "y", True, start="age > 50")
    assert str(found[0].rule) == "age > 50 AND ward IN (b, c, d)"


def test_the_start_rule_is_kept_without_what_it_implies(heart):
    found = sdviz.mine(heart, *CHD, start="age > 40 AND age > 50", columns="age", top=100)
    assert {str(group.rule).partition(" <= ")[0] for group in found} == {"50 < age", "age > 50"}


def test_defaults_follow_the_start_rule(heart):
    assert (Settings.method, Settings().measure) == ("guided", "qg")
    assert Settings(start="a > 1") == Settings(method="beam", measure="binomial", start="a > 1")
    assert Settings(method="sd").within("a > 1") == Settings(start="a > 1")
    best = sdviz.mine(heart, *CHD, start="sex = male", measure="qg", g=5)[0]
    assert best.quality == best.tp / (best.fp + 5)


def test_a_start_that_cannot_be_searched(heart):
    with pytest.raises(sdviz.SdvizError, match="'guided' cannot start from a rule"):
        sdviz.mine(heart, *CHD, start="sex = male", method="guided")
    with pytest.raises(sdviz.SdvizError, match="uses the outcome"):
        sdviz.mine(heart, *CHD, start="diagnosis = CHD")
    for distinct in (False, True):
        assert not sdviz.mine(heart, *CHD, start="age > 200", distinct=distinct)
    assert len(sdviz.mine(heart, *CHD, start="sex = male", columns="sex")) == 1
