"""What each condition adds to the rest of the rule."""

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from sdviz.analysis.contributions import contributions
from sdviz.core import formats
from sdviz.core.rule import Rule
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import grid
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace


def layout() -> Component:
    sized = {"domLayout": "autoHeight", "headerHeight": 26}
    return html.Div(
        [
            grid("contributions", [], [], getRowId="params.data.id", dashGridOptions=sized),
            _DRAWING.anchor(),
        ],
        className="fitted",
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=Output("contributions", "columnDefs"),
        inputs={"held": the_study("question"), "_": Input("contributions", "id")},
    )
    def name_columns(held: Json, _: object) -> list[Json]:
        census = workspace.view(study_from(held)).census
        right = {"type": "rightAligned", "flex": 3}
        removes = f"Removes {census.positive_name} / {census.negative_name}"
        return [
            {
                "field": "condition",
                "headerName": "Condition",
                "flex": 5,
                "tooltipField": "condition",
            },
            {"field": "size", "headerName": f"If dropped: {census.counted.lower()}", **right},
            {
                "field": "share",
                "headerName": f"If dropped: % with {census.positive_name}",
                **right,
                "flex": 4,
            },
            {"field": "removes", "headerName": removes, **right, "flex": 4},
            {"field": "unassessed", "headerName": "Lack this value", **right},
            {"field": "verdict", "headerName": "Adds to the rest?", "width": 170},
            {"field": "p", "headerName": "Adj. p", "width": 64, "type": "rightAligned"},
        ]


def _rows(view: View) -> list[Json]:
    if view.focused is None:
        return []
    found = contributions(view.cohort, view.focused.subgroup.rule, depth=view.study.settings.depth)
    return [
        {
            "id": str(place),
            "condition": Rule((each.condition,)).in_words(view.schema),
            "size": f"{each.without.size:,}",
            "share": formats.percent(each.without.share),
            "removes": f"{each.removed_positives:,} / {each.removed_negatives:,}",
            "unassessed": f"{each.unassessed:,}",
            "verdict": "Yes, beyond chance" if each.confirmed else "Not confirmed",
            "p": formats.p_value(each.log_p_adjusted),
        }
        for place, each in enumerate(found)
    ]


_DRAWING = Drawing(
    "contributions", lambda view: [_rows(view)], ["contributions.rowData"], ["question", "picks"]
)
