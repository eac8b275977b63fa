"""The principal and supporting factors, which the expert keeps or drops."""

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from sdviz.analysis.factors import Factor
from sdviz.core import formats
from sdviz.core.rule import Rule
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, grid
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.figures.theme import POPULATION_LINE, Picked

_MOST_LISTED = 200


def layout() -> Component:
    columns: list[Json] = [
        {"field": "pick", "headerName": "Keep", "width": 46, "cellRenderer": "Pick"},
        {"field": "factor", "headerName": "Factor", "flex": 1, "cellRenderer": "Factor"}
        | {"wrapText": True, "autoHeight": True, "cellClass": "words"},
        {
            "field": "pair",
            "headerName": "Have it",
            "width": 100,
            "cellRenderer": "Pair",
            "tooltipField": "counts",
        },
        {"field": "phi", "headerName": "Effect φ", "width": 62, "type": "rightAligned"},
        {"field": "p", "headerName": "p", "width": 62, "type": "rightAligned"},
    ]
    warning = html.Span("Exploratory: these p-values are not adjusted.", className="help")
    return card(
        "Factors",
        grid(
            "factors",
            columns,
            [],
            "clicked-factor",
            dashGridOptions={"rowHeight": 32, "headerHeight": 26},
        ),
        html.P(id="factors-key", className="caption short"),
        dcc.Store(id="clicked-factor"),
        tools=[warning],
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[Output("factors", "rowData"), Output("factors-key", "children")],
        inputs={"held": the_study("question", "picks"), "_": Input("factors", "id")},
    )
    def list_factors(held: Json, _: object) -> tuple[list[Json], str]:
        view = workspace.view(study_from(held))
        if (group := view.focused) is None:
            return [], ""
        found, census = view.factors(group), view.census
        rows = [_row(view, group, factor, "principal") for factor in found.principal]
        rows += [_row(view, group, f, "supporting") for f in found.supporting[:_MOST_LISTED]]
        key = (
            f"Upper bar: the group's {group.subgroup.tp:,} {census.positive_name}. Lower bar: all "
            f"{census.negatives:,} {census.negative_name}. Only known values are counted."
        )
        return rows, key + " No supporting factor was found." * (not found.supporting)

    @app.callback(inputs={"held": the_study(), "row": Input("clicked-factor", "data")})
    def keep_or_drop(held: Json, row: Json | None) -> None:
        view = workspace.view(study_from(held))
        if row and view.focused:
            dropped = set(view.focused.pick.dropped) ^ {row["id"]}
            save(view.study, view.revising(dropped=tuple(sorted(dropped)), query=""))


def _row(view: View, group: Picked, factor: Factor, kind: str) -> Json:
    alone = Rule((factor.condition,))
    shares = (factor.positive_share, group.colour), (factor.negative_share, POPULATION_LINE)
    kept = str(alone) not in group.pick.dropped
    return {
        "id": str(alone),
        "pick": {"colour": group.colour} if kept else None,
        "words": alone.phrases(view.schema),
        "factor": {"text": alone.in_words(view.schema), "kind": kind},
        "pair": [{"value": s or 0, "text": formats.percent(s), "colour": c} for s, c in shares],
        "phi": f"{factor.phi:.2f}",
        "p": formats.p_value(factor.log_p),
        "counts": f"{factor.positives:,} of {factor.known_positives:,}, against "
        f"{factor.negatives:,} of {factor.known_negatives:,}",
    }
