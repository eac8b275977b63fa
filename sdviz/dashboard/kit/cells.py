"""Showing a table's own cells."""

from collections.abc import Sequence
from typing import Any

from dash.development.base_component import Component

from sdviz.dashboard.kit.widgets import grid


def cell_columns(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> list[dict[str, Any]]:
    """Fields are numbered, since AG Grid would read a dot in a column's name as a path."""
    columns = []
    for place, title in enumerate(titles):
        longest = max((len(row[place]) for row in rows if place < len(row)), default=0)
        longest_word = max(map(len, title.split()), default=0)  # a header wraps
        width = 20 + 7.3 * min(30, max(longest, longest_word, len(title) / 2))
        columns.append(
            {"field": f"c{place}", "headerName": title, "width": width, "resizable": True}
        )
    return columns


def cell_rows(rows: Sequence[Sequence[str]]) -> list[dict[str, Any]]:
    return [{f"c{place}": text for place, text in enumerate(row)} for row in rows]


def cell_grid(name: str, titles: Sequence[str], rows: Sequence[Sequence[str]]) -> Component:
    return grid(name, cell_columns(titles, rows), cell_rows(rows))
