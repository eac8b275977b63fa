"""The same 18 synthetic patients, saved as people and spreadsheets save them."""

from pathlib import Path

import pandas as pd
import pytest

from sdviz.errors import SdvizError
from sdviz.tables.reading import read_file, read_table

MESSY = Path(__file__).parent / "messy"


def test_the_clean_file():
    table = read_file(MESSY / "clean.csv")
    frame = table.frame
    kinds = "identifier numeric nominal numeric nominal nominal date nominal"
    assert [column.kind for column in table.schema.columns] == kinds.split()
    assert frame.patient_id.tolist() == [f"{number:03}" for number in range(1, 19)]
    assert frame.visit_date[1] == pd.Timestamp(2024, 1, 3)
    assert frame[["age", "cholesterol"]].isna().sum().tolist() == [1, 2]
    assert frame.age.mean() == pytest.approx(917 / 17)
    assert frame.cholesterol.mean() == pytest.approx(5.6375)
    assert frame.chest_pain.value_counts().to_dict() == {"Mild": 10, "None": 4, "Severe": 4}
    assert frame.clinic.value_counts()["St Mary's, East"] == 3
    assert not table.schema.notices
    assert frame.attrs["sdviz"] is table.schema


@pytest.mark.parametrize(
    ("name", "notice"),
    [
        ("bom-quoted-crlf.csv", ""),
        ("utf16.tsv", ""),
        ("semicolon-decimal-comma-cp1252.csv", "16 cells with a decimal comma"),
        ("case-and-spaces.csv", "Read 'MALE', 'male' as 'Male' in 2 cells"),
        ("missing-markers.csv", "2 cells ('#N/A', 'n/a') as missing"),
        ("blank-rows-and-column.csv", "1 empty column"),
        ("title-rows.csv", "Left out line 1"),
        ("notes-sheet-and-title.xlsx", "sheet 'Patients'"),
        ("total-row.csv", "Left out line 20"),
    ],
)
def test_a_messy_file_reads_as_its_clean_twin(name, notice):
    table = read_file(MESSY / name)
    pd.testing.assert_frame_equal(table.frame, read_table(MESSY / "clean.csv"), check_exact=True)
    of_columns = [text for column in table.schema.columns for text in column.notices]
    assert notice in " ".join([*table.schema.notices, *of_columns])


def test_sheet_and_header_row_by_hand():
    frame = read_table(MESSY / "notes-sheet-and-title.xlsx", sheet="patients", header_row=3)
    pd.testing.assert_frame_equal(frame, read_table(MESSY / "clean.csv"))


def test_a_value_below_the_detection_limit_stays_a_number():
    table = read_file(MESSY / "below-limit.csv")
    column = table.schema.column("cholesterol")
    assert (column.kind, column.lower_limit) == ("numeric", 0.5)
    assert 0.4999 < table.frame.cholesterol[14] < 0.5
    assert "'<0.5'" in column.notices[0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("extra-field.csv", "9 fields in line 19"),
        ("duplicate-column.csv", "named 'age'"),
        ("picture.csv", "not a table"),
        ("absent.csv", "no such file"),
        ("", "folder"),
    ],
)
def test_a_broken_file_is_refused_by_name(name, cause):
    with pytest.raises(SdvizError, match=f"{name}: .*{cause}"):
        read_table(MESSY / name)
