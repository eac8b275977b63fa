from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import sdviz
from tests.oracle import select
from tests.synthetic import PLANTED, planted_cohort


@pytest.mark.parametrize("rows", [500, 3000])
def test_planted_groups_reach_the_top_five_with_no_extra_condition(rows):
    recovered = []
    for seed in range(100, 130):
        table, groups = planted_cohort(seed, rows)
        listed = [group.to_dict()["conditions"] for group in sdviz.mine(table, "ill", True)][:5]
        for signature, members in zip(PLANTED, groups, strict=True):
            same_form = [
                select(table, conditions)
                for conditions in listed
                if sorted((c["column"], c["op"]) for c in conditions) == sorted(signature)
            ]
            recovered.append(any((c & members).sum() >= (c | members).sum() / 2 for c in same_form))
    assert np.mean(recovered) >= 0.9, np.mean(recovered)


@pytest.mark.parametrize("g", [0.1, 10, 150])
def test_the_distinct_list_keeps_both_its_promises(heart, g):
    ill = (heart.diagnosis == "CHD").to_numpy()
    listed = [group.to_dict()["conditions"] for group in sdviz.mine(heart, "diagnosis", "CHD", g=g)]
    assert len(listed) >= 5
    for conditions in listed:
        for condition in conditions:
            among = select(heart, [other for other in conditions if other != condition])
            among &= heart[condition["column"]].notna().to_numpy()
            meets = select(heart, [condition])[among]
            assert 1 - meets.mean() >= 0.05
            assert fisher_exact(pd.crosstab(meets, ill[among]), "greater").pvalue < 0.001
    for a, b in combinations([select(heart, conditions) & ill for conditions in listed], 2):
        assert (a & b).sum() / (a | b).sum() < 0.5


def test_when_nothing_passes_the_best_few_are_listed_and_it_says_so():
    table = pd.DataFrame({"x": range(12), "y": [0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 1]})
    found = sdviz.mine(table, "y", 1)
    assert 1 <= len(found) <= 5
    assert "could be chance" in found.notices[0]
    assert "best few" in found.notices[1]


def test_a_short_list_is_filled_out_in_order_of_quality_and_says_where():
    musk = sdviz.example("musk")
    found = sdviz.mine(musk, "class", "musk")
    qualities = [group.quality for group in found]
    assert len(found) == 5
    assert qualities == sorted(qualities, reverse=True)
    assert qualities[0] > 7
    assert found.notices[-1].endswith("by chance in rows 1, 2, 3, 4.")
    findings, measure = found.origin.findings, found.origin.measure
    assert findings.ranked(measure, 2) == list(found[:2])
    assert replace(findings, looser=()).ranked(measure, 20) == [found[4]]


@pytest.mark.parametrize("seed", range(100, 106))
def test_no_filler_borrows_the_verdict_of_a_real_group(seed):
    table, (members, *_) = planted_cohort(seed, 500)
    table["ill"] = np.random.default_rng(seed).random(500) < np.where(members, 0.75, 0.08)
    found = sdviz.mine(table, "ill", True)
    assert set(found[0].rule.columns) == {"age", "smoker"}
    places = found.origin.findings.fillers(found.origin.measure, 20)
    assert not any(found[place - 1].confirmed for place in places)


def test_slices_of_a_listed_group_that_are_hardly_richer_are_not_listed():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 10, (200_000, 2)), columns=["strong", "faint"])
    table["y"] = rng.random(len(table)) < 0.1 + 0.4 * (table.strong > 7) + 0.004 * table.faint
    rules = [str(group.rule) for group in sdviz.mine(table, "y", True)]
    assert [rule for rule in rules if "strong" in rule] == ["strong > 7"]
