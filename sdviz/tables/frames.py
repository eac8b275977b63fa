"""Give any DataFrame the typing that a file gets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sdviz.errors import SdvizError, listing
from sdviz.tables.columns import Typed, type_series
from sdviz.tables.options import Ambiguous, ReadOptions
from sdviz.tables.schema import Column, Schema, Table


def as_table(frame: pd.DataFrame) -> Table:
    """Type a frame's columns, trusting its attached schema wherever that still fits.

    Rows and index stay as they are, and the frame itself is never altered.
    """
    if not isinstance(frame, pd.DataFrame):
        raise SdvizError(
            f"Expected a pandas DataFrame, not {type(frame).__name__}. "
            "Open a file with sdviz.read_table first."
        )
    attached = frame.attrs.get("sdviz")
    schema = attached if isinstance(attached, Schema) else Schema(())
    names = column_names(frame)
    frame = frame.copy(deep=False)
    frame.attrs = {}  # pandas would copy them into every column taken out

    typed, unchanged = [], names == list(frame.columns)
    for name, (_, values) in zip(names, frame.items(), strict=True):
        before = schema.by_name.get(name)
        if before and (column := _fitted(before, values)):
            typed.append((values.array, column))
        else:
            typed.append(_retyped(name, values, before))
            unchanged = False
    bag = schema.bag if schema.bag in names else None
    if not unchanged:
        # Copies, so that a later edit of either frame cannot show in the other.
        return assemble([(array.copy(), c) for array, c in typed], frame.index, schema.notices, bag)
    frame.attrs["sdviz"] = schema = Schema(tuple(c for _, c in typed), schema.notices, bag)
    return Table(frame, schema)


def column_names(frame: pd.DataFrame) -> list[str]:
    """The names as text. Names that repeat are refused, since a rule could mean either."""
    names = [
        " ".join(map(str, key)).strip() if isinstance(key, tuple) else str(key)
        for key in frame.columns.tolist()
    ]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise SdvizError(
            f"More than one column is named {listing(repeated)}. Give each its own name."
        )
    return names


def assemble(
    typed: Sequence[Typed], index: "pd.Index[Any]", notices: Iterable[str], bag: str | None = None
) -> Table:
    # A copy joins the columns, without which pandas warns of a wide frame. A long one is spared it.
    frame = pd.DataFrame(
        {column.name: values for values, column in typed}, index, copy=len(index) < 50_000
    )
    frame.attrs["sdviz"] = schema = Schema(tuple(c for _, c in typed), tuple(notices), bag)
    return Table(frame, schema)


def _retyped(name: str, values: "pd.Series[Any]", before: Column | None) -> Typed:
    try:
        array, column = type_series(name, values, ReadOptions())
    except Ambiguous as question:
        raise SdvizError(
            f"{question.cause} Convert the column with pandas.to_numeric or "
            "astype('category'), or drop it."
        ) from None
    except UnicodeError:
        raise SdvizError(
            f"Column '{name}' holds text that is not valid Unicode. "
            "Load it again with the right encoding."
        ) from None
    if before and before.kind == column.kind:
        column = replace(column, unit=column.unit or before.unit, label=before.label)
        if column.kind == "numeric":
            column = with_limits(column, before, array)
    return array, column


def _fitted(column: Column, values: "pd.Series[Any]") -> Column | None:
    """The schema's entry, if the values can be used as they stand."""
    dtype = values.dtype
    if column.kind == "numeric":
        if dtype not in (np.float64, np.int64):
            return None
        numbers = values.to_numpy()
        if dtype == np.float64 and np.isinf(numbers).any():
            return None
        return with_limits(column, column, numbers)
    if column.kind == "nominal":
        if not isinstance(dtype, pd.CategoricalDtype):
            return None
        levels, ordered = tuple(dtype.categories.tolist()), bool(dtype.ordered)
        if (levels, ordered) == (column.levels, column.ordered):
            return column
        known = set(levels) <= set(column.levels)
        return replace(column, levels=levels, ordered=ordered) if known else None
    fits = isinstance(dtype, pd.StringDtype) or (column.kind == "date" and dtype.kind in "Mm")
    return column if fits else None


def with_limits(column: Column, before: Column, numbers: NDArray[Any]) -> Column:
    """Keep a detection limit only while some cell is still stored just beyond it."""
    lower, upper = before.lower_limit, before.upper_limit
    if lower is None and upper is None:
        return column
    if lower is not None:
        lower = _innermost(numbers, lower)
    if upper is not None and (upper := _innermost(-numbers, -upper)) is not None:
        upper = 0.0 - upper
    return replace(column, lower_limit=lower, upper_limit=upper)


def _innermost(numbers: NDArray[Any], limit: float) -> float | None:
    # A column can have had lower limits too. They were written by people, so they are round.
    steps = np.nextafter(np.unique(numbers[(numbers < limit) & (numbers != 0)]), np.inf).tolist()
    return max((step for step in steps if step in (limit, float(f"{step:.6g}"))), default=None)
