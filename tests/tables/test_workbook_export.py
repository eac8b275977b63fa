import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import sdviz


def read_back(sheets):
    return openpyxl.load_workbook(io.BytesIO(sdviz.xlsx_bytes(sheets)))


def cells_of(values):
    return read_back({"s": pd.DataFrame({"x": values, "row": 1})}).active["A"][1:]


def test_text_is_only_ever_text():
    texts = ["=1+1", "{=A1}", "+1", "@x", "007", "1e5", "https://example.org", "3/12", "≥ 5"]
    found = [(cell.value, cell.data_type, cell.hyperlink) for cell in cells_of(texts)]
    assert found == [(text, "s", None) for text in texts]
    assert cells_of(["<r>a & b</r>"])[0].value.strip() == "<r>a & b</r>"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.25, -3.0, np.nan, np.inf, -np.inf], [0.25, -3, None, "∞", "−∞"]),
        (pd.array([7, None, 10**17 + 1], dtype="Int64"), [7, None, "100000000000000001"]),
        (pd.Categorical(["1", None]), ["1", None]),
        ([True, "a", np.float32(0.5), None], [True, "a", 0.5, None]),
    ],
)
def test_numbers_stay_numbers_and_gaps_stay_empty(values, expected):
    assert [cell.value for cell in cells_of(values)] == expected


def test_a_value_beyond_a_detection_limit_keeps_its_sign(tmp_path):
    file = tmp_path / "lab.csv"
    file.write_text("crp,ill\n<0.5,no\n" + "".join(f"{n}.5,yes\n" for n in range(1, 12)))
    sheet = read_back({"lab": sdviz.read_table(file)}).active
    assert (sheet["A2"].value, sheet["A3"].value) == ("<0.5", 1.5)


def test_the_header_is_bold_and_frozen_and_columns_fit():
    sheet = read_back(
        {"s": pd.DataFrame({"=n": [1], "rule": ["x" * 40], "note": "y" * 900})}
    ).active
    assert (sheet["A1"].data_type, sheet["A1"].font.b, sheet.freeze_panes) == ("s", True, "A2")
    narrow, fitted, capped = (sheet.column_dimensions[letter].width for letter in "ABC")
    assert narrow < 12 < 40 < fitted < capped < 80


def test_sheet_names_are_made_acceptable():
    names = ["a/b", "A:B", "", "x" * 40, "x" * 41]
    book = read_back(dict.fromkeys(names, pd.DataFrame()))
    assert book.sheetnames == ["a b", "A B (2)", "Sheet", "x" * 31, "x" * 27 + " (2)"]


def test_a_table_too_long_for_excel_is_refused():
    with pytest.raises(sdviz.SdvizError, match="as CSV instead"):
        sdviz.xlsx_bytes({"all": pd.DataFrame({"x": np.zeros(2**20)})})
