import pandas as pd
import pytest

import sdviz

TABLE = pd.DataFrame(
    {
        "ward": list("aaaabbbb"),
        "dose": [1, 2, 3, None, 5, 6, 7, 8],
        "result": ["ill", "well", "dead", "ill", None, "well", "ill", "dead"],
    }
)


def census(target, positive=None, **question):
    return sdviz.check(TABLE, "ward = a", target, positive, **question).census


def test_one_class_against_the_rest():
    assert str(census("result", "ILL")) == (
        "3 ill, 4 not ill; left out: 1 row with an unknown outcome"
    )


def test_one_class_against_another():
    found = census("result", "ill", negative="dead")
    assert (found.positives, found.negatives, found.excluded, found.outside) == (3, 2, 1, 2)
    assert found.negative_name == "dead"


def test_where_leaves_out_the_unknown_too():
    found = census("result", "ill", where="dose > 1")
    assert (found.positives, found.negatives, found.excluded, found.outside) == (1, 4, 1, 2)


def test_a_cut_as_the_outcome_is_not_searched():
    found = sdviz.mine(TABLE, "dose > 4", min_tp=1)
    assert str(found.census).startswith("4 with dose > 4, 3 with dose ≤ 4; left out: 1")
    assert {name for group in found for name in group.rule.columns} <= {"ward", "result"}
    assert str(found[0].rule) == "ward = b"


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"target": "reslt", "positive": "ill"}, "Did you mean 'result'"),
        ({"target": "result"}, "No positive value.*'dead', 'ill', 'well'"),
        ({"target": "dose", "positive": 4}, "No row has '4'.*give a cut"),
        ({"target": "dose > 4", "positive": 1}, "already says who is positive"),
        ({"target": "dose > 0"}, "No row is 'dose ≤ 0'"),
        ({"target": "result", "positive": "ill", "negative": "Ill"}, "both positive and negative"),
        ({"target": "result", "positive": "ill", "where": "dose > 7"}, "No row is 'ill' among"),
        ({"target": "ward", "positive": "a"}, "uses the outcome 'ward'"),
        ({"target": "result", "positive": "ill", "bag": "ward"}, "bag 'a'.*disagree"),
        ({"target": "result", "positive": "ill", "bag": "dose"}, "'dose' is empty in 1"),
        ({"target": "result", "positive": "ill", "min_instances": 2}, "needs a bag column"),
    ],
)
def test_a_bad_question_names_its_fault(question, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        census(**question)


@pytest.mark.parametrize(("least", "expected"), [(1, (3, 0)), (2, (2, 0))])
def test_one_instance_must_meet_the_whole_rule(least, expected):
    bags = [["11", "00"], ["11"] * 3, ["11"] * 2, ["10", "01"], ["10"], ["00"]]
    rows = [(n, int(a), int(b), n < 3) for n, bag in enumerate(bags) for a, b in bag]
    table = pd.DataFrame(rows, columns=["bag", "A", "B", "y"])
    (group,) = sdviz.check(table, "A = 1 AND B = 1", "y", True, bag="bag", min_instances=least)
    assert (group.tp, group.fp) == expected
