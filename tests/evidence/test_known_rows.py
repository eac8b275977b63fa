"""A bag that was measured more often has more chances to meet a rule, and every test allows it."""

import math
from functools import reduce

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

import sdviz
from sdviz.analysis.contributions import contributions
from sdviz.analysis.factors import factors
from sdviz.api.arguments import cohort_of, rule_of
from sdviz.core.measures import wracc
from sdviz.core.significance import Tally, log_p, sparse_log_p
from sdviz.core.subgroup import assess
from sdviz.evidence.estimates import estimates
from sdviz.search.findings import LOOSER_P
from sdviz.search.methods import run
from sdviz.search.settings import Settings
from tests.evidence.null_cohorts import equal_visits, visits, with_gaps

SHAPES = pytest.mark.parametrize("shape", [visits, equal_visits])
LEAST = pytest.mark.parametrize("least", [1, 2])


def measured_unevenly(shape, seed=0, least=1, effect=0.0, if_well=0.4):
    rng = np.random.default_rng(seed)
    table = with_gaps(rng, shape(rng, 200), 0.9, if_well)
    table[["lab0", "lab1"]] += effect * table[["y"]].to_numpy()
    return table, cohort_of(table, "y", True, {"bag": "bag", "min_instances": least})


def tables_by_pandas(table, columns, met, among, least):
    known = table[columns].notna().all(axis=1)
    rows = table.assign(known=known, met=met & known, among=among & known)
    bags = rows.groupby("bag")[["known", "met", "among", "y"]].sum().query(f"among >= {least}")
    cells = (2 * (bags.met < least) + (bags.y == 0)).groupby(np.round(5 * np.log2(bags.known)))
    return [np.bincount(part, minlength=4).reshape(2, 2) for _, part in cells if len(part) > 1]


def exact_p(tables):
    each = [stats.hypergeom(t.sum(), t[:, 0].sum(), t[0].sum()) for t in tables]
    chances = [one.pmf(np.arange(t.sum() + 1)) for one, t in zip(each, tables, strict=True)]
    return reduce(np.convolve, chances)[sum(t[0, 0] for t in tables) :].sum()


def expected_p(tables):
    exact = exact_p(tables)
    assert exact < 0.5, "half the two-sided p is the one-sided p only where positives are in excess"
    return max(stats.chi2.sf(StratifiedTable(tables).test_null_odds(True).statistic, 1) / 2, exact)


@SHAPES
@LEAST
def test_the_figures_are_those_of_statsmodels_and_scipy(shape, least):
    table, cohort = measured_unevenly(shape, least=least, effect=0.8, if_well=0.8)
    rule, both = rule_of(cohort, "lab0 > 1.5 AND lab1 > 0"), ["lab0", "lab1"]
    met = (table.lab0 > 1.5) & (table.lab1 > 0)
    tables, found = tables_by_pandas(table, both, met, True, least), estimates(cohort, rule)
    assert found.log_p == pytest.approx(math.log(expected_p(tables)))
    assert found.adjusted_for == ("known rows per bag",)
    pooled = StratifiedTable(tables).oddsratio_pooled
    assert found.adjusted_odds_ratio.value == pytest.approx(pooled)

    tables = tables_by_pandas(table, both, met, table.lab1 > 0, least)
    assert contributions(cohort, rule)[0].log_p == pytest.approx(math.log(expected_p(tables)))

    in_group = met.groupby(table.bag).transform("sum") >= least
    tables = tables_by_pandas(table, ["lab0"], table.lab0 > 1.5, in_group | ~table.y, least)
    chi_square = StratifiedTable(tables).test_null_odds().statistic
    assert factors(cohort, rule).principal[0].chi_square == pytest.approx(chi_square)


@SHAPES
@LEAST
def test_a_search_tests_its_rules_as_they_are_tested_alone(shape, least):
    _, cohort = measured_unevenly(shape, least=least, effect=2.0)
    findings = run(cohort, Settings(cuts=3, depth=2, width=3))
    groups = findings.every(wracc)
    assert any(group.confirmed for group in groups)
    for group, passed in zip(groups, findings.looser[-1], strict=True):
        assert group == assess(cohort, group.rule, wracc, 2)
        assert passed == all(earns(group, each) for each in contributions(cohort, group.rule))


def earns(group, contribution):
    removed = contribution.removed_positives + contribution.removed_negatives
    return removed / (removed + group.size) >= 0.05 and contribution.log_p < math.log(LOOSER_P[-1])


def test_a_search_within_a_group_allows_for_the_gaps_of_its_start():
    _, cohort = measured_unevenly(equal_visits)
    findings = run(cohort, Settings(method="beam", start="lab0 > 0", distinct=True, depth=1))
    assert len(findings.rules) > 5
    assert findings.earned.tolist() == [True] + [False] * (len(findings.rules) - 1)


@SHAPES
@LEAST
def test_being_measured_more_often_is_no_finding(shape, least):
    held = []
    for seed in range(20):
        table, cohort = measured_unevenly(shape, seed, least)
        held.append(estimates(cohort, rule_of(cohort, "lab0 > 0")).log_p < math.log(0.05))
        if seed < 3:
            found = sdviz.mine(table, "y", True, bag="bag", min_instances=least, cuts=4, depth=2)
            assert not any(group.confirmed for group in found)
    assert sum(held) <= 3


def test_a_column_missing_for_whole_bags_keeps_the_strata_of_size():
    table = visits(np.random.default_rng(0), 200)
    table["lab0"] = table.lab0.where(table.bag % 3 > 0)
    cohort = cohort_of(table, "y", True, {"bag": "bag"})
    assert estimates(cohort, rule_of(cohort, "lab0 > 0")).adjusted_for == ("bag size",)


@pytest.mark.parametrize(
    "tables",
    [
        [[[4, 1], [6, 389]], [[2, 0], [3, 95]]],
        [[[600, 3], [0, 4]], [[90, 1], [1, 2]], [[5, 0], [7, 0]]],
    ],
)
def test_few_of_one_side_get_the_exact_p(tables):
    tables = np.array(tables)
    tally = Tally(*tables[:, 0].T[:, None], *tables.sum(axis=1).T[:, None])
    assert sparse_log_p(tally)[0] == pytest.approx(math.log(exact_p(tables)))
    assert sparse_log_p(tally)[0] > log_p(tally)[0] + 10
