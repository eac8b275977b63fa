"""Weka's ARFF files. A relational attribute holds a bag's instances, which become rows."""

import re
from typing import NamedTuple

import arff
import numpy as np
import pandas as pd

from sdviz.errors import SdvizError
from sdviz.tables.cells import counted, tidy
from sdviz.tables.formats.damage import unreadable_as
from sdviz.tables.formats.text import decoded
from sdviz.tables.identifiers import named_like_identifier
from sdviz.tables.limits import check_size

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|\S+)[ \t]+"""
_RELATIONAL = _ATTRIBUTE + r"relational\b.*"


class Arff(NamedTuple):
    """`bag` is the column that names the bags of a relational file."""

    frame: pd.DataFrame
    notices: list[str]
    bag: str | None = None


def read_arff(data: bytes, encoding: str | None) -> Arff:
    """Nominal levels keep the order in which they are declared."""
    with decoded(data, encoding) as (stream, notices):
        text = stream.read().replace("\r\n", "\n").replace("\r", "\n")
    relational = list(re.finditer(_RELATIONAL, text))
    if len(relational) > 1:
        raise SdvizError(
            f"Attributes {relational[0][1]} and {relational[1][1]} are both relational, and only "
            "one can hold the instances. Remove the other."
        )
    if not relational:
        return Arff(_flat(text), notices)
    frame, remarks, bag = _instances(text, relational[0])
    return Arff(frame, notices + remarks, bag)


def _flat(text: str, what: str = "ARFF") -> pd.DataFrame:
    # The library would cut 50.7 to 50 in an integer column, and it knows no ranges or dates.
    text = re.sub(_ATTRIBUTE + r"(?:integer|real|numeric)\b.*", r"@attribute \1 numeric", text)
    text = re.sub(_ATTRIBUTE + r"date\b.*", r"@attribute \1 string", text)
    check_size(rows=text.count("\n"), columns=len(re.findall(_ATTRIBUTE, text)))
    with unreadable_as(what):
        content = arff.loads(text)
        attributes = content["attributes"]
        frame = pd.DataFrame(content["data"], columns=[name for name, _ in attributes])
        for name, kind in attributes:
            if isinstance(kind, list):
                levels = dict.fromkeys(level for level in kind if level is not None)
                frame[name] = frame[name].astype(pd.CategoricalDtype(list(levels)))
    return frame


def _instances(text: str, opening: re.Match[str]) -> Arff:
    """The library reads the bags as strings, and then those strings as a file of their own."""
    closing = re.compile(r"(?im)^[ \t]*@end\b.*").search(text, opening.end())
    if closing is None:
        raise SdvizError(
            f"Attribute {opening[1]} is relational, but no '@end {opening[1]}' closes it. "
            "Add that line after its own attributes."
        )
    before, declared = text[: opening.start()], text[opening.end() : closing.start()]
    # Empty lines stand in for the inner attributes, so that an error names the file's own line.
    blanks = "\n" * declared.count("\n")
    bags = _flat(f"{before}@attribute {opening[1]} string{blanks}{text[closing.end() :]}")
    place = len(re.findall(_ATTRIBUTE, before))
    holder = str(bags.columns[place])
    contents = [_lines(cell) for cell in bags.pop(holder)]

    # A bag with no instances is still a patient, of whom nothing is known.
    unknown = ",".join("?" * len(re.findall(_ATTRIBUTE, declared)))
    lines = [line for content in contents for line in content or [unknown]]
    header = f"@relation instances{declared}@data\n"
    try:
        instances = _flat(header + "\n".join(lines))
    except SdvizError:
        # The line in that message is not one of the file's, so find the bag to name instead.
        for number, content in enumerate(contents, 1):
            _flat(header + "\n".join(content), f"ARFF, in the instances of bag number {number:,}")
        raise

    bag = _name_bags(bags, holder, may_be_first=place > 0)
    repeated = bags.iloc[np.arange(len(bags)).repeat([len(c) or 1 for c in contents])]
    repeated = repeated.reset_index(drop=True)
    place += bag == holder
    frame = pd.concat([repeated.iloc[:, :place], instances, repeated.iloc[:, place:]], axis=1)
    notices = [f"Read {counted(len(bags), 'bag')}, named by '{bag}', as one row for each instance."]
    if empty := contents.count([]):
        notices.append(f"Gave {counted(empty, 'empty bag')} one row of missing values each.")
    return Arff(frame, notices, tidy(bag))


def _lines(cell: object) -> list[str]:
    lines = map(str.strip, cell.split("\n")) if isinstance(cell, str) else ()
    return [line for line in lines if line and not line.startswith("%")]


def _name_bags(bags: pd.DataFrame, holder: str, may_be_first: bool) -> str:
    """Weka names a bag in the first attribute. Failing that, a column of numbers is added."""
    if may_be_first:
        name, first = str(bags.columns[0]), bags.iloc[:, 0]
        measures = first.dtype.kind == "f" and not named_like_identifier(name)
        if not measures and first.nunique() == len(bags):
            return name
    bags.insert(0, holder, np.arange(1, len(bags) + 1))
    return holder
