"""SPSS and Stata files, which carry labels for their columns and values."""

import io
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyreadstat

from sdviz.tables.cells import cell_text
from sdviz.tables.formats.damage import unreadable_as
from sdviz.tables.limits import check_size
from sdviz.tables.options import ReadOptions, for_columns


def read_labelled(
    data: bytes, program: str, options: ReadOptions
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table and its column labels. Codes that the file declares missing are missing."""
    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    with unreadable_as(f"a file from {program}"):
        _, meta = read(io.BytesIO(data), metadataonly=True, encoding=options.encoding)
        check_size(rows=meta.number_rows or 0, columns=meta.number_columns)
        frame, meta = read(io.BytesIO(data), encoding=options.encoding)
    options = for_columns(options, list(frame.columns))
    for name, storage in meta.readstat_variable_types.items():
        if storage == "float" and frame[name].dtype.kind == "f":
            # Stata's default type has 32 bits, and the library has widened it.
            frame[name] = frame[name].astype("float32")
    for name, labels in meta.variable_value_labels.items():
        if name in frame and options.kinds.get(name) != "numeric":
            ordered = meta.variable_measure.get(name) == "ordinal"
            frame[name] = _with_labels(frame[name], labels, ordered, options.missing.get(name, ()))
    return frame, {name: label for name, label in meta.column_names_to_labels.items() if label}


def _with_labels(
    values: "pd.Series[Any]", labels: Mapping[Any, str], ordered: bool, missing: Any
) -> "pd.Series[Any]":
    """Categories if every value has a label. A score labelled only at its ends stays a number."""
    present = sorted(code for code in values.dropna().unique() if code != "")
    # A code that the user calls missing keeps its own text, for the typing to find.
    texts = [cell_text(x) if cell_text(x) in missing else labels.get(x) for x in present]
    if not texts or not all(texts):
        return values
    uses = Counter(texts)
    names = {
        code: text if uses[text] == 1 else f"{text} ({cell_text(code)})"
        for code, text in zip(present, texts, strict=True)
    }
    return values.map(names).astype(pd.CategoricalDtype(list(names.values()), ordered))
