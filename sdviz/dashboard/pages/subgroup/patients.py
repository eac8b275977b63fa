"""Rows of patients in a grid, from which one can be excluded from the score's cases."""

from collections.abc import Sequence
from dataclasses import replace

from dash import Dash, Input, Output, ctx, dcc, html
from dash.development.base_component import Component

from sdviz.dashboard.kit.cells import cell_columns, cell_rows
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import grid
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.tables.shown import shown_cells

_MOST_COLUMNS = 60


def patient_grid(name: str) -> list[Component]:
    exclude = html.Button(id="exclude-case", className="button", hidden=True)
    cells = grid(name, [], [], "clicked-case", dashGridOptions={"headerHeight": 26})
    return [cells, html.Div(exclude, className="under"), dcc.Store(id="clicked-case")]


def patient_cells(
    view: View, rows: Sequence[int], first: Sequence[str]
) -> tuple[list[Json], list[Json]]:
    """Columns and rows for the grid. Fields c0, c1, ... start with the columns named `first`."""
    frame = view.opened.table.frame
    names = dict.fromkeys([*first, *view.cohort.outcome_columns, *view.schema.by_name])
    columns = [view.schema.column(name) for name in names][: max(_MOST_COLUMNS, len(first))]
    cells = shown_cells(view.opened.table, rows, columns)
    defined = cell_columns([column.title for column in columns], cells)
    identifiers = [
        shown | {"pinned": "left"}
        for shown, c in zip(defined, columns, strict=True)
        if c.kind == "identifier"
    ][:1]
    case = {
        "field": "case",
        "headerName": "Case",
        "width": 22 + 7.5 * max(4, len(str(frame.index[-1]))),
        "pinned": "left",
    }
    case["headerTooltip"] = "Its place among the table's rows, counting from 1"
    others = [shown for shown in defined if all(shown["field"] != i["field"] for i in identifiers)]
    data = [
        row | {"id": str(at), "case": str(at + 1)}
        for row, at in zip(cell_rows(cells), frame.index[list(rows)], strict=True)
    ]
    return [case, *identifiers, *others], data


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[Output("exclude-case", "children"), Output("exclude-case", "hidden")],
        inputs={
            "held": the_study("question", "picks"),
            "row": Input("clicked-case", "data"),
            "_": Input("exclude-case", "n_clicks"),
        },
        prevent_initial_call=True,
    )
    def exclude(held: Json, row: Json | None, _: object) -> tuple[str, bool]:
        view = workspace.view(study_from(held))
        if (
            not row
            or not view.study.exploring
            or ctx.triggered_id not in ("clicked-case", "exclude-case")
        ):
            return "", True
        study, position, refinement = view.study, int(row["id"]), view.study.refinement
        if ctx.triggered_id == "clicked-case":
            whole = "" if view.cohort.bags is None else "the bag of "
            return f"Exclude {whole}case {position + 1} from the score's cases", False
        save(
            study,
            replace(
                study, refinement=refinement.with_score(refinement.score.without_case(position))
            ),
        )
        return "", True
