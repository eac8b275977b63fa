import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sdviz
from sdviz.core.significance import Tally, log_p


def one_stratum(*counts):
    return log_p(Tally(*(np.array([[n]]) for n in counts)))[0]


def test_fisher_equals_scipy():
    rng = np.random.default_rng(0)
    for _ in range(400):
        pos, neg = rng.integers(0, rng.choice([4, 40, 400]), 2)
        tp, fp = rng.integers(pos + 1), rng.integers(neg + 1)
        expected = stats.fisher_exact([[tp, fp], [pos - tp, neg - fp]], "greater").pvalue
        assert math.exp(one_stratum(tp, fp, pos, neg)) == pytest.approx(expected, rel=1e-8)


def test_fisher_far_below_the_smallest_float():
    expected = stats.hypergeom.logsf(8999, 100_000, 20_000, 10_000)
    assert expected < -5000
    assert one_stratum(9000, 1000, 20_000, 80_000) == pytest.approx(expected)


def test_mantel_haenszel_from_hypergeometric_moments():
    tally = Tally(*np.array([[[8, 15, 0]], [[3, 9, 1]], [[20, 25, 0]], [[30, 28, 1]]]))
    strata = [stats.hypergeom(50, 20, 11), stats.hypergeom(53, 25, 24)]
    z = (23 - sum(s.mean() for s in strata) - 0.5) / math.sqrt(sum(s.var() for s in strata))
    assert log_p(tally)[0] == pytest.approx(stats.norm.logsf(z))


def test_adjusted_p_counts_every_condition_that_could_be_written(heart):
    (group,) = sdviz.check(heart, "age > 55 AND vessels > 0", "diagnosis", "CHD")
    known = heart[heart.vessels.notna()]
    inside, ill = (known.age > 55) & (known.vessels > 0), known.diagnosis == "CHD"
    p = stats.fisher_exact(pd.crosstab(inside, ill), "greater").pvalue
    numeric = heart.select_dtypes("number").nunique()
    # Three columns have two levels, and the other four have 4, 3, 3 and 3.
    conditions = 2 * (numeric - 1).sum() + 3 * 2 + 2 * 13
    assert group.p_adjusted == pytest.approx(p * 3 * math.comb(conditions, 2), rel=1e-8)


def test_an_interval_is_two_conditions_and_a_set_one_for_each_value(heart):
    rules = ["50 < age <= 60", "chest_pain IN (asymptomatic, typical angina, atypical angina)"]
    assert [g.rule.length for g in sdviz.check(heart, rules, "diagnosis", "CHD")] == [2, 3]
