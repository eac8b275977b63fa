"""Weka's ARFF files."""

import re

import arff
import pandas as pd

from sdviz.errors import SdvizError
from sdviz.tables.formats.damage import unreadable_as
from sdviz.tables.formats.text import decoded
from sdviz.tables.limits import check_size

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|\S+)[ \t]+"""


def read_arff(data: bytes, encoding: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The table and the notices. Nominal levels keep the order in which they are declared."""
    with decoded(data, encoding) as (stream, notices):
        text = stream.read().replace("\r\n", "\n").replace("\r", "\n")
    if bag := re.search(_ATTRIBUTE + r"relational\b", text):
        raise SdvizError(
            f"Attribute {bag[1]} is relational, which cannot be read. Convert the file to one row "
            "per instance, as Weka's MultiInstanceToPropositional filter does."
        )
    # The library would cut 50.7 to 50 in an integer column, and it knows no ranges or dates.
    text = re.sub(_ATTRIBUTE + r"(?:integer|real|numeric)\b.*", r"@attribute \1 numeric", text)
    text = re.sub(_ATTRIBUTE + r"date\b.*", r"@attribute \1 string", text)
    check_size(rows=text.count("\n"), columns=len(re.findall(_ATTRIBUTE, text)))
    with unreadable_as("ARFF"):
        content = arff.loads(text)
        attributes = content["attributes"]
        frame = pd.DataFrame(content["data"], columns=[name for name, _ in attributes])
        for name, kind in attributes:
            if isinstance(kind, list):
                levels = dict.fromkeys(level for level in kind if level is not None)
                frame[name] = frame[name].astype(pd.CategoricalDtype(list(levels)))
    return frame, notices
