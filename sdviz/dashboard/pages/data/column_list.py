"""Every column with its kind, its spread, its gaps and what was changed in reading it."""

from dash import Dash, Input, Output, ctx, html, no_update
from dash.development.base_component import Component

from sdviz.analysis.profile import Profile
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import card, grid
from sdviz.dashboard.pages.data.column_editor import chosen_column
from sdviz.dashboard.service.workspace import Workspace
from sdviz.tables.options import for_the_page
from sdviz.tables.schema import Column

_WRAPPED = {"wrapText": True, "autoHeight": True, "cellClass": "words"}


def layout() -> Component:
    columns: list[Json] = [
        {"field": "name", "headerName": "Column", "flex": 5, **_WRAPPED},
        {"field": "kind", "headerName": "Kind", "width": 86, **_WRAPPED},
        {"field": "bars", "headerName": "Spread", "width": 92, "cellRenderer": "Bars"},
        {"field": "values", "headerName": "Values", "flex": 6, "tooltipField": "values"},
        {"field": "missing", "headerName": "Missing", "width": 72, "type": "rightAligned"},
        {"field": "changes", "headerName": "Changes made in reading", "flex": 7, **_WRAPPED},
    ]
    marks = {"chosen": "params.data.chosen", "unused": "params.data.unused"}
    listing = grid("column-list", columns, [], "chosen-column", rowClassRules=marks)
    return card("Columns", listing, tools=[html.Span("Click one to change it.", className="help")])


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[Output("column-list", "rowData"), Output("column-list", "scrollTo")],
        inputs={
            "held": the_study("question"),
            "row": Input("chosen-column", "data"),
            "_": Input("column-list", "id"),
        },
    )
    def list_columns(held: Json, row: Json | None, _: object) -> tuple[list[Json], object]:
        study = study_from(held)
        opened = workspace.opened(study)
        chosen = chosen_column(opened, row)
        rows = [
            _row(column, opened.profiles[column.name], column.name in study.question.ignore)
            | {"chosen": column.name == chosen.name}
            for column in opened.schema.columns
        ]
        # The page is drawn afresh after each change, and should stay at the changed column.
        place = {"rowIndex": opened.file_schema.columns.index(chosen), "rowPosition": "middle"}
        return rows, no_update if ctx.triggered_id == "chosen-column" else place


def _row(column: Column, profile: Profile, left_out: bool) -> Json:
    kind = "ordered" if column.ordered else column.kind
    return {
        "id": column.name,
        "name": column.name if column.title == column.name else f"{column.title} ({column.name})",
        "kind": f"{kind}, left out" if left_out else kind,
        "bars": profile.bars,
        "values": profile.summary if column.analysable else "not searched",
        "missing": f"{profile.missing:,}",
        "changes": " ".join(map(for_the_page, column.notices)),
        "unused": left_out or not column.analysable,
    }
