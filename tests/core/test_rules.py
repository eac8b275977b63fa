import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.core.condition import Condition
from sdviz.core.parsing import parse_rule
from sdviz.core.rule import Rule
from sdviz.tables.schema import Column, Schema
from tests.oracle import select


@pytest.fixture
def schema(heart_dataset):
    return heart_dataset.table.schema


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("age>55 and SEX == Male", "age > 55 AND sex = male"),
        ("age <= 60 AND sex <> male AND age > 50.0", "50 < age <= 60 AND sex != male"),
        ("resting BP > 140 mm Hg AND age ≤ 55 years", "resting_bp > 140 AND age <= 55"),
        ("60 ≥ age > 50", "50 < age <= 60"),
        ("chest_pain = typical  angina", 'chest_pain = "typical angina"'),
        ("thallium in(normal,fixed defect)", 'thallium IN (normal, "fixed defect")'),
        ("st_depression > 1e-6", "st_depression > 0.000001"),
        ("st_slope >= flat AND st_slope >= flat", "st_slope >= flat"),
    ],
)
def test_typed_rules_get_one_spelling(schema, typed, written):
    assert str(parse_rule(typed, schema)) == written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a column name at its end"),
        ("agee > 5", "Did you mean 'age'"),
        ("age > old", "holds numbers"),
        ("age > nan", "holds numbers"),
        ("age > 5,5", r"character 8 \(','\)"),
        ("age 55", "expected one of"),
        ("sex = mael", "Did you mean 'male'"),
        ("sex > male", "have no order"),
        ("sex = male OR age > 5", r"write IN \(a, b\)"),
        ('sex = "male', "closing double quote"),
        ("sex IN (male", "closing bracket"),
        ("50 < age > 60", "point the same way"),
        ("age > 5 AND", "expected a column name"),
        ("__import__('os').getcwd() > 1", "Cannot read the rule"),
    ],
)
def test_a_bad_rule_names_its_fault(schema, text, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        parse_rule(text, schema)


def test_any_name_and_value_survive_printing():
    rng = np.random.default_rng(0)
    pieces = [*'"\\ ,()<>=!≤é1.-\n', "AND", "or", "IN", "x", "<b>"]
    for _ in range(500):
        a, b, *levels = ("".join(rng.choice(pieces, rng.integers(1, 4))) for _ in range(4))
        if a == b or levels[0] == levels[1]:
            continue
        schema = Schema((Column(a, "numeric"), Column(b, "nominal", tuple(levels))))
        low, high = sorted((rng.normal(size=2) * 10.0 ** rng.integers(-30, 30)).tolist())
        rule = Rule(
            (
                Condition(a, ">", low),
                Condition(a, "<=", high),
                Condition(b, "!=", levels[0]),
                Condition(b, "in", tuple(levels)),
            )
        )
        assert parse_rule(str(rule), schema) == rule


@pytest.mark.parametrize(
    "rule", ["50 <= age < 60", "vessels != 0", "vessels IN (1, 2)", "st_slope > upsloping"]
)
def test_counts_equal_pandas(heart, rule):
    (group,) = sdviz.check(heart, rule, "diagnosis", "CHD")
    classes = heart.diagnosis[select(heart, group.to_dict()["conditions"])]
    assert (group.tp, group.fp) == ((classes == "CHD").sum(), (classes == "healthy").sum())


def test_in_words_uses_display_names_and_units(schema):
    rule = parse_rule("50 < age <= 60 AND chest_pain != typical angina", schema)
    assert rule.in_words(schema) == "50 < age ≤ 60 years AND chest pain ≠ typical angina"


def test_a_cut_beyond_a_detection_limit_is_refused():
    table = pd.DataFrame({"x": ["<0.5", "0.7", "0.9", "1.2", "3"], "y": [0, 0, 1, 1, 1]})
    assert sdviz.check(table, "x <= 0.5", "y", 1)[0].size == 1
    with pytest.raises(sdviz.SdvizError, match=r"known only as <0\.5"):
        sdviz.check(table, "x <= 0.3", "y", 1)
