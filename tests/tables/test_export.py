import csv
import io

import numpy as np
import pandas as pd

from sdviz.tables.export import csv_bytes, unguarded
from sdviz.tables.frames import as_table
from sdviz.tables.reading import read_bytes


def cells(data, separator=","):
    text = io.StringIO(data.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=separator))


def test_numbers_stay_numbers_and_accents_are_marked():
    frame = pd.DataFrame({"é": [-1.5, 63.0, None], "n": [-2, 0, 2**60], "t": ["-1", None, [1]]})
    data = csv_bytes(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    assert cells(data) == [
        ["é", "n", "t"],
        ["-1.5", "-2", "-1"],
        ["63", "0", ""],
        ["", str(2**60), "[1]"],
    ]


def test_no_text_can_act_as_a_formula_and_all_can_be_restored():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice([*"=+-@\t\r\n ';,\"a"], rng.integers(1, 6))) for _ in range(2000)]
    data = csv_bytes(pd.DataFrame({"=name": texts, "+": pd.Categorical(texts)}))
    for separator in ",;\t":
        written = [cell for row in cells(data, separator) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in written)
    assert [unguarded(row[0]) for row in cells(data)] == ["=name", *texts]


def test_detection_limits_are_written_again():
    written = ["<0.5", "<0.1", "0.3", "0.5", "12", ">90", "90", "95.5"]
    table = as_table(pd.DataFrame({"x": written, "y": range(8)}))
    data = csv_bytes(table.frame)
    assert [row[0] for row in cells(data)[1:]] == written
    assert read_bytes(data, "again.csv").frame.x.equals(table.frame.x)
    assert cells(csv_bytes(table.frame.iloc[[5]], table.schema))[1] == [">90", "5"]


def test_quoting_is_that_of_the_csv_module():
    texts = ["plain", "", "a,b", '5" tall', "two\nlines", "a\rb", " é "]
    for columns in ({"one": texts}, {'a,"b"': texts, "": texts[::-1]}):
        expected = io.StringIO()
        csv.writer(expected).writerows([columns, *zip(*columns.values(), strict=True)])
        assert csv_bytes(pd.DataFrame(columns)).decode("utf-8-sig") == expected.getvalue()


def test_of_numbers_only_minus_infinity_needs_a_guard():
    frame = pd.DataFrame({"x": [-1e-7, -np.inf], "n": pd.array([-3, None], dtype="Int64")})
    assert cells(csv_bytes(frame)) == [["x", "n"], ["-1e-07", "-3"], ["'-inf", ""]]
