"""Parquet files."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sdviz.tables.formats.damage import unreadable_as
from sdviz.tables.limits import check_size


def read_parquet(data: bytes) -> pd.DataFrame:
    """The table. A saved index with a name is a column like any other."""
    with unreadable_as("Parquet"):
        file = pq.ParquetFile(pa.BufferReader(data))
        meta = file.metadata
        size = sum(meta.row_group(group).total_byte_size for group in range(meta.num_row_groups))
        check_size(size=size, rows=meta.num_rows, columns=meta.num_columns)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        # Repeated text is stored once, so the stated size can be far below the unpacked one.
        batches, size = [], 0
        for batch in file.iter_batches(batch_size=16_384, columns=names):
            batches.append(batch)
            size += batch.nbytes
            check_size(size=size)
        table = pa.Table.from_batches(batches) if batches else file.read(names)
        exact = {pa.int64(): pd.Int64Dtype()}  # long IDs with gaps would be rounded to floats
        frame: pd.DataFrame = table.to_pandas(ignore_metadata=True, types_mapper=exact.get)
        # pandas saves an evenly spaced index as its two ends, not as a column.
        for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", ()):
            if isinstance(index, dict) and index["name"] and index["name"] not in frame:
                values = range(index["start"], index["stop"], index["step"])
                if len(values) == len(frame):
                    frame[str(index["name"])] = values
    return frame
