"""Open a file as a typed table."""

from os import PathLike

import pandas as pd

from sdviz.errors import SdvizError
from sdviz.tables.frames import as_table


def read_table(path: str | PathLike[str], **options: object) -> pd.DataFrame:
    """Read a file into a typed DataFrame, with its schema in `attrs["sdviz"]`."""
    try:
        frame = pd.read_csv(path, keep_default_na=False, na_values=["", "?", "NA"])
    except (OSError, ValueError) as error:
        raise SdvizError(f"{path}: {error}") from error
    return as_table(frame).frame
