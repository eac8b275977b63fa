"""Typical and extreme cases for the query that the kept factors make."""

from dash import Dash, Input, Output, ctx, html, no_update
from dash.development.base_component import Component

from sdviz.analysis.cases import RETRIEVALS, cases
from sdviz.core import formats
from sdviz.core.parsing import parse_rule
from sdviz.core.rule import Rule
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, choice, mistake, text_box
from sdviz.dashboard.pages.subgroup.patients import patient_cells, patient_grid
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError

_POOLS = {"group": "in the group", "all": "in or out of it"}


def layout() -> Component:
    tools = [
        html.Div(
            choice("case-count", {n: str(n) for n in (3, 5, 10, 20)}, 5),
            title="How many",
            className="tiny",
        ),
        html.Div(choice("retrieval", RETRIEVALS, "typical"), title="Which cases", className="grow"),
        html.Div(
            choice("case-pool", _POOLS, "group"), title="Among which positives", className="small"
        ),
    ]
    query = [
        html.Div(
            [html.Label("Query", htmlFor="query"), text_box("query", "")], className="labelled"
        ),
        html.P(id="query-problem", className="mistake", role="alert"),
    ]
    summary = html.P(id="cases-summary", className="caption short")
    return card(
        "Cases",
        html.Div(query, className="body fitted"),
        *patient_grid("cases"),
        summary,
        tools=tools,
        id="cases-card",
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("cases", "columnDefs"),
            Output("cases", "rowData"),
            Output("cases-summary", "children"),
            Output("query", "value"),
            Output("query-problem", "children"),
        ],
        inputs={
            "held": the_study("question", "picks"),
            "typed": Input("query", "value"),
            "count": Input("case-count", "value"),
            "retrieval": Input("retrieval", "value"),
            "pool": Input("case-pool", "value"),
        },
    )
    def retrieve(
        held: Json, typed: str | None, count: int, retrieval: str, pool: str
    ) -> tuple[object, ...]:
        """A typed query stands until it is cleared, or a factor is kept or dropped."""
        view = workspace.view(study_from(held))
        if (group := view.focused) is None:
            return [], [], "", "", ""
        by_hand = ctx.triggered_id == "query"
        text = (typed or "").strip() if by_hand else group.pick.query
        try:
            query = parse_rule(text, view.schema).conditions if text else view.kept_factors(group)
            found = cases(view.cohort, group.subgroup.rule, query, count, retrieval, pool == "all")
        except SdvizError as error:
            return [], [], "", no_update if by_hand else text, mistake(error, text)
        if by_hand:
            save(view.study, view.revising(query=text))
        columns, rows = patient_cells(view, found.rows, found.attributes)
        for row, matches, similarity in zip(rows, found.matches, found.similarities, strict=True):
            row |= {
                "similar": formats.percent(similarity),
                "matches": [f"c{i}" for i, m in enumerate(matches) if m],
            }
        marked = {
            "cellClassRules": {"matching": "params.data.matches.includes(params.colDef.field)"}
        }
        similar = {"field": "similar", "headerName": "Similar", "width": 58, "pinned": "left"}
        summary = (
            "Textbook cases, not average ones: shaded cells match the query. "
            f"These {len(rows)} out of {found.pool_size:,} cases have mean similarity "
            f"{formats.percent(found.mean_similarity)}, diversity "
            f"{formats.percent(found.diversity)}. {found.notice}"
        )
        columns = [columns[0], similar, *(column | marked for column in columns[1:])]
        return columns, rows, summary if rows else found.notice, text or str(Rule(query)), ""
