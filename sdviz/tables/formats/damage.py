"""Reword the failures of the format libraries."""

from collections.abc import Iterator
from contextlib import contextmanager

from sdviz.errors import SdvizError


@contextmanager
def unreadable_as(kind: str) -> Iterator[None]:
    """On a damaged file the libraries raise all manner of types, so every one is caught."""
    try:
        yield
    except (SdvizError, MemoryError):
        raise
    except Exception as error:
        raise SdvizError(
            f"It cannot be read as {kind} ({str(error).strip()[:200]}). Correct it, remove any "
            "password, or export it as CSV."
        ) from error
