"""Discretised intervals, and the exhaustive search over them."""

import math
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.search.discretise import best_split, equal_frequency_gaps, fayyad_irani_gaps
from tests import oracle
from tests.synthetic import small_bags


@pytest.mark.parametrize(
    ("least", "expected"), [(1, (3, 0, 1.0)), (2, (2, 0, pytest.approx(0.8333, abs=1e-4)))]
)
def test_one_instance_must_meet_the_whole_rule(least, expected):
    bags = ["11 00", "11 11 11", "11 11", "10 01", "10", "00"]
    rows = [(i, int(a), int(b), int(i < 3)) for i, bag in enumerate(bags) for a, b in bag.split()]
    table = pd.DataFrame(rows, columns=["bag", "A", "B", "y"])
    question = {"bag": "bag", "min_instances": least, "measure": "nwracc"}
    (checked,) = sdviz.check(table, "A = 1 AND B = 1", "y", 1, **question)
    best = sdviz.mine(table, "y", 1, method="sdmap", **question)[0]
    assert (checked.tp, checked.fp, checked.quality) == (best.tp, best.fp, best.quality) == expected


@pytest.mark.parametrize(
    ("classes", "split", "kept"),
    [("----++++", (3, 1, 0.4518), [3]), ("---+-+++", (2, 0.5488, 0.6323), [])],
)
def test_fayyad_irani_keeps_a_cut_that_pays_for_itself(classes, split, kept):
    positives, rows = np.array([int(c == "+") for c in classes]), np.ones(8, np.int64)
    assert best_split(positives, rows) == pytest.approx(split, abs=1e-4)
    assert fayyad_irani_gaps(positives, rows).tolist() == kept


@pytest.mark.parametrize(
    ("counts", "bins", "gaps"),
    [([1] * 10, 5, [1, 3, 5, 7]), ([7, 1, 1, 1], 5, [0, 1]), ([1, 2, 1], 2, [0]), ([9], 3, [])],
)
def test_equal_frequency_never_splits_equal_values(counts, bins, gaps):
    assert equal_frequency_gaps(np.array(counts), bins).tolist() == gaps


def entropy(y):
    return -sum(p * math.log2(p) for p in np.bincount(y) / len(y) if p)


def fayyad_irani(x, y):
    def left_over(cut):
        return sum(side.mean() * entropy(y[side]) for side in (x <= cut, x > cut))

    cut = min(np.unique(x)[:-1], key=lambda cut: round(left_over(cut), 10), default=None)
    if cut is None:
        return []
    sides = (x <= cut, x > cut)
    whole, *parts = (len(set(part)) * entropy(part) for part in (y, y[sides[0]], y[sides[1]]))
    price = math.log2(len(x) - 1) + math.log2(3 ** len(set(y)) - 2) - whole + sum(parts)
    if entropy(y) - left_over(cut) <= price / len(x):
        return []
    return sorted([cut, *(c for side in sides for c in fayyad_irani(x[side], y[side]))])


def equal_frequency(x, y):
    def nearest(aim):
        return min(np.unique(x)[:-1], key=lambda cut: abs((x <= cut).sum() - aim))

    return sorted({nearest(j * len(x) / 4) for j in (1, 2, 3)})


def visits(seed):
    """Bags whose measurements hang on the outcome, so that both ways find cuts."""
    rng = np.random.default_rng(seed)
    table = small_bags(seed).sample(400, replace=True, random_state=seed)[["d", "y"]]
    table["bag"] = 2 * rng.geometric(0.06, 400) + table.y
    for name in "uvw":
        cells = rng.normal(0, np.where(table.y, 1, 4)).round(1)
        table[name] = np.where(rng.random(400) < 0.05, np.nan, cells)
    return table.reset_index(drop=True)


@pytest.mark.parametrize("least", [1, 2])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cuts_of", [fayyad_irani, equal_frequency])
def test_sdmap_on_intervals_equals_brute_force(cuts_of, seed, least):
    table = visits(seed)
    selectors = [(table.d == level).to_numpy() for level in ("no", "yes")]
    for name in "uvw":
        known = table.dropna(subset=name)
        cuts = cuts_of(known[name].to_numpy(), known.y.to_numpy())
        assert len(cuts) > 1
        edges = pairwise([-np.inf, *cuts, np.inf])
        selectors += [table[name].between(*ends, "right").to_numpy() for ends in edges]
    units = table.bag.factorize()[0]
    positive = np.bincount(units, table.y) > 0
    counts, expected = {(): (positive.sum(), (~positive).sum())}, []
    for rule in (r for length in (1, 2, 3) for r in combinations(range(len(selectors)), length)):
        covered = np.bincount(units, np.all([selectors[i] for i in rule], axis=0)) >= least
        tp, fp = counts[rule] = covered[positive].sum(), covered[~positive].sum()
        if tp >= 2 and all(counts[part] != (tp, fp) for part in combinations(rule, len(rule) - 1)):
            expected.append(oracle.quality("wracc", tp, fp, *counts[()]))

    question = {"target": "y", "positive": 1, "bag": "bag", "min_instances": least}
    question["measure"] = "wracc"
    settings = {"discretise": cuts_of.__name__.replace("_", "-"), "bins": 4, "min_tp": 2}
    for top in (3, 40):
        found = sdviz.mine(table, **question, **settings, method="sdmap", top=top)
        assert found.exact
        assert [g.quality for g in found] == pytest.approx(sorted(expected, reverse=True)[:top])
    assert sdviz.check(table, found.to_frame().rule, **question).subgroups == found.subgroups


@pytest.mark.parametrize("method", ["guided", "sd", "beam", "sdmap"])
def test_an_interval_is_one_step_deep_and_two_conditions_long(method):
    table = pd.DataFrame({"x": np.arange(90) + 0.37, "y": np.arange(90) // 30 == 1})
    found = sdviz.mine(table, "y", True, method=method, discretise="fayyad-irani", depth=1)
    assert str(found[0].rule) == "30 < x <= 60"
    assert found[0].confirmed
    assert found[0] == sdviz.check(table, "30 < x <= 60", "y", True, depth=1)[0]


def test_no_cut_at_all_is_reported():
    table = pd.DataFrame({"x": range(8), "y": [0, 0, 0, 1, 0, 1, 1, 1]})
    found = sdviz.mine(table, "y", 1, method="sdmap", discretise="fayyad-irani")
    assert len(found) == 0
    assert "no cut in any numeric attribute" in found.notices[-1]


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "sdmap", "discretise": "equal-frequency"},
        {"method": "sdmap", "discretise": "fayyad-irani"},
        {"method": "cgba"},
        {"method": "nmeef", "fuzzy_labels": 7},
    ],
)
def test_no_bound_lies_beyond_a_detection_limit(settings):
    cells = ["<0.53"] * 20 + [f"{v / 10}" for v in range(6, 46)] + [">4.57"] * 20
    table = pd.DataFrame({"x": cells})
    for ill in (table.index < 20, table.index >= 60):
        found = sdviz.mine(table.assign(y=ill), "y", True, **settings)
        assert found[0].tp == 20
        assert all(0.53 <= c.value <= 4.57 for group in found for c in group.rule.conditions)
