"""The fast way through a delimited file that has one record on each line, all of one length.

Arrow's parser forgives stray quotes and keeps leading spaces, and Python's does neither. So only
text on which the two must agree is read here, and any other is left to Python's.
"""

import csv
import io
from typing import Any

import pyarrow as pa
import pyarrow.csv

from sdviz.tables import limits
from sdviz.tables.cells import matching
from sdviz.tables.grid import ColumnGrid

BLOCK_CHARACTERS = 1 << 22
_LINE_ENDS_AND_MARKS = r"\r\n\x00\x{feff}"


def read_regular(text: io.TextIOWrapper, separator: str) -> ColumnGrid | None:
    """None unless the whole text is regular, and within the limits."""
    blocks, rows = [], 0
    try:
        width = len(next(csv.reader([text.readline()], delimiter=separator)))
        text.seek(0)
        while lines := text.read(BLOCK_CHARACTERS) + text.readline():
            if not 0 < width <= limits.MAX_COLUMNS or not _is_regular(lines, separator):
                return None
            blocks.append(_parsed(lines.encode(), separator, width))
            if (rows := rows + len(blocks[-1])) * width > limits.MAX_CELLS:
                return None
    except (UnicodeError, csv.Error, pa.ArrowInvalid):
        return None
    return ColumnGrid.from_columns(pa.concat_tables(blocks).columns, "line") if rows else None


def _is_regular(lines: str, separator: str) -> bool:
    mark, barred = rf"\x{ord(separator):02x}", _LINE_ENDS_AND_MARKS
    field = rf'(?:"(?:[^"{barred}]|"")*"|[^" {mark}{barred}][^{mark}{barred}]*)?'
    record = f"{field}(?:{mark}{field})*"
    # Python's parser refuses a field past its limit, and such a field would fill a whole stretch.
    stretch = csv.field_size_limit() // 2
    starts = range(0, len(lines) - stretch, stretch)
    return (
        separator != " "
        and all(lines.find("\n", start, start + stretch) >= 0 for start in starts)
        and bool(matching(pa.array([lines]), rf"(?:{record}\r?\n)*{record}")[0])
    )


def _parsed(lines: bytes, separator: str, width: int) -> Any:
    names = [str(place) for place in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(lines),
        pyarrow.csv.ReadOptions(column_names=names, block_size=len(lines) + 1, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
