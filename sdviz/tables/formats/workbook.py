"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Callable
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from sdviz.errors import listing, suggestion
from sdviz.tables.cells import cell_text
from sdviz.tables.formats.damage import unreadable_as
from sdviz.tables.grid import Grid, RowGrid
from sdviz.tables.limits import check_size
from sdviz.tables.numerals import THREE_DECIMALS
from sdviz.tables.options import Ambiguous, setting


def read_workbook(
    data: bytes, wanted: str | None, tell_sheets: Callable[[list[str]], None]
) -> tuple[Grid, list[str]]:
    """The cells of the wanted sheet, or of the only one that holds a table, and the notices."""
    with unreadable_as("a workbook"):
        if data.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_size(size=sum(part.file_size for part in parts))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tell_sheets(book.sheet_names)
        merges = b"opendocument" not in data[:100]  # the library has them for Excel only
        names = _visible(book) if wanted is None else [_named(book.sheet_names, str(wanted))]
        sheet = _only_table([book.get_sheet_by_name(x, load_merged_cells=merges) for x in names])
        last_row, last_column = sheet.end or (0, 0)
        check_size(rows=last_row, columns=last_column + 1)
        rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        merged = (sheet.merged_cell_ranges or []) if merges else []
    notices = [f"Read sheet '{sheet.name}'."] if len(book.sheet_names) > 1 else []
    if tall := [first[0] + 1 for first, last in merged if last[0] > first[0]]:
        notices.append(
            f"Cells are merged downwards, first in row {min(tall)}. Only the top row has the "
            "value; the rows under it read as missing."
        )
    numbered = ((number, list(map(_text, row))) for number, row in enumerate(rows, 1))
    return RowGrid.from_rows(numbered, "row"), notices


def _visible(book: CalamineWorkbook) -> list[str]:
    return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]


def _named(names: list[str], wanted: str) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise Ambiguous(f"There is no sheet '{wanted}'.", suggestion(wanted, names), "sheet", "", names)


def _only_table(sheets: list[CalamineSheet]) -> CalamineSheet:
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
    tables = tables or [sheet for sheet in sheets if sheet.height] or sheets[:1]
    if len(tables) > 1:
        names = [sheet.name for sheet in tables]
        largest = max(tables, key=lambda sheet: sheet.height * sheet.width)
        raise Ambiguous(
            f"Several sheets could hold the table: {listing(names)}.",
            f"Choose one, as in {setting('sheet', largest.name)}.",
            "sheet",
            choices=names,
        )
    return tables[0]


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float):
        # Excel shows 15 digits; past them, a formula's 0.30000000000000004 would exceed 0.3.
        text = cell_text(float(f"{value:.15g}") if value % 1 else value)
        # A fourth decimal keeps a true 1.234 from being taken for a thousand and more.
        return f"{text}0" if re.fullmatch(THREE_DECIMALS, text) else text
    return cell_text(value)
