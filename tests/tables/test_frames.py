"""Typing a DataFrame, with or without an attached schema."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sdviz.errors import SdvizError
from sdviz.tables.frames import as_table
from sdviz.tables.reading import read_table

MESSY = Path(__file__).parent / "messy"


def typed(values, dtype=None):
    table = as_table(pd.DataFrame({"x": pd.Series(values, dtype=dtype)}))
    return [None if pd.isna(x) else x for x in table.frame.x], table.schema.column("x")


@pytest.fixture
def ward():
    return read_table(MESSY / "below-limit.csv", units={"age": "years"}, kinds={"clinic": "text"})


@pytest.mark.parametrize("dtype", [object, "boolean", "category", "bool[pyarrow]"])
def test_booleans_with_gaps(dtype):
    values, column = typed([True, False, None, True], dtype)
    assert (values, column.levels) == (["True", "False", None, "True"], ("False", "True"))


@pytest.mark.parametrize(
    "dtype", ["float32", "Float32", "float32[pyarrow]", "float64", "Sparse[float]", object]
)
def test_floats_keep_their_decimals_and_lose_infinities(dtype):
    values, column = typed([0.1, np.nan, np.inf, 5.7], dtype)
    assert (values, column.kind) == ([0.1, None, None, 5.7], "numeric")
    assert "as missing" in column.notices[0]


@pytest.mark.parametrize("dtype", ["uint8", "Int64", "int8[pyarrow]", object, "str"])
def test_integers(dtype):
    table = as_table(pd.DataFrame({"x": pd.Series([1, 2, 3], dtype=dtype)}))
    assert (table.frame.x.dtype, table.frame.x.tolist()) == (np.int64, [1, 2, 3])


def test_categoricals_are_nominal_and_keep_their_order():
    assert typed([10, 2], "category")[1].levels == ("2", "10")
    _, column = typed(["high", "low"], pd.CategoricalDtype(["low", "NA", "high"], ordered=True))
    assert (column.levels, column.ordered) == (("low", "NA", "high"), True)


def test_awkward_frames():
    assert typed([[1], {}, None])[0] == ["[1]", "{}", None]
    assert typed([], object)[0] == []
    assert as_table(pd.DataFrame()).schema.columns == ()
    frame = as_table(pd.DataFrame([[1, "a"], [2, "b"]], index=[5, 5])).frame
    assert (frame.to_dict("list"), list(frame.index)) == ({"0": [1, 2], "1": ["a", "b"]}, [5, 5])
    with pytest.raises(SdvizError, match="named '1'"):
        as_table(pd.DataFrame([[1, 2]], columns=[1, "1"]))
    with pytest.raises(SdvizError, match=r"'pending' in row 3.*to_numeric"):
        typed([5.1, 6.2, "pending"])


def test_a_frame_gets_the_typing_of_its_file_and_is_left_alone():
    path = MESSY / "case-and-spaces.csv"
    raw = pd.read_csv(path, dtype=str, keep_default_na=False).rename(columns=str.strip)
    before = raw.copy()
    pd.testing.assert_frame_equal(as_table(raw).frame, read_table(path))
    pd.testing.assert_frame_equal(raw, before)
    assert not raw.attrs


@pytest.mark.parametrize("added", [{}, {"new": "a"}])
def test_editing_the_result_leaves_the_frame_alone(ward, added):
    ward = ward.assign(**added)
    table = as_table(ward)
    table.frame.loc[0, "age"] = 1
    assert ward.age[0] == 50
    assert "sdviz" in ward.attrs


def test_the_schema_survives_shuffling(ward):
    assert as_table(ward.sample(frac=1, random_state=0)).schema == ward.attrs["sdviz"]


def test_changed_columns_are_typed_again(ward):
    changed = ward.assign(cholesterol=ward.cholesterol * 38.67, sex=1.5, old=ward.age > 55)
    schema = as_table(changed.drop(columns="diagnosis").rename(columns={"chest_pain": "p"})).schema
    assert schema.column("cholesterol").lower_limit is None
    kinds = [schema.column(name).kind for name in ("sex", "old", "p", "clinic")]
    assert kinds == ["numeric", "nominal", "nominal", "text"]
    assert schema.column("age").unit == "years"
    assert "diagnosis" not in schema.by_name


def test_levels_follow_a_reordered_categorical(ward):
    ward["sex"] = ward.sex.cat.reorder_categories(["Male", "Female"])
    assert as_table(ward).schema.column("sex").levels == ("Male", "Female")


def test_heavy_libraries_load_only_when_needed():
    script = """
import sys
import sdviz.tables.options
assert "pandas" not in sys.modules
import pandas, sdviz.tables.reading
sdviz.tables.frames.as_table(pandas.DataFrame({"x": ["a"], "y": [1.5]}))
assert not {"chardet", "clevercsv", "scipy", "pyreadstat", "python_calamine"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])
