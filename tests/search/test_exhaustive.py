import numpy as np
import pytest

import sdviz
from sdviz.core.cohort import make_cohort
from sdviz.core.measures import MEASURES
from sdviz.core.question import Question
from sdviz.search.exhaustive import frontier
from sdviz.search.index import lengths
from sdviz.search.indexing import build_index
from sdviz.search.work import Workers
from sdviz.tables.frames import as_table
from tests import oracle
from tests.synthetic import small_bags, small_table

CASES = [(small_table, seed, {}) for seed in range(24)] + [
    (small_bags, seed, {"bag": "bag", "min_instances": 1 + seed % 3}) for seed in range(9)
]


def exact_frontier(table, question, depth, min_tp):
    with Workers() as workers:
        index = build_index(make_cohort(as_table(table), question), "all", True, min_tp, workers)
        found = frontier(index, depth, min_tp)
    return list(zip(found.tp, found.fp, lengths(found.rules), strict=True))


@pytest.mark.parametrize(("make", "seed", "bags"), CASES)
def test_frontier_and_sdmap_equal_brute_force(make, seed, bags):
    table, depth, min_tp = make(seed), (3, 3, 2, 4, 1)[seed % 5], 1 + seed % 2
    rules = list(oracle.every_rule(table, depth, min_tp, **bags))

    expected = []
    for tp, fp, length in sorted(rules, key=lambda rule: (rule[1], -rule[0], rule[2])):
        if not expected or tp > expected[-1][0]:
            expected.append((tp, fp, length))
    assert exact_frontier(table, Question("y", 1, **bags), depth, min_tp) == expected

    # The largest k reaches down to rules of negative quality.
    for measure, top in zip(MEASURES, np.roll([1, 5, 10, 40, 3000], seed), strict=True):
        settings = {"measure": measure, "g": 1.0, "depth": depth, "min_tp": min_tp, **bags}
        found = sdviz.mine(table, "y", 1, method="sdmap", top=top, **settings)
        totals = found.census.positives, found.census.negatives
        best = sorted((oracle.quality(measure, *rule[:2], *totals) for rule in rules), reverse=True)
        assert found.exact
        assert [group.quality for group in found] == pytest.approx(best[:top], abs=1e-9)
        guided = sdviz.mine(table, "y", 1, distinct=False, top=1, **settings)
        assert guided.exact
        assert [group.quality for group in guided] == pytest.approx(best[:1], abs=1e-9)


@pytest.mark.parametrize(
    ("stage", "most_tp"),
    [
        ("A", [14, 23, 28, 29, 35, 55, 81]),
        ("B", [20, 23, 28, 31, 40, 55, 81]),
        ("C", [40, 44, 57, 58, 66, 79, 87]),
        ("D", [57, 58, 66, 69, 72, 81, 90]),
    ],
)
def test_frontier_of_the_heart_data(heart, stages, stage, most_tp):
    found = exact_frontier(heart, Question("diagnosis", "CHD", columns=stages[stage]), 3, 1)
    limits = (0, 1, 2, 3, 5, 10, 20)
    assert [max(tp for tp, fp, _ in found if fp <= limit) for limit in limits] == most_tp


def test_many_words_and_blocks_equal_brute_force():
    rng = np.random.default_rng(0)
    table = small_table(3).sample(50_000, replace=True, random_state=0).reset_index(drop=True)
    table["y"] ^= rng.random(len(table)) < 0.3
    found = sdviz.mine(table, "y", 1, method="sdmap", measure="qc", c=1, top=50, min_tp=1)
    best = sorted((tp - fp for tp, fp, _ in oracle.every_rule(table, 3, 1)), reverse=True)
    assert [group.quality for group in found] == best[:50]
