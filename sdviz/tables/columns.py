"""Decide what kind a column is, convert it, and report each change.

Unlike pandas, this keeps `None` as a level and `001` as written, and asks about a few words
among numbers instead of turning the column into text.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sdviz.errors import SdvizError, listing
from sdviz.tables import identifiers
from sdviz.tables.cells import MISSING, Cells, Mask, counted, fold, matching, tidy
from sdviz.tables.dates import DATE, read_dates
from sdviz.tables.levels import read_levels
from sdviz.tables.numerals import Numerals, read_numerals
from sdviz.tables.options import DECIMALS, Ambiguous, ReadOptions, setting
from sdviz.tables.schema import Column, Kind

# These stand for no value among numbers, but are levels among words, as in "+" and "-".
_NO_NUMBER = r"-+|–|—|[+-]?(?i:inf|infinity|∞)"
_AMOUNT = r"[$€£] ?[0-9.,]+|[0-9][0-9.,]* ?[\pL%$€£][\pL/]*"

Typed = tuple[Any, Column]


@dataclass(frozen=True, eq=False)
class Origin:
    """Where text cells come from: each row's number in the file, and that file's habits."""

    rows: NDArray[np.int64] | None = None
    row_word: str = "row"
    commas_likely: bool = False


def type_series(name: str, values: "pd.Series[Any]", options: ReadOptions) -> Typed:
    """Type a column that already has a dtype. A categorical is never read as numbers unasked."""
    kind = _declared_kind(name, options)
    if isinstance(values.dtype, pd.CategoricalDtype):
        categories = Cells.from_series(pd.Series(values.dtype.categories))
        order = categories.texts.take(categories.codes).to_pylist()
        if values.dtype.ordered:
            declared = {fold(tidy(code)) for code in options.missing.get(name, ())}
            order = [level for level in order if fold(tidy(level)) not in declared]
            options = replace(options, keep={name: [*options.keep.get(name, ()), *order]})
        cells = Cells.from_series(values)
        return type_cells(name, cells, options, Origin(), order, bool(values.dtype.ordered))
    if values.dtype.kind in "Mm" and kind in (None, "date"):
        return values.array, Column(name, "date")
    if values.dtype.kind not in "iuf":
        return type_cells(name, Cells.from_series(values), options, Origin())

    if isinstance(values.dtype, pd.SparseDtype):
        values = pd.Series(np.asarray(values))
    numbers = _as_numbers(values)
    named = identifiers.named_like_identifier(name) or identifiers.named_like_date(name)
    if name in options.missing or kind not in (None, "numeric") or (named and kind is None):
        # The original values, since a float cannot hold a long ID.
        cells = Cells.from_series(values if values.dtype.kind != "f" else pd.Series(numbers))
        return type_cells(name, cells, replace(options, decimal="point"), Origin())
    infinite = np.isinf(numbers)
    if not infinite.any():
        return numbers, Column(name, "numeric")
    notice = f"Read {counted(int(infinite.sum()), 'infinite value')} as missing."
    return np.where(infinite, np.nan, numbers), Column(name, "numeric", notices=(notice,))


def type_cells(
    name: str,
    cells: Cells,
    options: ReadOptions,
    origin: Origin,
    categories: Sequence[str] | None = None,
    ordered: bool = False,
) -> Typed:
    """Type a column of text. `categories` are the levels that its source declares, if any."""
    cells, tidied = cells.tidied()
    notices = [f"Tidied spaces or accents in {counted(tidied)}."] if tidied else []
    blank = cells.among([""])
    kept = cells.among([*options.keep.get(name, ()), *options.levels.get(name, ())]) & ~blank
    absent = matching(cells.texts, MISSING) & ~kept
    if codes := options.missing.get(name):
        absent |= _declared_missing(cells, codes, ~absent, options)
        if not (absent & ~matching(cells.texts, MISSING)).any():
            notices.append(f"No cell holds the missing code {listing(codes)}.")
    known = ~absent
    no_number = known & matching(cells.texts, _NO_NUMBER) & ~kept
    numerals = read_numerals(cells.texts, known & ~no_number, options.decimal, origin.commas_likely)

    kind = _declared_kind(name, options)
    if kind is None and categories is not None:
        named = identifiers.is_identifier(name, cells, known, numerals.values)
        kind = "identifier" if named and not ordered else "nominal"
    elif kind is None:
        kind, remarks = _infer_kind(name, cells, known, no_number | kept, numerals, origin)
        notices += remarks
    if kind == "numeric":
        if (known & ~no_number).any() and np.isnan(numerals.values).all():
            raise SdvizError(
                f"Column '{name}' cannot be numeric: it has no number among its "
                f"{cells.describe(known)}. Correct the file, or choose another kind."
            )
        known = known & np.isfinite(numerals.values)
    if (marked := ~known & ~blank).any():
        notices.append(f"Read {cells.describe(marked)} as missing.")

    column = Column(name, kind)
    if kind == "numeric":
        _ask_decimal(name, cells, known & numerals.doubtful, origin)
        values, column = _numeric(name, cells, known, numerals)
        notices += column.notices
    elif kind == "nominal":
        order = options.levels.get(name) or categories or ()
        ordered = ordered or bool(options.levels.get(name))
        values, merges = read_levels(name, cells, known, order, ordered, kept)
        column = Column(name, kind, tuple(values.categories), ordered)
        notices += merges
    elif kind != "date" or (values := read_dates(cells, known)) is None:
        values = cells.as_text(known)
        if kind == "identifier" and known.sum() == cells.count(known):
            column = replace(column, unique_in=len(values))
        if kind == "date":
            notices.append("Left the dates as written, since no single reading of them is sure.")
    return values, replace(column, notices=tuple(notices))


def _declared_kind(name: str, options: ReadOptions) -> Kind | None:
    return "nominal" if options.levels.get(name) else cast(Kind | None, options.kinds.get(name))


def _as_numbers(values: "pd.Series[Any]") -> NDArray[Any]:
    dtype = np.dtype(getattr(values.dtype, "numpy_dtype", values.dtype))  # type: ignore[arg-type]
    if dtype.kind != "f" and not values.hasnans and not (values > 2**63 - 1).any():
        return values.to_numpy(dtype=np.int64)
    if dtype.kind == "f" and dtype.itemsize < 8:
        # Widening would make 0.1 into 0.10000000149, on the wrong side of "> 0.1".
        narrow = values.to_numpy(dtype=dtype, na_value=np.nan)
        distinct, places = np.unique(narrow, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[places]
    return values.to_numpy(dtype=np.float64, na_value=np.nan)


def _declared_missing(
    cells: Cells, codes: Sequence[str], known: Mask, options: ReadOptions
) -> Mask:
    """Match codes as text whatever their letter case, and as numbers: 999 is also 999.0."""
    wanted, _ = Cells.from_series(pd.Series(codes, dtype="str")).tidied()
    as_code = read_numerals(wanted.texts, wanted.counts > 0, "point", False)
    found = read_numerals(cells.texts, known, options.decimal, False)
    exact = ~(found.below | found.above | found.doubtful)
    chosen = exact & np.isin(found.values, as_code.values[~(as_code.below | as_code.above)])
    words = known & np.isnan(found.values)
    folded = {fold(tidy(code)) for code in codes}
    chosen[words] = [fold(text) in folded for text in cells.values(words)]
    return chosen | cells.among(codes)


def _infer_kind(
    name: str, cells: Cells, known: Mask, excused: Mask, numerals: Numerals, origin: Origin
) -> tuple[Kind, list[str]]:
    """The kind, and remarks on it. `excused` texts are not numbers, but not stray words either."""
    distinct, rows = int(known.sum()), cells.count(known)
    if not rows:
        return "numeric", ["The column has no values."]
    if identifiers.is_identifier(name, cells, known, numerals.values):
        return "identifier", []
    if identifiers.is_digit_code(cells, known):
        few = distinct <= identifiers.FEW_LEVELS and distinct * 2 <= rows
        return "nominal" if few else "identifier", ["Read the digits as codes, not as numbers."]

    number = ~np.isnan(numerals.values)
    words = known & ~number & ~(excused & matching(cells.texts, _NO_NUMBER))
    # With no plain number beside them, "<50" and ">=50" are the names of bands.
    measured = numerals.values[number & ~numerals.below & ~numerals.above]
    if measured.size and not words.any():
        serials = identifiers.named_like_date(name) and measured.min() >= 10_000
        return "date" if serials else "numeric", []
    if cells.count(known & matching(cells.texts, DATE)) > 0.8 * rows:
        return "date", []

    remarks = []
    if measured.size:
        numbers, strays = cells.count(number), cells.count(words)
        grades = measured.size <= 10 and 2 * measured.size <= numbers and not (measured % 1).any()
        rare = strays <= max(2, 0.1 * rows) and strays < numbers
        repeated = words.sum() <= 5 and measured.size >= 2 * words.sum() + 2
        if (rare or repeated) and not grades and not (words & excused).any():
            raise _stray_words(name, cells, words, origin)
        if 4 * numbers >= rows:
            remarks.append(f"Not read as numbers, because of {cells.describe(words)}.")
    elif distinct > 10 and 2 * cells.count(known & matching(cells.texts, _AMOUNT)) > rows:
        remarks.append("Not read as numbers, because the cells do not share one known unit.")
    if rows >= identifiers.SOME_ROWS and 2 * distinct > rows:
        if 2 * cells.count(known & matching(cells.texts, r"(?:\S+ ){3,}.*")) > rows:
            return "text", remarks
        if distinct > 0.9 * rows:
            return "identifier", remarks
    return "nominal", remarks


def _numeric(name: str, cells: Cells, known: Mask, numerals: Numerals) -> Typed:
    values = np.where(known, numerals.values, np.nan)
    notices, limits = [], []
    if (comma := known & numerals.comma).any():
        notices.append(f"Read {counted(cells.count(comma))} with a decimal comma.")
    for beyond, side, away in (
        (known & numerals.below, "below", -np.inf),
        (known & numerals.above, "above", np.inf),
    ):
        limit = None
        if beyond.any():
            # Of several limits, only the innermost leaves every such cell on a known side.
            limit = float(values[beyond].max() if away < 0 else values[beyond].min())
            values[beyond] = np.nextafter(values[beyond], away)
            notices.append(
                f"Stored {cells.describe(beyond)} just {side} the limit; "
                f"no cut-off is placed {side} {limit:.15g}."
            )
        limits.append(limit)
    whole = bool(known.any() and (values == np.floor(values)).all() and abs(values).max() <= 2**53)
    column = Column(name, "numeric", unit=numerals.unit, notices=tuple(notices))
    column = replace(column, lower_limit=limits[0], upper_limit=limits[1])
    return (values.astype(np.int64) if whole else values)[cells.codes], column


def _first(cells: Cells, chosen: Mask, origin: Origin) -> tuple[str, int]:
    """The first such cell's text and row number."""
    place = int(chosen[cells.codes].argmax())
    row = place + 1 if origin.rows is None else int(origin.rows[place])
    return cells.texts[cells.codes[place]].as_py(), row


def _stray_words(name: str, cells: Cells, words: Mask, origin: Origin) -> Ambiguous:
    text, row = _first(cells, words, origin)
    remedy = (
        f"Correct the file, or read such cells as missing with {setting('kinds', 'numeric', name)}"
        f", or the column as categories with {setting('kinds', 'nominal', name)}."
    )
    if origin.rows is not None and row in (origin.rows[0], origin.rows[-1]):
        remedy += f" If that is not a patient, leave it out with {setting('skip_rows', row)}."
    return Ambiguous(
        f"Column '{name}' holds numbers, apart from {cells.describe(words)}; "
        f"the first is '{text}' in {origin.row_word} {row}.",
        remedy,
        "kinds",
        name,
        ("numeric", "nominal"),
    )


def _ask_decimal(name: str, cells: Cells, doubtful: Mask, origin: Origin) -> None:
    if doubtful.any():
        text, row = _first(cells, doubtful, origin)
        raise Ambiguous(
            f"In column '{name}', '{text}' in {origin.row_word} {row} could have a decimal mark "
            "or a thousands separator.",
            f"Name the decimal mark: {setting('decimal', 'comma')} "
            f"or {setting('decimal', 'point')}.",
            "decimal",
            name,
            DECIMALS,
        )
