"""Read numbers as people write them: `5.5`, `5,5`, `1 234,5`, `<0.5`, `25%`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sdviz.tables.cells import Mask, matching

_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_BOUND = r"(?:[<>]=?|[≤≥]) ?"
_SIGN = r"[+−-]?"


def _plain(mark: str) -> str:
    return rf"(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"


def _grouped(group: str, mark: str) -> str:
    return rf"[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+(?:[{mark}][0-9]+)?"


_WITH_POINT = _plain(".") + "|" + _grouped(", '’", ".")
_WITH_COMMA = _plain(",") + "|" + _grouped(". '’", ",")
NUMBER = rf"(?:{_BOUND})?{_SIGN}(?:{_WITH_POINT}|{_WITH_COMMA})"
THREE_DECIMALS = r"-?[1-9][0-9]{0,2}\.[0-9]{3}"
_UNIT = r" ?%| [\pLµ°][\pL/²³^0-9]*"


@dataclass(frozen=True, eq=False)
class Numerals:
    """For each text: its value (NaN if it is no number), and how it was written.

    `doubtful` marks forms like `1,234` that nothing settles; their values are not to be used.
    """

    values: NDArray[np.float64]
    below: Mask
    above: Mask
    comma: Mask
    doubtful: Mask
    unit: str = ""


def read_numerals(texts: Any, known: Mask, decimal: str | None, commas_likely: bool) -> Numerals:
    """Read the `known` texts of one column.

    `1,234` and `1.234` take the decimal mark that the column's other numbers use, or else
    `decimal`. With neither, `1.234` has a decimal point unless `commas_likely`.
    """
    values, none = np.full(len(texts), np.nan), np.zeros(len(texts), dtype=bool)
    simple = known & matching(texts, "-?" + _plain("."))
    if (simple == known).all() and not commas_likely and decimal != "comma":
        values[simple] = texts.filter(simple).cast(pa.float64())
        return Numerals(values, none, none, none, none)

    texts, unit = _without_unit(texts, known)
    number = known & matching(texts, NUMBER)
    if not number.any():
        return Numerals(values, none, none, none, none)
    below, above = number & matching(texts, "[<≤].*"), number & matching(texts, "[>≥].*")
    bare = pc.replace_substring(pc.utf8_ltrim(texts, "<>=≤≥ +"), "−", "-")
    point = number & matching(bare, f"-?(?:{_WITH_POINT})")
    comma = number & matching(bare, f"-?(?:{_WITH_COMMA})")
    has_point, has_comma = matching(bare, r".*\..*"), matching(bare, ".*,.*")
    either = point & comma & (has_point | has_comma)
    point, comma = point & ~comma, comma & ~point

    doubtful = none
    if point.any() != comma.any():
        # 5.5 shows that 1.234 is a decimal, but only a form like 1,234.5 shows that 1,234 is not.
        as_comma = bool(comma.any())
        proof, grouping = (comma, has_point) if as_comma else (point, has_comma)
        if not (proof & grouping).any() and decimal is None:
            doubtful = either & grouping
        comma = comma | (either if as_comma else none)
        if decimal is not None and not (proof & grouping).any():
            comma = np.where(either & grouping, decimal == "comma", comma)
    elif decimal is None:
        doubtful = either if commas_likely or comma.any() else either & has_comma
    elif decimal == "comma":
        comma = comma | either

    for chosen, group, mark in ((number & ~comma, ",", "."), (comma, ".", ",")):
        digits = bare.filter(chosen)
        for old, new in ((group, ""), (" ", ""), ("'", ""), ("’", ""), (mark, ".")):
            digits = pc.replace_substring(digits, old, new)
        values[chosen] = digits.cast(pa.float64())
    return Numerals(values, below, above, comma, doubtful, unit)


def _without_unit(texts: Any, known: Mask) -> tuple[Any, str]:
    """Take off a unit that the column's numbers share, as in `25%` or `70 kg`."""
    suffixed = known & matching(texts, f"{NUMBER}(?:{_UNIT})")
    if suffixed.sum() < 3 or suffixed.sum() * 2 <= known.sum():
        return texts, ""
    found = pc.extract_regex(texts.filter(suffixed), f"(?P<unit>{_UNIT})$").field("unit")
    units = pc.unique(pc.utf8_ltrim(found, " ")).to_pylist()
    if len(units) > 1 or (known & matching(texts, NUMBER)).any():
        return texts, ""
    bare = pc.replace_substring_regex(texts, f"(?:{_UNIT})$", "")
    return pc.if_else(suffixed, bare, texts), units[0]
