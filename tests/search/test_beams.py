import math

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.core.cohort import make_cohort
from sdviz.core.question import Question
from sdviz.search.admission import relevant_conditions
from sdviz.search.indexing import build_index
from sdviz.search.work import Workers
from sdviz.tables.frames import as_table
from tests import oracle
from tests.synthetic import small_table

T3 = pd.DataFrame(
    {
        "age": [35, 40, 45, 50, 52, 55, 58, 60, 65, 70],
        "smoker": list("nyynynnyny"),
        "y": [0, 0, 1, 0, 1, 1, 0, 1, 1, 1],
    }
)


def rows_of(mask):
    return frozenset(np.flatnonzero(mask).tolist())


def relevant_covers(table):
    with Workers() as workers:
        index = build_index(make_cohort(as_table(table), Question("y", 1)), "all", True, 1, workers)
        kept = [index.condition(c) for c in np.flatnonzero(relevant_conditions(index, 1))]
    return [rows_of(oracle.select(table, [condition.to_dict()])) for condition in kept]


def test_t2_features_of_a_column_with_ties():
    table = pd.DataFrame({"x": [1, 2, 2, 3, 4], "y": [1, 1, 0, 0, 1]})
    x = table.x
    assert relevant_covers(table) == [rows_of(m) for m in (x <= 1.5, x <= 2.5, x > 3.5)]


def test_t3_dominance_filter():
    expected = (T3.age > 42.5, T3.age > 51, T3.age <= 56.5, T3.age > 59, T3.smoker == "y")
    assert relevant_covers(T3) == [rows_of(mask) for mask in expected]


@pytest.mark.parametrize(
    ("g", "expected"),
    [
        (1, {"age > 42.5 & smoker == 'y'": 4, "age > 59": 3, "age > 51 & smoker == 'y'": 3}),
        (10, {"age > 42.5": 0.5, "age > 51": 0.4545, "age > 42.5 & smoker == 'y'": 0.4}),
    ],
)
def test_t3_algorithm_sd(g, expected):
    found = sdviz.mine(T3, "y", 1, method="sd", g=g, width=3, min_tp=3)
    covers = [rows_of(oracle.select(T3, group.to_dict()["conditions"])) for group in found]
    assert covers == [rows_of(T3.eval(rule)) for rule in expected]
    assert [group.quality for group in found] == pytest.approx(list(expected.values()), abs=1e-4)
    assert found.exact is False


def plain_sd(table, g, width, passes):
    """Algorithm SD on sets of rows, refining the whole beam in every pass."""
    ill = rows_of(table.y == 1)

    def dominates(x, y):
        return y & ill <= x and x - ill <= y

    def score(cover):
        return len(cover & ill) / (len(cover - ill) + g)

    features = [rows_of(mask) for mask in oracle.every_condition(table, table.columns[:-1])]
    features = [f for f in features if f & ill and len(f - ill) < len(table) - len(ill)]
    features = [
        f for f in dict.fromkeys(features) if not any(o != f and dominates(o, f) for o in features)
    ]
    parents, beam = [frozenset(range(len(table)))], []
    for _ in range(passes):
        for cover in [parent & feature for parent in parents for feature in features]:
            room = len(beam) < width or score(cover) > score(beam[-1])
            if cover & ill and room and not any(dominates(kept, cover) for kept in beam):
                beam = sorted([*beam, cover], key=score, reverse=True)[:width]
        parents = beam
    return beam


@pytest.mark.parametrize("seed", range(25))
def test_sd_equals_a_plain_implementation(seed):
    table, g, width = small_table(seed), math.pi * (1 + seed % 3), 2 + seed % 6
    found = sdviz.mine(table, "y", 1, method="sd", g=g, width=width, min_tp=1)
    covers = {rows_of(oracle.select(table, group.to_dict()["conditions"])) for group in found}
    assert covers == set(plain_sd(table, g, width, passes=3))


@pytest.mark.parametrize("seed", range(8))
def test_a_beam_wide_enough_finds_the_optimum(seed):
    table = small_table(seed)
    settings = {"measure": "binomial", "min_tp": 1, "top": 1, "width": 1000}
    beam, exact = (sdviz.mine(table, "y", 1, method=m, **settings) for m in ("beam", "sdmap"))
    assert beam[0].quality == exact[0].quality
