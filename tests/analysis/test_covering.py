import pandas as pd
import pytest

import sdviz

RULES = ["x <= 5", "x <= 4", "5 <= x <= 7", "x = 8"]


@pytest.fixture
def table():
    return pd.DataFrame({"x": [*range(1, 10), 1, 5, 7, 7, 20], "y": [1] * 9 + [0] * 5})


def test_the_worked_example(table):
    chosen = sdviz.weighted_covering(table, RULES, "y", 1)
    assert [(choice.place, choice.weight) for choice in chosen] == [(0, 5), (2, 2.5), (1, 2)]


def test_ties_go_to_the_earlier_rule_and_repeats_count_once(table):
    chosen = sdviz.weighted_covering(table, ["x = 2", "x = 1", "x = 2"], "y", 1)
    assert [choice.place for choice in chosen] == [0, 1]


def test_what_a_set_covers(table):
    found = sdviz.coverage(table, RULES[:3], "y", 1)
    assert (found.tp, found.fp, found.missed) == (7, 4, 2)
    assert (found.only_tp, found.only_fp) == ((0, 0, 2), (0, 0, 2))
    assert found.shared_tp == ((5, 4, 1), (4, 4, 0), (1, 0, 3))
    assert found.shared_fp == ((2, 1, 1), (1, 1, 0), (1, 0, 3))
    assert found.overlap(0, 2) == 1 / 7


def test_no_rules_find_nobody(table):
    assert sdviz.coverage(table, [], "y", 1).missed == 9
    assert sdviz.weighted_covering(table, [], "y", 1) == ()
