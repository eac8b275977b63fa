"""Rows of untyped cells, as a text file or a sheet holds them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sdviz.tables.cells import Mask, tidy
from sdviz.tables.limits import check_size

_BLOCK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of any length, packed into Arrow lists because Python strings take ten times the room.

    `numbers` holds each row's number as the user sees it, and `row_word` what it is called.
    """

    rows: Any
    numbers: NDArray[np.int64]
    row_word: str
    empty_rows: int

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, list[str]]], row_word: str) -> Self:
        """Pack numbered rows, leaving out those with no value."""
        kind = pa.list_(pa.string())
        numbers: list[int] = []
        blocks, block, cells, width, empty = [], [], 0, 0, 0
        for seen, (number, row) in enumerate(rows):
            if (row and row[0].strip()) or "".join(row).strip():
                empty = seen - len(numbers)  # those after the last value are not worth a notice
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
        return cls(pa.chunked_array(blocks), np.array(numbers, dtype=np.int64), row_word, empty)

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def widths(self) -> NDArray[np.int32]:
        return np.asarray(pc.list_value_length(self.rows))

    def row(self, place: int) -> list[str]:
        return [tidy(text) for text in self.rows[place].as_py()]

    def column(self, place: int, chosen: Mask | None = None) -> Any:
        """One cell from each chosen row; a row that is too short gives an empty one."""
        parts = []
        for block in self.rows.chunks:
            offsets = block.offsets.to_numpy()
            places = offsets[:-1] + place
            parts.append(block.values.take(pa.array(places, mask=places >= offsets[1:])))
        cells = pc.fill_null(pa.chunked_array(parts), "")
        return cells if chosen is None else cells.filter(chosen)

    def where(self, places: Iterable[int]) -> str:
        """Such as `line 4` or `rows 1, 2`."""
        numbers = [str(self.numbers[place]) for place in places]
        more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
        return f"{self.row_word}{'s' if len(numbers) > 1 else ''} {', '.join(numbers[:5])}{more}"
