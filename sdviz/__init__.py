"""Subgroup discovery: short rules for the groups in which an outcome is most common."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sdviz.analysis.scoring.files import example_score, parse_score, score_csv
    from sdviz.analysis.scoring.mistakes import ScoreErrors
    from sdviz.analysis.scoring.score import Score
    from sdviz.api import (
        cases,
        check,
        contributions,
        coverage,
        crossval,
        cut_off_curve,
        estimates,
        factors,
        firings,
        hull,
        members,
        mine,
        read_score,
        run_score,
        weighted_covering,
    )
    from sdviz.core.bags import MixedBag
    from sdviz.errors import SdvizError
    from sdviz.report.writing import write_report
    from sdviz.tables.examples import example
    from sdviz.tables.export import csv_bytes
    from sdviz.tables.reading import read_table
    from sdviz.tables.workbook_export import xlsx_bytes

__all__ = [
    "MixedBag",
    "Score",
    "ScoreErrors",
    "SdvizError",
    "cases",
    "check",
    "contributions",
    "coverage",
    "crossval",
    "csv_bytes",
    "cut_off_curve",
    "estimates",
    "example",
    "example_score",
    "factors",
    "firings",
    "hull",
    "members",
    "mine",
    "parse_score",
    "read_score",
    "read_table",
    "run_score",
    "score_csv",
    "weighted_covering",
    "write_report",
    "xlsx_bytes",
]

# Loaded on first use, so that `sdviz --help` does not wait for pandas and numba.
_HOMES = {
    "MixedBag": "core.bags",
    "Score": "analysis.scoring.score",
    "ScoreErrors": "analysis.scoring.mistakes",
    "SdvizError": "errors",
    "cases": "api",
    "check": "api",
    "contributions": "api",
    "coverage": "api",
    "crossval": "api",
    "csv_bytes": "tables.export",
    "cut_off_curve": "api",
    "estimates": "api",
    "example": "tables.examples",
    "example_score": "analysis.scoring.files",
    "factors": "api",
    "firings": "api",
    "hull": "api",
    "members": "api",
    "mine": "api",
    "parse_score": "analysis.scoring.files",
    "read_score": "api",
    "read_table": "tables.reading",
    "run_score": "api",
    "score_csv": "analysis.scoring.files",
    "weighted_covering": "api",
    "write_report": "report.writing",
    "xlsx_bytes": "tables.workbook_export",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sdviz' has no attribute '{name}'")
    return getattr(import_module(f"sdviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
