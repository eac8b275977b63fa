"""Subgroup discovery: short rules for the groups in which an outcome is most common."""

import ast
from importlib import import_module
from pathlib import Path

# The public names are listed once, in the stub that editors and type checkers read. Each is loaded
# on first use, so that `sdviz --help` does not wait for pandas and numba.
_HOMES = {
    alias.name: str(line.module)
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for alias in line.names
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sdviz' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
