"""Rows of untyped cells, as a text file or a sheet holds them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sdviz.tables.cells import Mask, matching, tidy
from sdviz.tables.limits import check_size

_BLOCK_CELLS = 200_000
# What `str.strip` removes.
_BLANK = r"[\t-\r\x1c-\x1f\x85\pZ]*"


@dataclass(frozen=True, eq=False)
class Grid(ABC):
    """The rows that have a value, in Arrow arrays, since Python strings take ten times the room.

    `numbers` holds each row's number as the user sees it, and `row_word` what it is called.
    `empty_rows` leaves out those after the last value, which are not worth a notice.
    """

    numbers: NDArray[np.int64]
    row_word: str
    empty_rows: int

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    @abstractmethod
    def widths(self) -> NDArray[np.int32]: ...

    @property
    @abstractmethod
    def rows(self) -> Any:
        """An Arrow list of cells for each row, as written."""

    @abstractmethod
    def row(self, place: int) -> list[str]: ...

    @abstractmethod
    def column(self, place: int, chosen: Mask | None = None) -> Any:
        """One cell from each chosen row; a row that is too short gives an empty one."""

    def drain(self, places: Iterable[int], chosen: Mask) -> Iterator[Any]:
        """Each of these columns in turn, as the last use of the grid, which may then free them."""
        return (self.column(place, chosen) for place in places)

    def where(self, places: Iterable[int]) -> str:
        """Such as `line 4` or `rows 1, 2`."""
        numbers = [str(self.numbers[place]) for place in places]
        more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
        return f"{self.row_word}{'s' if len(numbers) > 1 else ''} {', '.join(numbers[:5])}{more}"


@dataclass(frozen=True, eq=False)
class RowGrid(Grid):
    """Rows of any length."""

    packed: Any

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, list[str]]], row_word: str) -> Self:
        """Pack numbered rows."""
        kind = pa.list_(pa.string())
        numbers: list[int] = []
        blocks, block, cells, width, empty = [], [], 0, 0, 0
        for seen, (number, row) in enumerate(rows):
            if (row and row[0].strip()) or "".join(row).strip():
                empty = seen - len(numbers)
                numbers.append(number)
                block.append(row)
                cells += len(row)
            if cells > _BLOCK_CELLS:
                width = max(width, *map(len, block))
                check_size(rows=len(numbers) - 1, columns=width)
                blocks.append(pa.array(block, kind))
                block, cells = [], 0
        check_size(rows=len(numbers) - 1, columns=max([width, *map(len, block)]))
        blocks.append(pa.array(block, kind))
        return cls(np.array(numbers, dtype=np.int64), row_word, empty, pa.chunked_array(blocks))

    @property
    def rows(self) -> Any:
        return self.packed

    @cached_property
    def widths(self) -> NDArray[np.int32]:
        return np.asarray(pc.list_value_length(self.rows))

    def row(self, place: int) -> list[str]:
        return [tidy(text) for text in self.rows[place].as_py()]

    def column(self, place: int, chosen: Mask | None = None) -> Any:
        parts = []
        for block in self.rows.chunks:
            offsets = block.offsets.to_numpy()
            places = offsets[:-1] + place
            parts.append(block.values.take(pa.array(places, mask=places >= offsets[1:])))
        cells = pc.fill_null(pa.chunked_array(parts), "")
        return cells if chosen is None else cells.filter(chosen)


@dataclass(frozen=True, eq=False)
class ColumnGrid(Grid):
    """Rows of one length, held as columns. These keep the empty rows, and `filled` skips them."""

    columns: list[Any]
    filled: Mask

    @classmethod
    def from_columns(cls, columns: list[Any], row_word: str) -> Self:
        """The rows are numbered from 1."""
        filled = np.zeros(len(columns[0]), dtype=bool)
        for column in columns:
            if not filled.all():
                filled[~filled] = ~matching(column.filter(~filled), _BLANK)
        numbers = np.flatnonzero(filled) + 1
        check_size(rows=len(numbers) - 1, columns=len(columns))
        return cls(numbers, row_word, int(numbers.max(initial=0)) - len(numbers), columns, filled)

    @property
    def rows(self) -> Any:
        columns = (self.column(place).to_pylist() for place in range(len(self.columns)))
        return pa.array(zip(*columns, strict=True), pa.list_(pa.string()))

    @cached_property
    def widths(self) -> NDArray[np.int32]:
        return np.full(len(self), len(self.columns), np.int32)

    def row(self, place: int) -> list[str]:
        at = int(self.numbers[place]) - 1
        return [tidy(column[at].as_py()) for column in self.columns]

    def column(self, place: int, chosen: Mask | None = None) -> Any:
        kept = self.filled.copy()
        if chosen is not None:
            kept[self.filled] = chosen
        return self.columns[place].filter(kept)

    def drain(self, places: Iterable[int], chosen: Mask) -> Iterator[Any]:
        for place in places:
            yield self.column(place, chosen)
            self.columns[place] = None
            if len(self) > _BLOCK_CELLS:
                pa.default_memory_pool().release_unused()
