"""Reading a file with decisions that were made for another."""

from sdviz.errors import SdvizError
from sdviz.tables.options import Ambiguous, ReadOptions, only_for
from sdviz.tables.reading import Glimpse, read_bytes
from sdviz.tables.schema import Table


def read_fitting(data: bytes, name: str, options: ReadOptions, glimpse: Glimpse) -> Table:
    """Decisions made for another sheet or an earlier file may name columns that are not here."""
    try:
        return read_bytes(data, name, options, glimpse)
    except SdvizError as error:
        fitting = only_for(options, glimpse.columns) if glimpse.columns else options
        if isinstance(error, Ambiguous) or fitting == options:
            raise
    glimpse.sheets.clear()
    return read_bytes(data, name, fitting, glimpse)
