"""Open a file as a typed table. The page, the commands and `read_table` all come through here."""

import gzip
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from sdviz.errors import SdvizError
from sdviz.tables import limits
from sdviz.tables.cells import Cells, tidy
from sdviz.tables.columns import Origin, Typed, type_cells, type_series
from sdviz.tables.formats.damage import unreadable_as
from sdviz.tables.frames import assemble, column_names
from sdviz.tables.grid import Grid
from sdviz.tables.header import SAMPLE_ROWS
from sdviz.tables.layout import find_table
from sdviz.tables.numerals import THREE_DECIMALS
from sdviz.tables.options import ReadOptions, for_columns
from sdviz.tables.schema import Table


@dataclass
class Glimpse:
    """What the reader saw on its way, even if it then stopped: sheets, first rows and columns."""

    sheets: list[str] = field(default_factory=list)
    rows: dict[int, list[str]] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    skip_rows: Iterable[int] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    kinds: Mapping[str, str] | None = None,
    missing: Mapping[str, object] | None = None,
    keep: Mapping[str, object] | None = None,
    levels: Mapping[str, Sequence[object]] | None = None,
    units: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a CSV, Excel, SPSS, Stata, ARFF or Parquet file into a typed DataFrame.

    `frame.attrs["sdviz"]` holds the schema, with a notice for every change made in reading.
    A file that could be read in two ways raises an error naming the keyword that settles it;
    `ReadOptions` describes them.
    """
    decisions = {name: value for name, value in locals().items() if name != "path"}
    return read_file(path, ReadOptions.from_dict(decisions)).frame


def read_file(path: str | PathLike[str], options: ReadOptions | None = None) -> Table:
    """Read a file on disk."""
    return read_bytes(file_bytes(path), Path(path).name, options)


def file_bytes(path: str | PathLike[str]) -> bytes:
    if not isinstance(path, str | PathLike):
        raise SdvizError(f"Expected the path of a file, not {type(path).__name__}.")
    try:
        file = Path(path).expanduser()
        if file.is_dir():
            raise SdvizError("This is a folder. Name the table file inside it.")
        limits.check_size(size=file.stat().st_size)
        return file.read_bytes()
    except FileNotFoundError:
        raise SdvizError(f"{path}: There is no such file. Check its name and folder.") from None
    except OSError as error:
        raise SdvizError(
            f"{path}: It cannot be opened ({error.strerror}). "
            "Check that you may read it and that no other program has locked it."
        ) from None
    except (ValueError, RuntimeError) as error:
        raise SdvizError(f"{path}: {error}") from None


def read_bytes(
    data: bytes, name: str, options: ReadOptions | None = None, glimpse: Glimpse | None = None
) -> Table:
    """Read a file's content without touching the disk. `name` is the file's name."""
    try:
        options = options or ReadOptions()
        return relabelled(_read(data, name.lower(), options, glimpse or Glimpse()), options)
    except SdvizError as error:
        # Changed in place, so that an Ambiguous keeps its type and choices.
        error.args = (f"{name}: {error}",)
        raise
    except MemoryError:
        raise SdvizError(
            f"{name}: There is not enough memory to open it. Save fewer rows or columns."
        ) from None


def relabelled(table: Table, options: ReadOptions) -> Table:
    """The table with the user's units and display names in place of the file's."""
    options = for_columns(options, list(table.schema.by_name))
    columns = tuple(
        replace(
            c, unit=options.units.get(c.name) or c.unit, label=options.labels.get(c.name, c.label)
        )
        for c in table.schema.columns
    )
    return table.with_schema(replace(table.schema, columns=columns))


def _read(data: bytes, name: str, options: ReadOptions, glimpse: Glimpse) -> Table:
    """Go by the content where it tells the format: many an `.xls` export is really text."""
    if data.startswith(b"\x1f\x8b"):
        data, name = _unpacked(data), name.removesuffix(".gz")
    limits.check_size(size=len(data))
    if not data:
        raise SdvizError("The file is empty. Export the data again.")

    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from sdviz.tables.formats.workbook import read_workbook

        grid, notices = read_workbook(data, options.sheet, glimpse.sheets.extend)
        return _from_grid(grid, options, notices, glimpse)
    spss = data.startswith((b"$FL2", b"$FL3"))
    if spss or data.startswith(b"<stata_dta>") or name.endswith(".dta"):
        from sdviz.tables.formats.labelled import read_labelled

        frame, labels = read_labelled(data, "SPSS" if spss else "Stata", options)
        return _from_frame(frame, options, glimpse, labels=labels)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or name.endswith(".parquet")):
        from sdviz.tables.formats.parquet import read_parquet

        return _from_frame(read_parquet(data), options, glimpse)
    if name.endswith(".arff") or re.search(rb"(?im)^@relation\s", data[:65536]):
        from sdviz.tables.formats.weka import read_arff

        frame, notices, bag = read_arff(data, options.encoding)
        return _from_frame(frame, options, glimpse, notices, bag=bag)
    from sdviz.tables.formats.delimited import read_delimited

    grid, separator, notices = read_delimited(data, options)
    return _from_grid(grid, options, notices, glimpse, _commas_likely(grid, separator))


def _unpacked(data: bytes) -> bytes:
    # The stated size wraps at 4 GB, so the bytes are counted before any are kept.
    with unreadable_as("a gzip archive"), gzip.open(io.BytesIO(data)) as stream:
        size = 0
        while block := stream.read(1 << 24):
            size += len(block)
            limits.check_size(size=size)
        stream.seek(0)
        return stream.read(size)


def _commas_likely(grid: Grid, separator: str) -> bool:
    """Whether `1.234` could mean a thousand and more, going by the file's first rows."""
    cells = {cell for place in range(min(len(grid), SAMPLE_ROWS)) for cell in grid.row(place)}
    if any(re.fullmatch(r"-?[\d.]+,\d\d?", cell) for cell in cells):
        return True
    decimals = (cell for cell in cells if re.fullmatch(r"-?\d+\.\d+", cell))
    return separator == ";" and all(re.fullmatch(THREE_DECIMALS, cell) for cell in decimals)


