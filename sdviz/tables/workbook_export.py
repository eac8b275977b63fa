"""Writing tables as an Excel workbook in which users' text is only ever text."""

import io
import math
import re
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

import pandas as pd
from pandas.api.types import is_bool, is_float, is_integer, is_scalar

from sdviz.errors import SdvizError
from sdviz.tables.export import number_text
from sdviz.tables.schema import Column, Schema

# Excel's own limits.
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME, _LONGEST_TEXT = 1_048_575, 16_384, 31, 32_767
_LARGEST_EXACT = 10**15
_NOT_IN_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f]")
_NARROWEST, _WIDEST, _WIDEST_NUMBER = 8, 70, 10

Cell = str | float | bool | None


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each frame, without its index, under a frozen bold header.

    A missing value is an empty cell. Excel has no infinity, so that is the text ∞. A value beyond
    a detection limit is text too, such as <0.5. Names are changed where Excel would refuse them.
    """
    import xlsxwriter

    for name, frame in sheets.items():
        if len(frame) > _MOST_ROWS or frame.shape[1] > _MOST_COLUMNS:
            raise SdvizError(
                f"'{name}' has {len(frame):,} rows and {frame.shape[1]:,} columns, and Excel "
                f"holds {_MOST_ROWS:,} and {_MOST_COLUMNS:,}. Export it as CSV instead."
            )
    file = io.BytesIO()
    # In memory, because by default the cells pass through temporary files.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for name, frame in zip(_sheet_names(sheets), sheets.values(), strict=True):
            _fill(book.add_worksheet(name), frame, bold)
    return file.getvalue()


def _sheet_names(wanted: Iterable[str]) -> list[str]:
    names: dict[str, str] = {}
    for given in wanted:
        name = stem = _NOT_IN_NAME.sub(" ", given)[:_LONGEST_NAME].strip("' ") or "Sheet"
        numbers = count(2)
        while name.lower() in names:
            suffix = f" ({next(numbers)})"
            name = stem[: _LONGEST_NAME - len(suffix)] + suffix
        names[name.lower()] = name
    return list(names.values())


def _fill(sheet: Any, frame: pd.DataFrame, bold: Any) -> None:
    schema = frame.attrs.get("sdviz")
    columns = schema.by_name if isinstance(schema, Schema) else {}
    sheet.freeze_panes(1, 0)
    for place, (name, values) in enumerate(frame.items()):
        heading = _text(name)
        _write_text(sheet, 0, place, heading, bold)
        width = max(len(heading), _NARROWEST)
        for row, value in enumerate(values.tolist(), start=1):
            cell = _cell(value, columns.get(heading))
            if isinstance(cell, str):
                _write_text(sheet, row, place, cell)
                width = max(width, len(cell))
            elif cell is not None:
                sheet.write(row, place, cell)
                width = max(width, min(len(str(cell)), _WIDEST_NUMBER))
        sheet.set_column(place, place, min(width + 2, _WIDEST))


def _write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    # XlsxWriter takes a string of this shape for its own markup, and would not escape it.
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "
    sheet.write_string(row, place, text, *style)


def _cell(value: Any, column: Column | None) -> Cell:
    if is_scalar(value) and pd.isna(value):
        return None
    if is_bool(value):
        return bool(value)
    if is_integer(value) and abs(int(value)) < _LARGEST_EXACT:
        return int(value)
    if not is_float(value):
        return _text(value)
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    written = number_text(float(value), column)
    return written if written[0] in "<>" else float(value)


def _text(value: object) -> str:
    text = str(value).encode(errors="replace").decode()
    return text if len(text) < _LONGEST_TEXT else text[: _LONGEST_TEXT - 2] + "…"
