"""Turn bytes into text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import chardet

from sdviz.errors import SdvizError
from sdviz.tables.options import Ambiguous, setting

# With every encoding allowed, small Western files are often taken for something rarer.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp1251"),
    *("cp1253", "cp1254", "cp932", "gb18030", "cp949"),
)
_PLAIN = b"\t\n\r" + bytes(range(32, 127))


@contextmanager
def decoded(data: bytes, encoding: str | None) -> Iterator[tuple[io.TextIOWrapper, list[str]]]:
    """The text as a stream with its line ends intact, and a notice if the encoding is a guess."""
    found = encoding or _detected(data)
    if found is None:
        raise SdvizError(
            "This is not a table in a known format. "
            "Save it as CSV, Excel, SPSS, Stata, ARFF or Parquet."
        )
    remedy = f"name the encoding, as in {setting('encoding', 'cp1250')}."
    sure = encoding or found.lower().startswith(("utf", "ascii")) or data.isascii()
    notices = [] if sure else [f"Read the text as {found}. If accents look wrong, {remedy}"]
    try:
        text = io.TextIOWrapper(io.BytesIO(data), found, newline="")
    except LookupError:
        raise SdvizError(f"There is no encoding '{found}'. Leave it out, or {remedy}") from None
    try:
        yield text, notices
    except UnicodeError:
        raise Ambiguous(
            f"The text is not valid {found}.",
            f"Save the file as UTF-8, or {remedy}",
            "encoding",
            choices=ENCODINGS,
        ) from None


def _detected(data: bytes) -> str | None:
    # chardet would try every encoding on the whole file, though all read plain ASCII alike.
    if data.isascii() and not data.translate(None, _PLAIN):
        return "utf-8"
    return chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
