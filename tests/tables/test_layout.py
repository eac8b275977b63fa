"""Finding the table in a text file."""

import csv
import io
import json
import random

import pytest

from sdviz.errors import SdvizError
from sdviz.tables.options import ReadOptions
from sdviz.tables.reading import read_bytes

HEADER, ROWS = "age,sex,chol\n", "50,male,5.5\n60,female,6.5\n70,male,4\n"
PATIENTS = {"age": [50, 60, 70], "sex": ["male", "female", "male"], "chol": [5.5, 6.5, 4]}


def read(text, **options):
    return read_bytes(text.encode(), "t.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        "Export\n\n" + HEADER + ROWS,
        "sep=,\n" + HEADER + ROWS,
        "Details,,\n" + HEADER + ROWS,
        HEADER + "years,,mmol/L\n" + ROWS,
        HEADER + "-,,-\n" + ROWS,
        HEADER + ROWS + "Mean,,5.3\nTotal,,16\n",
        HEADER + ROWS + "\nExported by the laboratory\n",
        HEADER + ROWS.replace("\n60", "\n" + HEADER + "60"),
        HEADER + ROWS.replace("\n", ",\n"),
        HEADER + ROWS.replace("\n", "\n  \n,,\n"),
        HEADER + ROWS.replace("female", "female\0"),
        (HEADER + ROWS).replace("\n", "\r"),
        (HEADER + ROWS).replace(",", "|"),
        (HEADER + ROWS).replace(",", ", ").replace("female", '"female"'),
    ],
)
def test_what_surrounds_the_patients_is_left_out(text):
    assert read(text).frame.to_dict("list") == PATIENTS


def test_units_come_from_their_row_or_from_the_user():
    table = read(HEADER + "(years),,mmol/L\n" + ROWS, units={"chol": "mM"}, labels={"sex": "Sex"})
    described = [(column.unit, column.title) for column in table.schema.columns]
    assert described == [("years", "age"), ("", "Sex"), ("mM", "chol")]


def test_a_row_of_sums_is_found_without_a_label():
    table = read(HEADER + ROWS * 2 + "360,,32\n")
    assert len(table.frame) == 6
    assert "line 8" in table.schema.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "operation,age\nTotal,50\nPartial,60\nTotal,70\n",
        "operation,sex,age\nTotal,m,50\nSubtotal,,60\nSubtotal,f,70\n",
        "age,build\n50,small\n60,large\n70,average\n",
        "pain,age\nno pain,50\nmild pain,60\nsevere pain,\n",
        "outcome\nyes\nno\nyes\n",
    ],
)
def test_patients_are_not_taken_for_totals_or_notes(text):
    assert len(read(text).frame) == 3


def test_a_doubtful_total_can_be_answered_either_way():
    text = "operation,age\nPartial,50\nPartial,60\nTotal,70\n"
    with pytest.raises(SdvizError, match=r"--skip-row 4.*--keep operation=Total"):
        read(text)
    assert len(read(text, skip_rows=[4]).frame) == 2
    assert len(read(text, keep={"operation": "Total"}).frame) == 3


def test_columns_can_be_numbered():
    assert read(ROWS, header_row=0).frame.column_1.tolist() == [50, 60, 70]


def test_an_unnamed_first_column_of_row_numbers_is_an_identifier():
    assert read(",x\n0,5\n1,6\n").schema.column("row").kind == "identifier"


def test_a_short_row_is_reported():
    assert "line 5" in read(HEADER + ROWS + "80,male\n").schema.notices[0]


def test_spaces_separate_when_asked():
    text = (HEADER + ROWS).replace(",", "  ")
    assert read(text, separator="space").frame.to_dict("list") == PATIENTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        (HEADER, "no rows"),
        (ROWS, "line 1 looks like data.*--header-row 0"),
        ("male,yes\nfemale,no\nmale,no\nfemale,yes\n", "line 1 looks like data"),
        ("age,,chol\n" + ROWS, "Column 2 has no name"),
        (HEADER + ROWS + "80,male,white,\n", "4 fields in line 5"),
        (HEADER + '40,"two\nlines",3\n' + ROWS + "80,male,5,5\n", "4 fields in line 7"),
        (HEADER + '40,"male,3\n' + ROWS + '80,"male",5\n', "line 2.*quote"),
        ("x;y\n1.234;a\n950;b\n", "'1.234' in line 2"),
        ("x y\n1 2\n3 4\n", "--separator"),
        ("<html><table>\n<tr><td>1</td></tr>\n</table>", "web page"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(SdvizError, match=f"^t.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": {"agee": "nominal"}}, "Did you mean 'age'"),
        ({"kinds": {"age": "number"}}, "Did you mean 'numeric'"),
        ({"header_row": 9}, "no column names in line 9"),
        ({"header_row": -1}, "0 or more"),
        ({"missing": 999}, "must map column names"),
        ({"encoding": "klingon"}, "no encoding 'klingon'"),
        ({"encoding": "utf-32"}, "not valid utf-32"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(SdvizError, match=message):
        read(HEADER + ROWS, **options)


def test_options_survive_json():
    options = ReadOptions(header_row=0, skip_rows=[3], missing={"x": 999}, levels={"y": [2, 1]})
    assert ReadOptions.from_dict(json.loads(json.dumps(options.to_dict()))) == options
    assert ReadOptions().to_dict() == {}


@pytest.mark.parametrize("seed", range(40))
def test_any_dialect_gives_the_same_table(seed):
    chance = random.Random(seed)
    words = ["Genève", "a, b", "c; d", "O'Neil", 'the "big" one', "None"]
    truth = {
        "dose, mg": [round(chance.uniform(0, 99), 2) for _ in range(15)],
        "clinic": chance.choices(words, k=15),
        "age": [chance.randint(20, 90) for _ in range(15)],
    }
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=chance.choice(",;\t|"),
        lineterminator=chance.choice(["\n", "\r\n", "\r"]),
        quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]),
    ).writerows([list(truth), *zip(*truth.values(), strict=True)])
    data = text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    assert read_bytes(data, "t.txt").frame.to_dict("list") == truth


def test_rows_stay_aligned_in_a_long_file():
    frame = read("x,y,z\n" + "".join(f"{n},{n % 7},{-n}\n" for n in range(80_000))).frame
    assert frame.x.tolist() == list(range(80_000))
    assert (frame.y == frame.x % 7).all()
    assert (frame.z == -frame.x).all()
