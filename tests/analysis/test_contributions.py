import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import sdviz
from tests.oracle import select
from tests.synthetic import small_bags, small_table

CHD = ("diagnosis", "CHD")


@pytest.mark.parametrize("seed", range(8))
def test_each_condition_is_tested_against_its_parent(seed):
    table = small_table(seed)
    found = sdviz.contributions(table, "a > 1 AND b <= 1 AND e = 1", "y", 1)
    conditions = [each.condition.to_dict() for each in found]
    for place, each in enumerate(found):
        parent = table[select(table, conditions[:place] + conditions[place + 1 :])]
        known = parent.dropna(subset=each.condition.column)
        met = select(known, conditions)
        counts = [[(known.y[side] == y).sum() for y in (1, 0)] for side in (met, ~met)]
        assert (each.without.tp, each.without.size) == (parent.y.sum(), len(parent))
        assert [each.removed_positives, each.removed_negatives] == counts[1]
        assert each.unassessed == len(parent) - len(known)
        assert np.exp(each.log_p) == pytest.approx(fisher_exact(counts, "greater").pvalue)


def test_a_lone_condition_has_its_rules_p(heart):
    (only,) = sdviz.contributions(heart, "vessels > 0", *CHD)
    assert only.log_p_adjusted == sdviz.check(heart, "vessels > 0", *CHD)[0].log_p_adjusted
    assert (only.without.size, only.unassessed, only.confirmed) == (303, 4, True)
    assert [c.unassessed for c in sdviz.contributions(heart, "0 < vessels < 3", *CHD)] == [4, 4]


@pytest.mark.parametrize("op", ["<", "<=", ">", ">="])
@pytest.mark.parametrize("least", [None, 1, 3])
def test_every_point_of_a_curve_is_the_rule_at_that_cut(op, least):
    table = small_bags(1) if least else small_table(1)
    asked = {"bag": "bag", "min_instances": least} if least else {}
    curve = sdviz.cut_off_curve(table, f"e = 1 AND a {op} 2.5", "y", 1, place=1, **asked)
    groups = sdviz.check(table, [f"e = 1 AND a {op} {cut}" for cut in curve.cuts], "y", 1, **asked)
    assert [(g.tp, g.fp) for g in groups] == list(zip(curve.tp, curve.fp, strict=True))
    assert curve.cuts[curve.present] == 2.5


def test_curves_are_short_and_keep_within_detection_limits():
    values = np.random.default_rng(0).uniform(0.1, 9, 1000).round(3).astype(str).tolist()
    table = pd.DataFrame({"x": values + ["<0.5"] * 100, "y": np.arange(1100) % 2})
    cuts = sdviz.cut_off_curve(table, "x > 3.21", "y", 1).cuts
    assert 50 < len(cuts) <= 100
    assert min(cuts) >= 0.5


def test_curves_of_nobody_and_of_levels(heart):
    assert sdviz.cut_off_curve(heart, "age > 50 AND vessels > 9", *CHD).shares == (None,)
    with pytest.raises(sdviz.SdvizError, match="has no cut-off"):
        sdviz.cut_off_curve(heart, "sex = male", *CHD)
