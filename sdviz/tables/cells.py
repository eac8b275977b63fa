"""A column of text held as its distinct values, so that each is judged only once."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sdviz.errors import listing

Mask = NDArray[np.bool_]

# "Na" is sodium and "Nan" a name, so letter case matters for those two.
MISSING = (
    r"|\?|\.|NA|na|NaN|nan|NAN|NaT|<NA>|\\N"
    r"|(?i:#?n/a|n\.a\.|null|#NV|#(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|#NAME\?)"
)
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\ufeff]")
_PLAIN_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")


def tidy(text: str) -> str:
    """Remove what a reader cannot see: outer and repeated spaces, control codes, split accents."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """What is left of a tidy text once letter case and typography are set aside."""
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)
    return plain.casefold().removesuffix(".")


def cell_text(value: object) -> str:
    """Write a typed cell as a CSV file would hold it."""
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def counted(count: int, noun: str = "cell") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def matching(texts: Any, pattern: str) -> Mask:
    """Which of an Arrow array's texts the pattern matches in full."""
    return np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$"), dtype=bool)


def rewritten(texts: Any, chosen: Mask, rewrite: Callable[[str], str]) -> Any:
    """Apply a Python function to the few texts that need it."""
    if not chosen.any():
        return texts
    new = [rewrite(text) for text in texts.filter(chosen).to_pylist()]
    return pc.replace_with_mask(texts, pa.array(chosen), pa.array(new, texts.type))


@dataclass(frozen=True, eq=False)
class Cells:
    """`texts` is an Arrow array of distinct values, and `codes` gives each row's place in it."""

    texts: Any
    codes: NDArray[np.int32]

    @classmethod
    def from_arrow(cls, column: Any) -> Self:
        encoded = pc.fill_null(column.cast(pa.large_string()), "").dictionary_encode()
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        return cls(encoded.dictionary, encoded.indices.to_numpy())

    @classmethod
    def from_series(cls, values: "pd.Series[Any]") -> Self:
        if isinstance(values.dtype, pd.StringDtype):
            return cls.from_arrow(pa.array(values, pa.large_string()))
        if values.dtype in (np.int64, pd.Int64Dtype()):
            return cls.from_arrow(pa.array(values))
        if values.dtype == object or getattr(values.dtype, "type", None) in (list, dict):
            # Hashing would fail on lists, and would take True for 1.
            known = values.astype(object).where(values.notna(), None)
            return cls.from_arrow(pa.array(map(cell_text, known), pa.large_string()))
        codes, distinct = pd.factorize(values)
        texts = pa.array([*map(cell_text, np.asarray(distinct)), ""], pa.large_string())
        return cls.from_arrow(texts.take(codes % len(texts)))

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))

    def tidied(self) -> tuple[Self, int]:
        """The same cells made tidy, and the number that this changed."""
        texts = rewritten(self.texts, ~matching(self.texts, r"(?:[!-~]+(?: [!-~]+)*)?"), tidy)
        if texts is self.texts:
            return self, 0
        changed = self.count(np.asarray(pc.not_equal(texts, self.texts), dtype=bool))
        merged = self.from_arrow(texts)
        return type(self)(merged.texts, merged.codes[self.codes]), changed

    def among(self, texts: Iterable[str]) -> Mask:
        wanted = pa.array([tidy(text) for text in texts], pa.large_string())
        return np.asarray(pc.is_in(self.texts, wanted), dtype=bool)

    def count(self, chosen: Mask) -> int:
        return int(self.counts[chosen].sum())

    def values(self, chosen: Mask) -> list[str]:
        texts: list[str] = self.texts.filter(chosen).to_pylist()
        return texts

    def describe(self, chosen: Mask) -> str:
        """Such as `3 cells ('?', 'n/a')`."""
        shown = [text if len(text) <= 40 else f"{text[:40]}…" for text in self.values(chosen)]
        return f"{counted(self.count(chosen))} ({listing(sorted(shown), 5)})"

    def as_text(self, known: Mask) -> Any:
        """One string per row, missing where the value is not among the `known`."""
        rows = pa.array(self.codes, mask=~known[self.codes])
        return pd.array(self.texts.take(rows), dtype="str")
