"""A score as a CSV file of diagnosis, condition and points."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pyarrow as pa

from sdviz.analysis.scoring.score import (
    EXCLUDE,
    THRESHOLD,
    Score,
    ScoreRule,
    checked_points,
    checked_text,
)
from sdviz.core.logic import parse_formula
from sdviz.errors import SdvizError, suggestion
from sdviz.tables.examples import bundled
from sdviz.tables.export import csv_bytes, unguarded
from sdviz.tables.formats.delimited import read_delimited
from sdviz.tables.formats.text import decoded
from sdviz.tables.numerals import read_numerals
from sdviz.tables.options import SEPARATORS, ReadOptions
from sdviz.tables.schema import Schema

HEADER = ("diagnosis", "condition", "points")
EXAMPLE_SCORES = ("heart",)


def parse_score(content: str | bytes, schema: Schema | None = None) -> Score:
    """Read the text or bytes of a score file. Given a schema, its conditions are checked too."""
    rules, excluded = [], []
    thresholds: dict[str, tuple[str, float]] = {}
    for line, diagnosis, condition, points in _records(content):
        with _naming(line):
            if condition.casefold() == EXCLUDE:
                if points < 1 or not points.is_integer():
                    raise SdvizError("Give the case's row number under points, counting from 1.")
                excluded.append(int(points) - 1)
            elif condition.casefold() == THRESHOLD:
                if checked_text(diagnosis, "diagnosis").casefold() in thresholds:
                    raise SdvizError(f"'{diagnosis}' already has a threshold. Keep one.")
                thresholds[diagnosis.casefold()] = diagnosis, checked_points(points)
            else:
                rules.append(ScoreRule(diagnosis, condition, points))
                if schema is not None:
                    parse_formula(condition, schema)
    return Score(tuple(rules), tuple(thresholds.values()), tuple(excluded))


def score_csv(score: Score) -> bytes:
    """The file that `parse_score` reads back as this score. Every threshold is written out."""
    rows = [(rule.diagnosis, rule.condition, rule.points) for rule in score.rules]
    rows += [(name, THRESHOLD, score.threshold(name)) for name in score.diagnoses]
    rows += [("", EXCLUDE, row + 1.0) for row in score.excluded]
    return csv_bytes(pd.DataFrame(rows, columns=list(HEADER)))


def example_score(name: str = "heart") -> Score:
    """A score for a bundled table. It is made up for illustration, and not for clinical use."""
    if name not in EXAMPLE_SCORES:
        raise SdvizError(f"There is no example score '{name}'. {suggestion(name, EXAMPLE_SCORES)}")
    return parse_score((bundled("data") / f"{name}_score.csv").read_bytes())


def _records(content: str | bytes) -> Iterator[tuple[int, str, str, float]]:
    """The line, diagnosis, condition and points of each row below the header."""
    if isinstance(content, bytes):
        with decoded(content, None) as (stream, _):
            content = stream.read()
    content = content.removeprefix("\ufeff")
    # Conditions are full of commas and spaces, so only the header can tell the separator.
    first = content.lstrip().partition("\n")[0]
    separator = max(",;\t|", key=first.count)
    named = next(name for name, sign in SEPARATORS.items() if sign == separator)
    options = ReadOptions(encoding="utf-8", separator=named)
    grid = read_delimited(content.encode(errors="replace"), options)[0]
    rows = [[unguarded(cell.strip()) for cell in row] for row in grid.rows.to_pylist()]
    lines = grid.numbers.tolist()

    header = [cell.casefold() for cell in rows[0]] if rows else []
    with _naming(lines[0] if lines else 1):
        if any(header.count(name) != 1 for name in HEADER):
            raise SdvizError(f"A score starts with the column names {', '.join(HEADER)}.")
    records = []
    for line, row in zip(lines[1:], rows[1:], strict=True):
        with _naming(line):
            if any(row[len(header) :]):
                raise SdvizError(
                    f"There are more cells than the header's {len(header)}. Put double quotes "
                    f"around a cell that holds '{separator}'."
                )
        records.append([(row + [""] * len(header))[header.index(name)] for name in HEADER])
    if not records:
        return

    written = pa.array([record[2] for record in records], pa.string())
    numerals = read_numerals(written, np.ones(len(records), dtype=bool), None, separator == ";")
    unclear = np.isnan(numerals.values) | numerals.doubtful | numerals.below | numerals.above
    for i, (diagnosis, condition, points) in enumerate(records):
        with _naming(lines[i + 1]):
            if unclear[i]:
                raise SdvizError(f"'{points}' is not a clear number of points. Write 20 or -2.5.")
        yield lines[i + 1], diagnosis, condition, float(numerals.values[i])


@contextmanager
def _naming(line: int) -> Iterator[None]:
    try:
        yield
    except SdvizError as error:
        raise SdvizError(f"Line {line} of the score: {error}") from None
