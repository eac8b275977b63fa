"""The ranked list of groups."""

from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from sdviz.core import formats
from sdviz.core.cohort import Census
from sdviz.core.subgroup import CONFIRMED, Subgroup
from sdviz.dashboard.explore.sliders import dragged, handles
from sdviz.dashboard.following import look_again, progress_bar
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.dashboard.state import Json, study_from, the_study
from sdviz.dashboard.widgets import card, grid
from sdviz.errors import listing
from sdviz.figures.theme import Picked
from sdviz.result import Result, ranked
from sdviz.search.settings import Settings
from sdviz.tables.schema import Schema


def layout() -> Component:
    tools = [
        html.Span(id="list-summary", className="help"),
        html.Span(id="pick-problem", role="alert"),
        progress_bar("search"),
    ]
    offers = [
        html.Button("Use these settings", id="use-smaller", className="link"),
        html.Button("Search anyway", id="force", className="link"),
    ]
    notice = [html.Span(id="list-notice"), html.Span(offers, id="offers", hidden=True)]
    return card(
        "Subgroups",
        html.Div(notice, className="notice", role="status"),
        grid("groups", [], [], "clicked-row", rowClassRules={"kept": "!params.data.rank"}),
        dcc.Store(id="clicked-row"),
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
        inputs={"held": the_study("question"), "status": Input("search-status", "data")},
    )
    def name_columns(held: Json, status: Json | None) -> tuple[list[Json], bool, bool]:
        smaller = status and status["smaller"]
        return _columns(workspace.view(study_from(held)).census), smaller is None, not smaller

    @app.callback(
        output=[
            Output("groups", "rowData"),
            Output("list-summary", "children"),
            Output("list-notice", "children"),
            Output("g-readout", "children"),
            Output("c-readout", "children"),
        ],
        inputs={
            "held": the_study("question", "settings", "picks"),
            "at": handles(),
            "status": Input("search-status", "data"),
        },
    )
    def list_groups(held: Json, at: Json, status: Json | None) -> tuple[object, ...]:
        view = workspace.view(study_from(held))
        findings, settings = view.findings(), dragged(view.study.settings, view.census, at)
        if findings is None and status and status["state"] == "done":
            look_again("search")
        result = ranked(findings, settings) if findings else Result((), view.census, None)
        rows = _rows(result, view.picked, view.schema)
        return (
            rows,
            _summary(result, settings, len(rows) > len(result)),
            " ".join([status["problem"] if status else "", *_warnings(view, result)]).strip(),
            f"g = {formats.number(settings.g_for(view.census))}",
            f"c = {formats.number(settings.c)}",
        )


def _warnings(view: View, result: Result) -> list[str]:
    warnings = list(result.notices)
    used = {name for group in result for name in group.rule.columns}
    if leaks := [
        leak.column for leak in view.opened.leaks(view.study.question) if leak.column in used
    ]:
        titles = listing(view.schema.column(name).title for name in leaks)
        warnings.append(f"{titles} may give the outcome away: see the Data page.")
    if unseen := [p.name for p in view.study.picks if all(p != g.pick for g in view.picked)]:
        warnings.append(f"Hidden while their columns are changed: {', '.join(unseen)}.")
    return warnings


def _summary(result: Result, settings: Settings, any_kept: bool) -> str:
    if not result.subgroups:
        return ""
    search = "every rule was tried" if result.exact else "not every rule was tried"
    length = f"up to {settings.depth} conditions" if settings.depth > 1 else "1 condition"
    hint = "Shaded picks are not in this ranking." if any_kept else "Tick groups to compare them."
    return f"Best first, with {length}; {search}. {hint}"


def _rows(result: Result, picked: list[Picked], schema: Schema) -> list[Json]:
    """Picks that the ranking has dropped come first, so that they stay in sight."""
    ranks = {str(group.rule): (rank, group) for rank, group in enumerate(result, 1)}
    picks = {group.pick.rule: group for group in picked}
    kept = [_row(p.subgroup, None, p, schema) for rule, p in picks.items() if rule not in ranks]
    return kept + [
        _row(group, rank, picks.get(rule), schema) for rule, (rank, group) in ranks.items()
    ]


def _row(group: Subgroup, rank: int | None, picked: Picked | None, schema: Schema) -> Json:
    census = group.census
    base = census.positives / (census.positives + census.negatives)
    counts = f"{group.tp:,} {census.positive_name} and {group.fp:,} {census.negative_name}."
    if group.unassessed:
        counts += f" {group.unassessed:,} more could not be assessed, for lack of a value."
    # A cell is redrawn only when its own value changes, so each value holds all that it draws.
    return {
        "id": str(group.rule),
        "pick": {"name": picked.pick.name, "colour": picked.colour} if picked else None,
        "rank": rank,
        "words": group.rule.phrases(schema),
        "size": f"{group.size:,}",
        "share": {"text": formats.percent(group.share), "value": group.share or 0, "base": base},
        "finds": formats.percent(group.sensitivity),
        "includes": formats.percent(group.false_alarm_rate),
        "verdict": group.verdict.partition(":")[0],
        "p": formats.p_value(group.log_p_adjusted),
        "counts": counts,
        "reason": group.verdict,
    }


def _columns(census: Census) -> list[Json]:
    positive, negative = census.positive_name, census.negative_name
    base = formats.percent(census.positives / (census.positives + census.negatives))

    def column(field: str, name: str, width: int, tip: str, **more: Any) -> Json:
        return {"field": field, "headerName": name, "width": width, "headerTooltip": tip, **more}

    number = {"type": "rightAligned", "tooltipField": "counts"}
    return [
        column("pick", "Pick", 60, "Click a row, or press Space on it", cellRenderer="Pick"),
        column(
            "rank", "#", 30, "Rank. A pick without one is not in the list now", type="rightAligned"
        ),
        column("words", "Subgroup", 0, "Patients who meet every condition", flex=1, minWidth=220)
        | {"wrapText": True, "autoHeight": True, "cellRenderer": "Words", "cellClass": "words"},
        column("size", "Patients", 68, "How many are in the group", **number),
        column(
            "share",
            f"% with {positive} in this table",
            106,
            f"The tick marks the whole table, {base}. This is a risk only if the table is a cohort",
            cellRenderer="Share",
            tooltipField="counts",
        ),
        column("finds", f"Finds % of {positive}", 68, "Sensitivity: TP ÷ all positives", **number),
        column(
            "includes", f"Wrongly includes % of {negative}", 110, "FP ÷ all negatives", **number
        ),
        column(
            "verdict",
            "Verdict",
            146,
            "Unlikely to be chance if the adjusted p is below 0.05",
            tooltipField="reason",
            cellClassRules={"unconfirmed": f"params.value !== {CONFIRMED!r}"},
        ),
        column(
            "p",
            "Adj. p",
            60,
            "The p-value, adjusted for every rule that could be tried",
            type="rightAligned",
        ),
    ]
