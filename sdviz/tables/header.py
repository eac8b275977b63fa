"""Find the row of column names, and the row of units under it."""

import re
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from sdviz.errors import SdvizError
from sdviz.tables.cells import MISSING
from sdviz.tables.dates import DATE
from sdviz.tables.grid import Grid
from sdviz.tables.numerals import NUMBER
from sdviz.tables.options import Ambiguous, setting

SAMPLE_ROWS = 60
_VALUE = re.compile(f"{NUMBER}%?|{DATE}")
_UNIT = re.compile(
    r"[(\[].+[)\]]|%|°\w|[^\W\d]{0,6}/[\w/²³^.]{1,8}|(?:x ?)?10\S+/\w+"
    r"|(?i:units?|years?|yrs?|y|months?|weeks?|days?|h|hours?|min|m?s|[kmµ]?g|[cm]?m|m?l"
    r"|mm ?hg|bpm|mv|kpa|points?|count|score)"
)


def is_value(text: str) -> bool:
    """A number or a date, which a column name seldom is."""
    return bool(_VALUE.fullmatch(text))


def is_word(text: str) -> bool:
    return not is_value(text) and not re.fullmatch(MISSING, text)


def find_header(grid: Grid, places: Sequence[int], header_row: int | None) -> int:
    """The header's place in the grid, or -1 for none. `places` are the first usable rows."""
    if header_row == 0:
        return -1
    if header_row is not None:
        if header_row not in grid.numbers:
            raise Ambiguous(
                f"There are no column names in {grid.row_word} {header_row}: it is empty.",
                f"Give the right one with {setting('header_row', 'N')}.",
                "header_row",
            )
        return int(np.searchsorted(grid.numbers, header_row))
    if not places:
        raise SdvizError("There is no table in it: it is empty. Export the data again.")

    rows = [grid.row(place) for place in places]
    filled = [sum(map(bool, row)) for row in rows]
    # Titles and group names fill few cells. So does ",x", the header of an index and one column.
    first = next(
        place
        for place, (row, count) in enumerate(zip(rows, filled, strict=True))
        if 2 * count > max(filled) or count == max(filled) or (len(row) == 2 and not row[0])
    )
    if _is_record(rows[first], [row for row in rows[first + 1 :] if row != rows[first]]):
        raise Ambiguous(
            f"There seem to be no column names: {grid.where([places[first]])} looks like data.",
            f"Number the columns with {setting('header_row', 0)}, "
            f"or say where the names are with {setting('header_row', 'N')}.",
            "header_row",
            choices=("0", str(grid.numbers[places[first]])),
        )
    return places[first]


def is_units(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row holds no value of a patient's, and a unit (or a dash) above some numbers."""
    if re.fullmatch("[-–—=]+", "".join(row)):
        return True
    columns = _columns(row, below)
    if any(is_value(cell) or (is_word(cell) and cell in rest) for cell, rest in columns):
        return False
    return any(_UNIT.fullmatch(cell) and is_word(cell) and _numeric(rest) for cell, rest in columns)


def _is_record(row: list[str], below: list[list[str]]) -> bool:
    columns = _columns(row, below)
    named = sum(is_word(cell) and _numeric(rest) for cell, rest in columns)
    values = sum(is_value(cell) for cell, _ in columns)
    recurring = sum(is_word(cell) and cell in rest for cell, rest in columns)
    if named:
        # Years or item numbers can be names, but then no name is also one of its own values.
        return values > named and recurring > 0
    return values > 0 or 2 * recurring > len(columns)


def _columns(row: list[str], below: list[list[str]]) -> list[tuple[str, tuple[str, ...]]]:
    return [(cells[0], cells[1:]) for cells in zip_longest(row, *below, fillvalue="")]


def _numeric(cells: Sequence[str]) -> bool:
    return sum(map(is_value, cells[:12])) > sum(map(is_word, cells[:12]))
