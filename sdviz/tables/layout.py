"""Find the table in a grid: its named columns, and the rows that are patients."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from math import isclose

import numpy as np
import pyarrow.compute as pc

from sdviz.errors import SdvizError
from sdviz.tables.cells import Cells, Mask, counted, matching
from sdviz.tables.grid import Grid
from sdviz.tables.header import SAMPLE_ROWS, find_header, is_units, is_value, is_word
from sdviz.tables.numerals import read_numerals
from sdviz.tables.options import Ambiguous, ReadOptions, setting

_SUMMARY = (
    r"(?i:(?:(?:grand |sub-?)?totals?|totale|sum|summe|suma|gesamt|mean|average|mittelwert"
    r"|moyenne|median|sd|std\.? ?dev\.?|min|max|minimum|maximum|count)(?: ?\(.*\))? ?:?)"
)
_LAST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Layout:
    """`places` maps each column's name to its place in a row, and `body` marks the patients."""

    places: dict[str, int]
    body: Mask
    units: dict[str, str]
    notices: list[str]


def find_table(grid: Grid, options: ReadOptions) -> Layout:
    """Every row that is left out gets a notice, and a row that does not fit is refused."""
    body = ~np.isin(grid.numbers, options.skip_rows)
    notices = []

    def leave_out(places: list[int], why: str) -> None:
        if places:
            notices.append(f"Left out {grid.where(places)}: {why}.")
            body[places] = False

    leave_out(np.flatnonzero(~body).tolist(), "as asked")
    header = find_header(grid, np.flatnonzero(body)[:SAMPLE_ROWS].tolist(), options.header_row)
    leave_out(np.flatnonzero(body[: max(header, 0)]).tolist(), "above the column names")
    body[: header + 1] = False
    _require_rows(body)
    names = grid.row(header) if header >= 0 else []

    units: list[str] = []
    first, *next_places = np.flatnonzero(body)[:SAMPLE_ROWS].tolist()
    if names and is_units(grid.row(first), [grid.row(place) for place in next_places]):
        units = grid.row(first)
        leave_out([first], "it holds units")
    if names:
        leave_out(_repeated_headers(grid, body, header), "the column names again")
    kept = {text for texts in options.keep.values() for text in texts}
    leave_out(_notes(grid, body, len(names)), "a note under the table")
    leave_out(_summaries(grid, body, names, kept), "totals or other summaries, not a patient")
    _require_rows(body)

    usual = int(np.bincount(grid.widths[body]).argmax())
    names = names or [f"column_{place + 1}" for place in range(usual)]
    if (long := np.flatnonzero(body & (grid.widths > max(usual, len(names))))).size:
        raise SdvizError(
            f"There are {grid.widths[long[0]]} fields in {grid.where(long[:1])}, but "
            f"{len(names)} columns. Put quotes around any value that holds the separator, "
            f"or leave it out with {setting('skip_rows', int(grid.numbers[long[0]]))}."
        )
    names += [""] * (usual - len(names))
    places = _named_columns(grid, body, names, header)
    if (short := np.flatnonzero(body & (grid.widths <= max(places.values())))).size:
        notices.append(f"Too few fields in {grid.where(short)}: read the last columns as missing.")
    if grid.empty_rows:
        notices.append(f"Left out {counted(grid.empty_rows, 'empty row')}.")
    if unnamed := len(names) - len(places):
        notices.append(f"Left out {counted(unnamed, 'empty column')}.")
    unit_of = {name: units[at].strip("()[]-–—=") for name, at in places.items() if at < len(units)}
    return Layout(places, body, unit_of, notices)


def _require_rows(body: Mask) -> None:
    if not body.any():
        raise SdvizError("The table has no rows of data. Export it again, with its rows.")


def _named_columns(grid: Grid, body: Mask, names: list[str], header: int) -> dict[str, int]:
    remedy = f"If the names are elsewhere, say where with {setting('header_row', 'N')}."
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise Ambiguous(
                f"{count} columns are named '{name}' in {grid.where([header])}.",
                f"Give each its own name. {remedy}",
                "header_row",
            )
    places: dict[str, int] = {}
    for place, name in enumerate(names):
        if not name:
            cells, _ = Cells.from_arrow(grid.column(place, body)).tidied()
            filled = ~cells.among([""])[cells.codes]
            if not filled.any():
                continue
            counting = len(cells.texts) == len(filled) and matching(cells.texts, r"\d+").all()
            if places or not counting:
                raise Ambiguous(
                    f"Column {place + 1} has no name in {grid.where([header])}, but has a value "
                    f"in {grid.where(np.flatnonzero(body)[filled][:1])}.",
                    f"Name the column or delete it. {remedy}",
                    "header_row",
                )
            name = next(free for free in ("row", "row_number", "#") if free not in names)
        places[name] = place
    return places


