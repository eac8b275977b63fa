"""Recognise dates, and convert them when one reading fits the whole column."""

from typing import Any

import numpy as np
import pandas as pd

from sdviz.tables.cells import Cells, Mask

_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?:Z| ?[+-]\d\d:?\d\d)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:1[89]|2[01])\d\d"
DATE = (
    rf"(?:{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/.] ?{_DAY}[-/.] ?{_YEAR}"
    rf"|{_DAY}/{_DAY}/\d\d|[0-3]\d[-.][0-3]\d[-.]\d\d"
    rf"|{_DAY}[ -]?{_MONTH}[ -]?(?:\d\d)?\d\d|{_MONTH} {_DAY},? {_YEAR})(?:[T ]{_TIME})?"
    r"|\d\d:\d\d:\d\d"
)
_DAY_FORMATS = (
    *("%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d-%b-%Y", "%d%b%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)


def read_dates(cells: Cells, known: Mask) -> Any | None:
    """One date per row, or None if no format fits every value or two formats disagree."""
    texts = pd.Index(cells.values(known), dtype="str")
    if texts.empty:
        return None
    clock = ("", " %H:%M", " %H:%M:%S")[min(texts[0].count(":"), 2)]
    # A bare number would pass for an ISO year.
    iso = ["ISO8601"] if texts[0][4:5] == "-" else []
    readings = []
    for form in iso or [day + clock for day in _DAY_FORMATS]:
        try:
            readings.append(pd.to_datetime(texts, format=form))
        except ValueError:
            continue
    if not readings or not all(readings[0].equals(other) for other in readings):
        return None
    places = np.where(known, np.cumsum(known) - 1, -1)
    return readings[0].array.take(places[cells.codes], allow_fill=True)
