"""Give any DataFrame the typing that a file gets."""

import numpy as np
import pandas as pd

from sdviz.tables.schema import Column, Schema, Table


def as_table(frame: pd.DataFrame) -> Table:
    """Type a frame's columns. The frame itself is never altered."""
    columns, data = [], {}
    for key, values in frame.items():
        name = str(key)
        if values.dtype.kind in "iuf":
            whole = values.dtype.kind != "f" and not values.hasnans
            values = values.astype("int64" if whole else "float64")
            data[name] = values if whole else values.where(np.isfinite(values))
            columns.append(Column(name, "numeric"))
        else:
            data[name] = values.astype("str").astype("category")
            columns.append(Column(name, "nominal", tuple(data[name].cat.categories)))
    typed = pd.DataFrame(data, index=frame.index)
    typed.attrs["sdviz"] = schema = Schema(tuple(columns))
    return Table(typed, schema)
