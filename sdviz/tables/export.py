"""Writing a table as a CSV file that is safe to open in a spreadsheet."""

import re
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from sdviz.tables.schema import Column, Schema

# Where a formula could begin: at the start of a cell, or wherever a spreadsheet that expects
# another separator would start one. Apostrophes are skipped too, so that the guard can be undone.
_RISK = r"""(?:^|(?<=[;\t\r\n])){}(?=[\s'"]*[-=+@\t\r\uff0b\uff0d\uff1d\uff20])"""
_UNGUARDED, _GUARDED = re.compile(_RISK.format("")), re.compile(_RISK.format("'"))
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?")
_SPECIAL = re.compile(r'[",\r\n]')


def csv_bytes(frame: pd.DataFrame, schema: Schema | None = None) -> bytes:
    """The frame without its index, as UTF-8 with the byte order mark that Excel looks for.

    Text that could act as a formula gets an apostrophe before it. Detection limits come from
    `schema`, or else from the one attached to the frame.
    """
    known = frame.attrs.get("sdviz") if schema is None else schema
    columns = known.by_name if isinstance(known, Schema) else {}
    header = [_field(_guarded(str(name))) for name in frame.columns]
    cells = [_cells(values, columns.get(str(name))) for name, values in frame.items()]
    # A lone empty field is quoted, or its row would read as no row.
    lines = (",".join(row) or '""' * len(row) for row in chain([header], zip(*cells, strict=True)))
    return "\r\n".join([*lines, ""]).encode("utf-8-sig", errors="replace")


def unguarded(text: str) -> str:
    """A text cell as it was before `csv_bytes` wrote it."""
    return _GUARDED.sub("", text)


def _guarded(text: str) -> str:
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _UNGUARDED.sub("'", text)


def _field(text: str) -> str:
    """Quoted as the csv module would, but once for each distinct value and not for each cell."""
    return '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) else text


def _cells(values: "pd.Series[Any]", column: Column | None) -> list[str]:
    if values.dtype == object or values.dtype.kind in "Mm":
        values = values.astype("str")
    codes, distinct = pd.factorize(values)
    texts = [
        number_text(value, column) if isinstance(value, float) else str(value)
        for value in distinct.tolist()
    ]
    # A finite number needs neither a guard nor quotes.
    if values.dtype.kind not in "iuf" or not np.isfinite(distinct).all():
        texts = [_field(_guarded(text)) for text in texts]
    cells: list[str] = np.array([*texts, ""], dtype=object)[codes].tolist()
    return cells


def number_text(value: float, column: Column | None) -> str:
    """A number as it was written: one stored beyond a detection limit gets its sign back."""
    limits = (
        ((column.lower_limit, "<", np.inf), (column.upper_limit, ">", -np.inf)) if column else ()
    )
    for limit, sign, inward in limits:
        if limit is not None and value != 0 and (limit - value) * inward > 0:
            # Measured values can lie beyond a limit too, and a column can have had several
            # limits. A censored value is the float next to a round number.
            written = float(np.nextafter(value, inward))
            if written in (limit, float(f"{written:.6g}")):
                return sign + number_text(written, None)
    return repr(value + 0.0).removesuffix(".0")
