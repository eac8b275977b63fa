"""Subgroup discovery: short rules for the groups in which an outcome is most common."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sdviz.api import check, hull, mine
    from sdviz.errors import SdvizError
    from sdviz.tables.examples import example
    from sdviz.tables.reading import read_table

__all__ = ["SdvizError", "check", "example", "hull", "mine", "read_table"]

# Loaded on first use, so that `sdviz --help` does not wait for pandas and numba.
_HOMES = {
    "SdvizError": "errors",
    "check": "api",
    "example": "tables.examples",
    "hull": "api",
    "mine": "api",
    "read_table": "tables.reading",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sdviz' has no attribute '{name}'")
    return getattr(import_module(f"sdviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
