"""What only large tables use, tried on tables small enough for an independent answer."""

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.core.cohort import make_cohort
from sdviz.core.measures import MEASURES
from sdviz.core.question import Question
from sdviz.search import envelopes
from sdviz.search.admission import relevant_conditions
from sdviz.search.indexing import build_index
from sdviz.search.work import Workers
from sdviz.tables.frames import as_table
from tests import oracle


def measurements(seed, rows, values=12):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(0, values, (rows, 4)), columns=list("abcd"), dtype=float)
    risk = np.where((table.a > values / 2) & (table.c < values / 2), 0.7, 0.2)
    table.insert(1, "sign", pd.Categorical(rng.choice(list("pqr"), rows)))
    table = table.mask(rng.random(table.shape) < 0.05)
    return table.assign(y=(rng.random(rows) < risk).astype(int))


def indexed(table, cuts):
    with Workers(threads=1) as workers:
        index = build_index(make_cohort(as_table(table), Question("y", 1)), cuts, True, 1, workers)
    conditions = [index.condition(c).to_dict() for c in range(len(index))]
    return index, np.array([oracle.select(table, [condition]) for condition in conditions])


@pytest.mark.parametrize("seed", range(6))
def test_envelopes_skip_rules_and_change_no_result(monkeypatch, seed):
    table, asked = measurements(seed, 400), {"depth": (3, 2, 4)[seed % 3], "min_tp": 1}
    if seed > 3:
        table["bag"] = np.arange(len(table)) // 3
        asked |= {"bag": "bag", "any_positive": True, "min_instances": seed - 3, "depth": 3}

    def results():
        tops = [sdviz.mine(table, "y", 1, method="sdmap", measure=m, **asked) for m in MEASURES]
        return [found.to_dict() for found in (*tops, sdviz.mine(table, "y", 1, **asked))]

    monkeypatch.setattr(envelopes, "LEAST_COST", np.inf)
    expected, skipped, hopeless = results(), [], envelopes.Envelopes.hopeless

    def watched(*arguments):
        found = hopeless(*arguments)
        skipped.append(found.sum())
        return found

    monkeypatch.setattr(envelopes, "LEAST_COST", 0)
    monkeypatch.setattr(envelopes.Envelopes, "hopeless", watched)
    assert results() == expected
    assert sum(skipped) > 0


def test_counts_add_up_over_a_table_that_is_counted_in_parts():
    table = measurements(0, 150_000)
    index, covers = indexed(table, 2)
    parents, ill = np.arange(9)[:, None], table.y.to_numpy() == 1
    expected = [[(covers & covers[p] & side).sum(axis=1) for p in range(9)] for side in (ill, ~ill)]
    assert (index.refine(parents) == expected).all()


def test_dominance_among_hundreds_of_conditions():
    table = measurements(1, 300, values=90)
    index, covers = indexed(table, "all")
    ill = table.y.to_numpy() == 1
    right = (covers == ill).astype(float)
    dominates = (1 - right) @ right.T == 0
    usable = (covers & ill).any(axis=1) & (~covers & ~ill).any(axis=1)
    earlier = np.less.outer(*[np.arange(len(index))] * 2)
    beaten = (dominates & (earlier | ~dominates.T))[usable].any(axis=0)
    assert len(index) > 500
    assert relevant_conditions(index, 1).tolist() == (usable & ~beaten).tolist()