def _from_grid(
    grid: Grid,
    options: ReadOptions,
    notices: list[str],
    glimpse: Glimpse,
    commas_likely: bool = False,
) -> Table:
    glimpse.rows = {int(grid.numbers[i]): grid.row(i) for i in range(min(len(grid), SAMPLE_ROWS))}
    layout = find_table(grid, options)
    glimpse.columns = list(layout.places)
    options = for_columns(options, glimpse.columns)
    origin = Origin(grid.numbers[layout.body], grid.row_word, commas_likely)
    columns = map(Cells.from_arrow, grid.drain(layout.places.values(), layout.body))
    typed = [
        type_cells(name, cells, options, origin)
        for name, cells in zip(layout.places, columns, strict=True)
    ]
    return _described(typed, [*notices, *layout.notices], layout.units, {})


def _from_frame(
    frame: pd.DataFrame,
    options: ReadOptions,
    glimpse: Glimpse,
    notices: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    bag: str | None = None,
) -> Table:
    if frame.empty:
        raise SdvizError("The table has no rows of data. Export it again, with its rows.")
    if options.skip_rows or options.header_row is not None:
        raise SdvizError("This format has no header row or rows to skip. Leave those options out.")
    frame.columns = column_names(frame.rename(columns=tidy))
    glimpse.columns = list(frame.columns)
    options = for_columns(options, glimpse.columns)
    if bag is not None:
        options = replace(options, kinds={bag: "identifier", **options.kinds})
    typed = [type_series(str(name), values, options) for name, values in frame.items()]
    return _described(typed, notices, {}, labels or {}, bag)


def _described(
    typed: list[Typed],
    notices: Sequence[str],
    units: Mapping[str, str],
    labels: Mapping[str, str],
    bag: str | None = None,
) -> Table:
    """Add the file's units and labels."""
    described = [
        (values, replace(c, unit=units.get(c.name) or c.unit, label=labels.get(c.name, "")))
        for values, c in typed
    ]
    return assemble(described, pd.RangeIndex(len(typed[0][0])), notices, bag)
