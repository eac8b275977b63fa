import csv
import io
import random
import sys

import numpy as np
import pyarrow as pa
import pytest

from sdviz.errors import SdvizError
from sdviz.tables.formats import regular
from sdviz.tables.grid import ColumnGrid, RowGrid
from sdviz.tables.reading import read_bytes

PLAIN = ["", "", "1", "2.5", "NA", "a b ", "é", '""', '" "', '"x,;\ty"', '"5"" tall"', '5"', "\xa0"]
AWKWARD = [" a", ' "a"', '"a', '"a"b', '"a\nb"', "\r", "\ufeffa", "a\0", "a,b;c\td", "\\", "'"]


def stream(text):
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def content(grid):
    chosen = np.arange(len(grid)) % 2 == 0
    return (
        grid.numbers.tolist(),
        grid.empty_rows,
        grid.widths.tolist(),
        grid.rows.to_pylist(),
        [grid.row(place) for place in range(len(grid))],
        grid.column(0, chosen).to_pylist(),
    )


@pytest.mark.parametrize("block", [7, 1000])
def test_whatever_is_read_fast_equals_the_csv_modules_reading(monkeypatch, block):
    monkeypatch.setattr(regular, "BLOCK_CHARACTERS", block)
    draw, fast = random.Random(block), 0
    for _ in range(200):
        separator, end = draw.choice(",,;\t| "), draw.choice(["\n", "\r\n"])
        cells, width = PLAIN + draw.sample(AWKWARD, draw.randint(0, 2)), draw.randint(1, 3)
        widths = draw.choices([width, 0, width + 1], [20, 3, 1], k=draw.randint(1, 6))
        text = end.join(separator.join(draw.choices(cells, k=n)) for n in widths)
        text += end * draw.randint(0, 2)
        if (grid := regular.read_regular(stream(text), separator)) is not None:
            reader = csv.reader(
                stream(text), delimiter=separator, skipinitialspace=True, strict=True
            )
            expected = RowGrid.from_rows(((reader.line_num, row) for row in reader), "line")
            assert content(grid) == content(expected), repr(text)
            fast += 1
    assert 50 < fast < 150


def test_a_row_is_empty_exactly_when_python_strips_it_to_nothing():
    signs = [chr(n) for n in range(sys.maxunicode) if n < 0x3100 or chr(n).isspace()]
    grid = ColumnGrid.from_columns([pa.chunked_array([signs])], "line")
    assert grid.filled.tolist() == [bool(sign.strip()) for sign in signs]


def test_an_overlong_field_is_still_refused():
    with pytest.raises(SdvizError, match="line 3"):
        read_bytes(b"a,b\n1,2\n3," + b"x" * (csv.field_size_limit() + 1) + b"\n", "long.csv")
