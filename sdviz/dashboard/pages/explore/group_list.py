"""The ranked list of groups."""

from dataclasses import replace

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from sdviz.core import formats
from sdviz.dashboard.kit.following import look_again, progress_bar
from sdviz.dashboard.kit.group_rows import group_columns, group_row
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, grid
from sdviz.dashboard.pages.explore import fuzzy_panel, together
from sdviz.dashboard.pages.explore.sliders import HANDLES, dragged
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.evidence.permutation import SHUFFLES
from sdviz.figures.theme import Picked
from sdviz.result import Result, ranked
from sdviz.search.settings import Settings
from sdviz.tables.schema import Schema


def layout() -> Component:
    tools = [
        html.Span(id="list-summary", className="help grow"),
        html.Span(id="pick-problem", role="alert"),
        progress_bar("search"),
        fuzzy_panel.switch(),
        *together.tools(),
    ]
    offers = [
        html.Button("Use these settings", id="use-smaller", className="link"),
        html.Button("Search anyway", id="force", className="link"),
    ]
    test = html.Button("Test against chance", id="offer-test", className="link", hidden=True)
    notice = [html.Span(id="list-notice"), test, html.Span(offers, id="offers", hidden=True)]
    return card(
        "Subgroups",
        html.Div(notice, className="notice", role="status"),
        grid("groups", [], [], "clicked-row", rowClassRules={"kept": "!params.data.rank"}),
        dcc.Store(id="clicked-row"),
        _DRAWING.anchor(),
        tools=tools,
        id="list",
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("groups", "columnDefs"),
            Output("offers", "hidden"),
            Output("use-smaller", "hidden"),
        ],
        inputs={
            "held": the_study("question", "verdicts"),
            "status": Input("search-status", "data"),
        },
    )
    def name_columns(held: Json, status: Json | None) -> tuple[list[Json], bool, bool]:
        smaller = status and status["smaller"]
        view = workspace.view(study_from(held))
        return group_columns(view), smaller is None, not smaller

    @app.callback(inputs={"held": the_study(), "clicks": Input("offer-test", "n_clicks")})
    def start_test(held: Json, clicks: int | None) -> None:
        if clicks:
            save(study := study_from(held), study.planning(shuffles=SHUFFLES))


def _offers_test(view: View, result: Result) -> bool:
    unconfirmed = bool(result) and not any(group.confirmed for group in result)
    return unconfirmed and not view.study.plan.shuffles and view.can_be_shuffled()


def _summary(result: Result, settings: Settings, any_kept: bool) -> str:
    if not result.subgroups:
        return ""
    search = "not every rule was tried"
    if result.exact:
        search = "every rule was tried" + " at the cut-offs offered" * (settings.cuts != "all")
    length = f"up to {settings.depth} conditions" if settings.depth > 1 else "1 condition"
    hint = "Shaded picks are not in this ranking." if any_kept else "Tick to compare."
    order = "Best first, without padding or overlap" if settings.lists_distinct else "Best first"
    return f"{order}. With {length}, {search}. {hint}"


def _rows(result: Result, picked: list[Picked], schema: Schema) -> list[Json]:
    """Picks that the ranking has dropped come first, so that they stay in sight."""
    ranks = {str(group.rule): (rank, group) for rank, group in enumerate(result, 1)}
    picks = {group.pick.rule: group for group in picked}
    kept = [
        group_row(p.subgroup, None, p, schema) for rule, p in picks.items() if rule not in ranks
    ]
    # A pick from a deeper search keeps the p that allows for it.
    for rule in picks.keys() & ranks.keys():
        rank, listed = ranks[rule]
        ranks[rule] = rank, replace(picks[rule].subgroup, label=listed.label)
    return kept + [
        group_row(group, rank, picks.get(rule), schema) for rule, (rank, group) in ranks.items()
    ]


def _list_groups(
    view: View, g: int | None, c: int | None, status: Json | None
) -> tuple[object, ...]:
    findings, settings = (
        view.findings(),
        dragged(view.study.settings, view.census, {"g": g, "c": c}),
    )
    if findings is None and status and status["state"] == "done":
        look_again("search")
    result = (
        ranked(findings, settings, view.chance, view.cohort)
        if findings
        else Result((), view.census, None)
    )
    rows = _rows(result, view.groups, view.schema)
    return (
        rows,
        _summary(result, settings, len(rows) > len(result)),
        " ".join([status["problem"] if status else "", *result.notices, *view.warnings()]).strip(),
        not _offers_test(view, result),
        f"g = {formats.number(settings.g_for(view.census))}",
        f"c = {formats.number(settings.c)}",
    )


_DRAWING = Drawing(
    "list",
    _list_groups,
    [
        "groups.rowData",
        "list-summary.children",
        "list-notice.children",
        "offer-test.hidden",
        "g-readout.children",
        "c-readout.children",
    ],
    ["question", "settings", "picks", "evidence", "verdicts"],
    [*HANDLES, "search-status.data"],
)
