import itertools
import math
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import (
    confint_proportions_2indep,
    proportion_confint,
    score_test_proportions_2indep,
)

from sdviz.core import formats
from sdviz.evidence.intervals import (
    Estimate,
    odds_ratio,
    pooled_odds_ratio,
    risk_ratio,
    share,
)

ZERO_PATTERNS = list(itertools.product((0, 12), (0, 3), (0, 7), (0, 25)))
FULL = [(69, 30, 70, 134), (1, 1, 1, 1), (2, 90, 40, 3), (3, 1, 400, 90_000), (300, 200, 250, 400)]


def has_empty_margin(tp, fp, fn, tn):
    return 0 in (tp + fp, fn + tn, tp + fn, fp + tn)


@pytest.mark.parametrize(("events", "others"), [(0, 9), (9, 0), (1, 0), (69, 70), (3, 10**6)])
def test_shares_agree_with_statsmodels(events, others):
    limits = proportion_confint(events, events + others, method="beta")
    assert astuple(share(events, others)) == pytest.approx((events / (events + others), *limits))


@pytest.mark.parametrize("cells", ZERO_PATTERNS + FULL, ids=str)
def test_odds_ratios_agree_with_scipy(cells):
    if has_empty_margin(*cells):
        assert odds_ratio(*cells) is None
        return
    table = np.reshape(cells, (2, 2))
    value = stats.contingency.odds_ratio(table, kind="sample").statistic
    limits = stats.contingency.odds_ratio(table).confidence_interval()
    assert astuple(odds_ratio(*cells)) == pytest.approx((value, *limits), rel=1e-5)


def test_exact_limits_meet_woolfs_in_a_million_rows():
    table = [[300_000, 100_000], [200_000, 400_000]]
    limits = stats.contingency.odds_ratio(table, kind="sample").confidence_interval()
    assert astuple(odds_ratio(*table[0], *table[1])) == pytest.approx((6, *limits), rel=5e-5)


@pytest.mark.parametrize("cells", ZERO_PATTERNS + FULL, ids=str)
def test_risk_ratio_limits_are_where_statsmodels_score_test_turns(cells):
    tp, fp, fn, tn = cells
    found = risk_ratio(*cells)
    if has_empty_margin(*cells):
        assert found is None
        return
    samples = (tp, tp + fp, fn, fn + tn)
    assert found.value == pytest.approx(stats.contingency.relative_risk(*samples).relative_risk)
    assert (found.low == 0, found.high == math.inf) == (tp == 0, fn == 0)
    assert found.low <= found.value <= found.high
    for limit in {found.low, found.high} - {0, math.inf}:
        test = score_test_proportions_2indep(*samples, value=limit, compare="ratio")
        assert test.pvalue == pytest.approx(0.05)
    if all(cells):
        limits = confint_proportions_2indep(*samples, method="score", compare="ratio")
        assert (found.low, found.high) == pytest.approx(tuple(limits), rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_pooled_ratios_agree_with_statsmodels(seed):
    tables = np.random.default_rng(seed).poisson([4, 1, 2, 6], (12, 4))
    other = StratifiedTable(list(tables.reshape(-1, 2, 2)))
    expected = (other.oddsratio_pooled, *other.oddsratio_pooled_confint())
    assert astuple(pooled_odds_ratio(tables)) == pytest.approx(expected)


def test_an_infinite_pooled_ratio_has_the_exact_lower_limit():
    tables = np.array([[9, 0, 4, 20], [5, 2, 0, 11], [5, 2, 0, 11], [1, 0, 30, 2]])
    found = pooled_odds_ratio(tables)
    chances = [
        stats.nchypergeom_fisher.pmf(tp, tp + fp + fn + tn, tp + fn, tp + fp, found.low)
        for tp, fp, fn, tn in tables
    ]
    assert math.prod(chances) == pytest.approx(0.025)
    assert found.value == found.high == math.inf
    assert astuple(pooled_odds_ratio(tables[:, [2, 3, 0, 1]])) == pytest.approx(
        (0, 0, 1 / found.low)
    )


def test_strata_without_a_comparison_count_for_nothing():
    idle = [[5, 3, 0, 0], [4, 0, 9, 0], [0, 0, 0, 0]]
    assert pooled_odds_ratio(np.array(idle)) is None
    assert pooled_odds_ratio(np.array([*idle, [6, 2, 3, 9]])) == odds_ratio(6, 2, 3, 9)


@pytest.mark.parametrize(("risk", "other"), [(0.3, 0.3), (0.95, 0.3), (0.4, 0.02)])
def test_intervals_cover_the_truth(risk, other):
    rng, runs = np.random.default_rng(0), 200
    odds = risk * (1 - other) / (other * (1 - risk))
    hits = np.zeros(4)
    for _ in range(runs):
        tp, fn = rng.binomial(6, risk, 3), rng.binomial(25, other, 3)
        tables = np.column_stack([tp, 6 - tp, fn, 25 - fn])
        cells = tables.sum(axis=0).tolist()
        found = share(*cells[:2]), odds_ratio(*cells), pooled_odds_ratio(tables), risk_ratio(*cells)
        truths = (risk, odds, odds, risk / other)
        hits += [x.low <= truth <= x.high for x, truth in zip(found, truths, strict=True)]
    # Two standard errors under 95%.
    assert min(hits / runs) >= 0.92


def test_how_estimates_are_written():
    assert str(share(50, 7)) == "88% (76 to 95)"
    assert str(Estimate(14.21, 6.1, 1350.2)) == "14.2 (6.10 to 1,350)"
    assert str(Estimate(math.inf, 9.8, math.inf)) == "∞ (9.80 to ∞)"
    assert str(Estimate(0, 0, 0.00004321)) == "0 (0 to 0.000043)"


def test_a_ratio_is_never_rounded_to_one():
    written = [formats.ratio(value) for value in (0.9996, 1, 1.004, 9.999, 99.99)]
    assert written == ["0.9996", "1.00", "1.004", "10.0", "100"]
