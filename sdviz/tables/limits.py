"""The largest table that is opened. Readers check what they can before they unpack it."""

from sdviz.errors import SdvizError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 600_000_000


def check_size(*, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    """Refuse a table past any limit. `size` is in bytes, unpacked."""
    for found, most, what in (
        (size, MAX_BYTES, "bytes when unpacked"),
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if found > most:
            raise SdvizError(
                f"The table is too large: it has more than {most:,} {what}. "
                "Save only the rows and columns that you need, and open that file."
            )
