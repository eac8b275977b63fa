"""CSV and its relatives."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

import clevercsv

from sdviz.errors import SdvizError
from sdviz.tables.formats.regular import read_regular
from sdviz.tables.formats.text import decoded
from sdviz.tables.grid import Grid, RowGrid
from sdviz.tables.limits import check_size
from sdviz.tables.options import SEPARATORS, Ambiguous, ReadOptions, setting


def read_delimited(data: bytes, options: ReadOptions) -> tuple[Grid, str, list[str]]:
    """The cells, the separator and the notices."""
    check_size(rows=max(data.count(b"\n"), data.count(b"\r")) - 1)
    with decoded(data, options.encoding) as (text, notices):
        separator = SEPARATORS[options.separator] if options.separator else _separator(text)
        text.seek(0)
        grid: Grid | None = read_regular(text, separator)
        if grid is None:
            text.seek(0)
            grid = RowGrid.from_rows(_rows(text, separator), "line")
    if len(grid) > 1 and options.separator is None:
        # Space-separated text, or a separator that detection missed, would pass for one column.
        lone = [row[0] for row in map(grid.row, range(min(len(grid), 20))) if len(row) == 1]
        if len(lone) == min(len(grid), 20) and any(all(s in x for x in lone) for s in ";| "):
            raise _ask_separator()
    return grid, separator, notices


def _separator(text: io.TextIOWrapper) -> str:
    head = "".join(islice(io.StringIO(text.read(65536).replace("\0", ""), newline=None), 60))
    if not head.strip():
        return ","
    if head.lstrip().lower().startswith(("<html", "<!doctype", "<?xml", "<table")):
        raise SdvizError("This is a web page or XML. Open it in Excel and save it as xlsx or CSV.")
    whole_lines = head[: head.rfind("\n") + 1] or head
    dialect = clevercsv.Detector().detect(whole_lines, delimiters=list(",;\t|"))
    if dialect is None:
        raise _ask_separator()
    return str(dialect.delimiter or ",")


def _ask_separator() -> Ambiguous:
    return Ambiguous(
        "It is not clear what separates the columns.",
        f"Name it, as in {setting('separator', 'space')}; the choices are {', '.join(SEPARATORS)}.",
        "separator",
        choices=SEPARATORS,
    )


def _rows(text: io.TextIOWrapper, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Without strict, a stray opening quote would swallow the patients up to the next quote.
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise SdvizError(
            f"The record that starts in line {line} cannot be read ({error}). Look there for a "
            "quote that is not closed; a quote inside a quoted value must be doubled."
        ) from None