def _repeated_headers(grid: Grid, body: Mask, header: int) -> list[int]:
    """Joined exports bring their column names with them."""
    names = grid.row(header)
    place = next((place for place, name in enumerate(names) if name), 0)
    cells = pc.utf8_trim(grid.column(place), " \ufeff")
    alike = np.flatnonzero(body & np.asarray(pc.equal(cells, names[place]))).tolist()
    return [row for row in alike if grid.row(row) == names] if len(names) > 1 else []


def _notes(grid: Grid, body: Mask, width: int) -> list[int]:
    """Last rows with nothing but a phrase in their first cell."""
    places = np.flatnonzero(body)
    # In a narrow table of phrases, such a row is a patient with a value or two missing.
    if width < 2 or (width < 4 and _is_phrase(grid.row(places[0])[0])):
        return []
    notes: list[int] = []
    for place in places[::-1][:_LAST_ROWS].tolist():
        first, *rest = grid.row(place)
        if any(rest) or not _is_phrase(first) or _occurrences(grid, body, 0, first) > 1:
            break
        notes.insert(0, place)
    return notes


def _is_phrase(text: str) -> bool:
    return is_word(text) and (" " in text or text[0] in "`*#")


def _summaries(grid: Grid, body: Mask, names: list[str], kept: set[str]) -> list[int]:
    """Rows labelled like `Total`, unless that is a category (of hip replacement, say)."""
    places = np.flatnonzero(body)
    last = int(places[-1])
    labelled = np.flatnonzero(body & matching(grid.column(0), _SUMMARY))[:1000]
    top = {place: grid.row(place) for place in places[:4].tolist()}
    occurrences = cache(partial(_occurrences, grid, body))
    found = []
    for place in np.union1d(labelled, places[-_LAST_ROWS:]).tolist():
        row, others = grid.row(place), [other for at, other in top.items() if at != place]
        words = [at for at, text in enumerate(row) if is_word(text) and text != "-"]
        if not words or not others or not re.fullmatch(_SUMMARY, label := row[words[0]]):
            continue
        if label in kept:
            continue
        # A patient can be "average" or have a "total" operation. A summary's label stands among
        # numbers, or occurs once in a row that lacks the words which patients have.
        column = [other[words[0]] for other in others if len(other) > words[0]]
        misplaced = 2 * sum(map(is_value, column)) > len(column)
        once = occurrences(words[0], label) == 1
        fewer_words = all(sum(map(is_word, other)) > len(words) for other in others)
        sure = (fewer_words and (misplaced or once)) or (misplaced and words[0] == 0)
        if len(words) == 1 and sure:
            found.append(place)
        elif once and words[0] == 0 and place == last and not _is_sum(grid, body, last):
            raise Ambiguous(
                f"'{label}' in {grid.where([place])} may mark a summary, not a patient.",
                f"Leave it out with {setting('skip_rows', int(grid.numbers[place]))}, "
                f"or count it with {setting('keep', label, names[0] if names else 'column_1')}.",
                "skip_rows",
                choices=[str(grid.numbers[place])],
                or_keep=(names[0] if names else "column_1", label),
            )
    if not found and kept.isdisjoint(grid.row(last)) and _is_sum(grid, body, last):
        return [last]
    return found


def _is_sum(grid: Grid, body: Mask, place: int) -> bool:
    """Whether the last row, whatever its label, adds up the columns above it."""
    row = grid.row(place)
    numeric = [at for at, text in enumerate(row) if is_value(text)]
    if len(numeric) in (0, len(row)) or sum(map(is_word, row)) > 1:
        return False
    for at in numeric[:5]:
        cells, _ = Cells.from_arrow(grid.column(at, body)).tidied()
        values = read_numerals(cells.texts, cells.counts > 0, None, False).values[cells.codes]
        above, total = values[:-1][np.isfinite(values[:-1])], values[-1]
        # With negative values, or only a few, a patient could match the sum by chance.
        if (above > 0).sum() < 5 or total <= above.max() or not isclose(above.sum(), total):
            return False
    return True


def _occurrences(grid: Grid, body: Mask, place: int, text: str) -> int:
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(grid.column(place, body)))
    return int(np.asarray(pc.equal(cells, text.lower())).sum())
