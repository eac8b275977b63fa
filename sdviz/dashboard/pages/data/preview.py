"""The first rows: as they were typed, or as the file has them when it could not be read."""

from dash import html
from dash.development.base_component import Component

from sdviz.dashboard.kit.cells import cell_grid
from sdviz.dashboard.kit.widgets import card
from sdviz.tables.reading import Glimpse
from sdviz.tables.schema import Table
from sdviz.tables.shown import shown_cells

_ROWS, _COLUMNS = 30, 300


def as_read(table: Table) -> Component:
    columns = table.schema.columns[:_COLUMNS]
    shown = f"The first {min(_ROWS, len(table.frame))} rows"
    shown += f" and {_COLUMNS} columns" * (len(table.schema.columns) > _COLUMNS)
    rows = shown_cells(table, range(min(_ROWS, len(table.frame))), columns)
    cells = cell_grid("preview", [column.title for column in columns], rows)
    return card("Preview", cells, tools=[html.Span(f"{shown}, as read.", className="help")])


def as_written(glimpse: Glimpse) -> Component:
    if not glimpse.rows:
        return html.Div()
    width = min(_COLUMNS, max(map(len, glimpse.rows.values())))
    rows = [[str(number), *cells[:width]] for number, cells in glimpse.rows.items()]
    cells = cell_grid("preview", ["Row", *(f"Column {n + 1}" for n in range(width))], rows)
    return card("Preview", cells, tools=[html.Span("The file's first rows.", className="help")])
