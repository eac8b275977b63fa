from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.analysis.cases import ALL_ALIKE, NOBODY
from tests.synthetic import small_bags, small_table

CHD = ("diagnosis", "CHD")


@pytest.mark.parametrize(
    ("retrieval", "rows", "similarity", "diversity"),
    [
        ("typical", (0, 1, 2), 5 / 6, 1 / 6),
        ("extreme", (0, 1, 3), 5 / 6, 1 / 3),
        ("greedy", (0, 4, 1), 3 / 4, 1 / 2),
    ],
)
def test_the_worked_example(retrieval, rows, similarity, diversity):
    bits = ["11111", "11101", "11101", "11011", "00111", "00000"]
    table = pd.DataFrame([list(map(int, row)) for row in bits], columns=list("abcdy"))
    query = [f"{name} = 1" for name in "abcd"]
    found = sdviz.cases(table, "a >= 0", "y", 1, query=query, count=3, retrieval=retrieval)
    assert found.rows == rows
    assert (found.mean_similarity, found.diversity) == pytest.approx((similarity, diversity))


@pytest.mark.parametrize("seed", range(8))
def test_similarity_and_diversity_equal_pandas(seed):
    table = small_table(seed)
    table["c"] = np.resize(["p", "q", "r", None], len(table))
    agrees = pd.concat([table.a.between(1, 3), table.c.isin(["p", "q"]), table.b > 0], axis=1)
    kinds = pd.concat([pd.cut(table.a, [-9, 0, 3, 9]), table.c, np.sign(table.b)], axis=1)
    kinds = kinds.astype(object).fillna("missing").to_numpy()
    asked = {"query": ["0 < a <= 3", "c = p", "c = q", "b > 0"], "all_positives": True}
    nearest = agrees[table.y == 1].mean(axis=1).nlargest(4).mean()
    for retrieval in ("typical", "extreme", "greedy"):
        found = sdviz.cases(table, "a > 1", "y", 1, count=4, retrieval=retrieval, **asked)
        assert len(set(found.rows)) == min(4, table.y.sum())
        assert np.array_equal(found.matches, agrees.iloc[list(found.rows)])
        apart = [(kinds[i] != kinds[j]).mean() for i, j in combinations(found.rows, 2)]
        assert found.diversity == pytest.approx(np.mean(apart or 0))
        assert retrieval == "greedy" or found.mean_similarity == pytest.approx(nearest)


def test_notices_and_refusals(heart):
    assert sdviz.cases(heart, "age > 60", *CHD, query="age > 60").notice == ALL_ALIKE
    assert not sdviz.cases(heart, "age > 60", *CHD).notice
    assert sdviz.cases(heart, "age > 200", *CHD, retrieval="greedy").notice == NOBODY
    with pytest.raises(sdviz.SdvizError, match="query is empty"):
        sdviz.cases(heart, "age > 60", *CHD, query=[])


def test_a_bag_is_one_case():
    table = small_bags(2)
    found = sdviz.cases(table, "a > 1", "y", 1, query="e = 1", count=50, bag="bag")
    shown = table.iloc[list(found.rows)]
    assert sorted(shown.bag) == sorted(table.query("a > 1 and y == 1").bag.unique())
    assert (shown.a > 1).all()


def test_positions_are_those_of_the_whole_table(heart):
    table = heart.iloc[::-1]
    women, old, ill = table.sex == "female", table.age > 60, table.diagnosis == "CHD"
    found = sdviz.members(table, "age > 60", *CHD, where="sex = female")
    expected = (old, old & ill, old & ~ill, ~old & ill)
    for rows, mask in zip(vars(found).values(), expected, strict=True):
        assert rows.tolist() == np.flatnonzero(mask & women).tolist()
    shown = sdviz.cases(table, "age > 60", *CHD, where="sex = female").rows
    assert set(shown) <= set(found.true_positives)
