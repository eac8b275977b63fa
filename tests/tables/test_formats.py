"""Formats other than plain text, and the size limits."""

import gzip
import io
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from sdviz.errors import SdvizError
from sdviz.tables import limits
from sdviz.tables.options import Ambiguous
from sdviz.tables.reading import read_bytes, read_file, read_table

ARFF = """% A comment
@RELATION ward
@attribute 'age in years' integer [0,100]
@attribute pain {sévère, 'not much', unused}
@attribute seen date 'yyyy-MM-dd'
@attribute grade {1, 2}
@data
50.7,'not much',2024-01-03,1
?,sévère,2024-02-27,2
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_excel_cells_keep_their_values():
    rows = [
        ["code", "dose", "ill", "seen"],
        ["001", 1.234, True, date(2024, 1, 3)],
        ["002", "5,5", False, None],
        ["003", "#N/A", True, date(2024, 2, 27)],
    ]
    frame = read_bytes(workbook(ward=rows), "t.xlsx").frame
    assert frame.code.tolist() == ["001", "002", "003"]
    np.testing.assert_array_equal(frame.dose, [1.234, 5.5, np.nan])
    assert frame.ill.tolist() == ["True", "False", "True"]
    assert frame.seen[0] == pd.Timestamp(2024, 1, 3)


def test_several_sheets_are_asked_about(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_bytes(workbook(north=[["x", "y"], [1, 2]], south=[["x", "y"], [3, 4]]))
    with pytest.raises(Ambiguous, match="--sheet") as asked:
        read_table(path)
    assert asked.value.choices == ("north", "south")
    assert read_table(path, sheet="south").x.tolist() == [3]
    with pytest.raises(SdvizError, match="Did you mean 'south'"):
        read_table(path, sheet="suoth")


def test_a_far_off_cell_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(data := io.BytesIO())
    with pytest.raises(SdvizError):
        read_bytes(data.getvalue(), "t.xlsx")


def test_spss_labels_and_missing_codes(tmp_path):
    source = pd.DataFrame({"sex": [2.0, 1, 9], "pain": [0.0, 4, 10], "stage": [1.0, 2, 8]})
    labels = {"sex": {1: "male", 2: "female"}, "pain": {0: "none"}, "stage": {1: "low", 2: "high"}}
    pyreadstat.write_sav(
        source,
        path := tmp_path / "t.sav",
        column_labels={"pain": "Pain score"},
        variable_value_labels=labels,
        missing_ranges={"sex": [9]},
        variable_measure={"stage": "ordinal"},
    )
    table = read_file(path)
    assert table.frame.sex.cat.codes.tolist() == [1, 0, -1]
    assert table.schema.column("sex").levels == ("male", "female")
    assert table.frame.pain.tolist() == [0, 4, 10]
    assert table.schema.column("pain").label == "Pain score"
    stage = read_table(path, missing={"stage": 8}).stage
    assert stage.dtype == pd.CategoricalDtype(["low", "high"], ordered=True)
    assert stage.cat.codes.tolist() == [0, 1, -1]


@pytest.mark.parametrize("version", [114, 118])
def test_stata_floats_and_repeated_labels(tmp_path, version):
    source = pd.DataFrame({"dose": np.float32([0.1, 5.7]), "arm": np.int8([1, 2])})
    labels = {"arm": {1: "drug", 2: "drug"}}
    source.to_stata(tmp_path / "t.dta", write_index=False, version=version, value_labels=labels)
    assert read_table(tmp_path / "t.dta").to_dict("list") == {
        "dose": [0.1, 5.7],
        "arm": ["drug (1)", "drug (2)"],
    }


def test_parquet_keeps_a_named_index_and_the_level_order():
    pain = pd.Categorical(["high", "low"], ["low", "high"], ordered=True)
    source = pd.DataFrame({"pain": pain, "n": pd.array([1, None]), "patient_id": [7, 8]})
    table = read_bytes(source.set_index("patient_id").to_parquet(), "t.parquet")
    assert table.frame.patient_id.tolist() == ["7", "8"]
    assert table.frame.pain.dtype == pain.dtype
    np.testing.assert_array_equal(table.frame.n, [1, np.nan])
    assert read_bytes(source.iloc[[1, 0, 1]].to_parquet(), "t.parquet").frame.shape == (3, 3)


def test_arff():
    table = read_bytes(ARFF.encode(), "t.arff")
    assert [c.kind for c in table.schema.columns] == ["numeric", "nominal", "date", "nominal"]
    np.testing.assert_array_equal(table.frame["age in years"], [50.7, np.nan])
    assert table.schema.column("pain").levels == ("sévère", "not much")


def test_gzip_and_text_named_as_excel():
    assert read_bytes(gzip.compress(b"x,y\n1,2\n"), "t.csv.gz").frame.y.tolist() == [2]
    assert read_bytes(b"x\ty\n1\t2\n", "t.xls").frame.y.tolist() == [2]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.arff", ARFF.encode() + b"1,unused,?,1,5\n", "line 10"),
        ("t.arff", b"@relation r\n@attribute bag relational\n", "bag is relational"),
        ("t.xlsx", b"PK\x03\x04 and no more", "workbook"),
        ("t.sav", b"$FL2 and no more", "SPSS"),
        ("t.dta", b"and no more", "Stata"),
        ("t.parquet", b"PAR1 and no more", "Parquet"),
        ("t.gz", gzip.compress(b"x,y\n1,2\n")[:-9], "gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused(name, data, message):
    with pytest.raises(SdvizError, match=f"^{name}: .*{message}"):
        read_bytes(data, name)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_each_limit_holds_in_each_format(monkeypatch, limit):
    source = pd.DataFrame([["word" * 200] * 3] * 50, columns=["a", "b", "c"])
    files = {
        "t.csv.gz": gzip.compress(source.to_csv(index=False).encode()),
        "t.parquet": source.to_parquet(),
        "t.xlsx": workbook(ward=[["a", "b", "c"], *[[1, 2, 3]] * 500]),
    }
    monkeypatch.setattr(limits, limit, 30_000 if limit == "MAX_BYTES" else 2)
    for name, data in files.items():
        assert len(data) < 30_000
        with pytest.raises(SdvizError, match="too large"):
            read_bytes(data, name)
