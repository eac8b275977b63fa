import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import sdviz
from tests.oracle import select

CHD = ("diagnosis", "CHD")


def test_the_worked_example():
    # 20 true positives, 10 positives outside the group, and 40 negatives of which 5 are inside.
    table = pd.DataFrame(
        {
            "y": [1] * 30 + [0] * 40,
            "x": [1] * 20 + [0] * 45 + [1] * 5,
            "stress": ["high"] * 15 + ["low"] * 15 + ["high"] * 12 + ["low"] * 28,
        }
    )
    found = sdviz.factors(table, "x = 1", "y", 1)
    (stress,) = found.supporting
    assert stress.condition.value == "high"
    assert (stress.positive_share, stress.negative_share) == (15 / 20, 12 / 40)
    assert (stress.chi_square, stress.phi) == pytest.approx((10.9091, 0.4264), abs=1e-4)
    assert stress.p == pytest.approx(0.000957, abs=1e-6)
    assert (found.principal[0].positive_share, found.principal[0].negative_share) == (1, 5 / 40)


@pytest.mark.parametrize("rule", ["age > 55 AND sex = male", "vessels > 0", "cholesterol > 300"])
def test_counts_equal_pandas_and_chi_square_equals_scipy(heart, rule):
    found = sdviz.factors(heart, rule, *CHD)
    inside = select(heart, [factor.condition.to_dict() for factor in found.principal])
    sides = heart[inside & (heart.diagnosis == "CHD")], heart[heart.diagnosis != "CHD"]
    for factor in (*found.principal, *found.supporting):
        known = [side.dropna(subset=factor.condition.column) for side in sides]
        met = [select(side, [factor.condition.to_dict()]) for side in known]
        assert [factor.positives, factor.negatives] == [each.sum() for each in met]
        assert [factor.known_positives, factor.known_negatives] == list(map(len, met))
        test = chi2_contingency([[each.sum(), (~each).sum()] for each in met], correction=False)
        assert (factor.chi_square, factor.p) == pytest.approx(
            (test.statistic, test.pvalue), abs=0, rel=1e-9
        )
    phis = [factor.phi for factor in found.supporting]
    assert len(phis) > 3
    assert phis == sorted(phis, reverse=True)
    assert not any(factor.condition.column in rule for factor in found.supporting)


def test_a_value_needs_its_whole_attribute_to_differ():
    counts = {"a": (14, 4)} | dict.fromkeys("bcdefgh", (10, 11))
    rows = [(1, v, y) for v, pair in counts.items() for y in (0, 1) for _ in range(pair[1 - y])]
    table = pd.DataFrame(rows, columns=["x", "v", "y"])
    assert chi2_contingency(pd.crosstab(table.v == "a", table.y), correction=False).pvalue < 0.05
    assert not sdviz.factors(table, "x = 1", "y", 1).supporting


def test_only_searched_columns_support(heart):
    found = sdviz.factors(heart, "sex = male", *CHD, columns="max_heart_rate")
    ((column, op, cut),) = (f.condition.to_dict().values() for f in found.supporting)
    assert (column, op, cut % 1) == ("max_heart_rate", "<=", 0)


def test_an_empty_group_has_no_support(heart):
    found = sdviz.factors(heart, "age > 200", *CHD)
    assert (found.supporting, found.principal[0].positive_share) == ((), None)
