import numpy as np
import pandas as pd
import pytest

from sdviz.core.logic import parse_formula, truth
from sdviz.core.parsing import RuleError, parse_rule
from sdviz.tables.frames import as_table
from tests.synthetic import small_table


def random_formula(rng, table, depth):
    """Text, and its value by the three-valued logic of pandas' nullable booleans."""
    kind = rng.integers(4) if depth else 0
    if kind == 0:
        name, cut = rng.choice(["a", "b", "e"]), rng.integers(2)
        return f"{name} > {cut}", table[name].astype("Float64") > cut
    (left, x), (right, y) = (random_formula(rng, table, depth - 1) for _ in range(2))
    return [
        (f"NOT ({left})", ~x),
        (f"({left}) and ({right})", x & y),
        (f"({left}) OR ({right})", x | y),
    ][kind - 1]


@pytest.mark.parametrize("seed", range(10))
def test_three_valued_logic_equals_pandas(seed):
    rng, table = np.random.default_rng(seed), as_table(small_table(seed))
    for _ in range(10):
        text, expected = random_formula(rng, table.frame, 3)
        true, false = truth(parse_formula(text, table.schema), table)
        assert true.tolist() == expected.fillna(False).tolist()
        assert false.tolist() == (~expected).fillna(False).tolist()


def test_not_binds_before_and_before_or(heart_dataset):
    schema = heart_dataset.table.schema
    bare = parse_formula("NOT age > 5 AND sex = male OR 1 < vessels < 3", schema)
    assert bare == parse_formula("((NOT (age > 5)) AND sex = male) OR (1 < vessels < 3)", schema)


@pytest.mark.parametrize("parse", [parse_rule, parse_formula])
@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("age > 5 AND colesterol > 1", 12, "character 13.*Did you mean 'cholesterol'"),
        ("sex IN (male, femal)", 14, "character 15.*Did you mean 'female'"),
        ("1 < agee < 5", 4, "character 5.*Did you mean 'age'"),
        ("age > 5)", 7, "character 8"),
    ],
)
def test_errors_point_at_the_place(heart_dataset, parse, text, position, message):
    with pytest.raises(RuleError, match=message) as caught:
        parse(text, heart_dataset.table.schema)
    assert caught.value.position == position


@pytest.mark.parametrize("text", ["(age > 5", "NOT", "age > 5 OR", "(" * 5000, "NOT " * 5000])
def test_unfinished_formulas_are_refused(heart_dataset, text):
    with pytest.raises(RuleError, match="expected"):
        parse_formula(text, heart_dataset.table.schema)


@pytest.mark.parametrize("parse", [parse_rule, parse_formula])
def test_rule_text_is_never_evaluated_as_code(tmp_path, parse):
    mark = tmp_path / "mark"
    code = f"open('{mark}', 'w')"
    table = as_table(pd.DataFrame({"x": [1.0, 2.0, 3.0], code: [3.0, 2.0, 1.0]}))
    for text in (code, f"x > {code}", f'x > "{code}"', f"x > 1 AND {code} > 1", "x > 1 + 1"):
        with pytest.raises(RuleError):
            parse(text, table.schema)
    assert truth(parse(f'"{code}" > 2', table.schema), table).true.tolist() == [True, False, False]
    assert not mark.exists()
