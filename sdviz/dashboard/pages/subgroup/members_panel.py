"""Browsing and downloading a group's members, the wrongly included and the missed."""

from dash import Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component

from sdviz.analysis.members import members
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import card, options, segments
from sdviz.dashboard.pages.subgroup.patients import patient_cells, patient_grid
from sdviz.dashboard.service.workspace import Workspace
from sdviz.dashboard.web.downloads import download
from sdviz.tables.export import csv_bytes

_PAGE = 100
_SETS = {
    "members": "Members",
    "true_positives": "Found",
    "wrongly_included": "Wrongly included",
    "missed": "Missed",
}


def layout() -> Component:
    tools = [
        segments("who", _SETS, "members"),
        html.Span(className="grow"),
        dcc.Store(id="members-start", data=0),
        html.Span(id="members-shown", className="help"),
        html.Button("Previous", id="members-back", className="button"),
        html.Button("Next", id="members-on", className="button"),
        html.Button("Download CSV", id="members-download", className="button"),
    ]
    return card("Patients", *patient_grid("members"), tools=tools, id="members-card")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("members", "columnDefs"),
            Output("members", "rowData"),
            Output("who", "options"),
            Output("members-start", "data"),
            Output("members-shown", "children"),
            Output("members-back", "disabled"),
            Output("members-on", "disabled"),
        ],
        inputs={
            "held": the_study("question", "picks"),
            "who": Input("who", "value"),
            "_": [Input("members-back", "n_clicks"), Input("members-on", "n_clicks")],
            "start": State("members-start", "data"),
        },
    )
    def browse(held: Json, who: str, _: object, start: int) -> tuple[object, ...]:
        view = workspace.view(study_from(held))
        if view.focused is None:
            return [], [], options(_SETS), 0, "", True, True
        rule = view.focused.subgroup.rule
        found = members(view.cohort, rule)
        everyone = getattr(found, who)
        turns = {"members-back": start - _PAGE, "members-on": start + _PAGE}
        start = max(0, min(turns.get(ctx.triggered_id, 0), (len(everyone) - 1) // _PAGE * _PAGE))
        page = everyone[start : start + _PAGE].tolist()
        group = view.focused.subgroup
        sizes = dict(
            zip(
                _SETS,
                (group.size, group.tp, group.fp, view.census.positives - group.tp),
                strict=True,
            )
        )
        counted = {name: f"{title} {sizes[name]:,}" for name, title in _SETS.items()}
        shown = (
            f"Rows {start + 1:,} to {start + len(page):,} of {len(everyone):,}"
            if page
            else "Nobody"
        )
        last = start + _PAGE >= len(everyone)
        return (
            *patient_cells(view, page, rule.columns),
            options(counted),
            start,
            shown,
            not start,
            last,
        )

    @app.callback(
        inputs={
            "held": the_study(),
            "clicks": Input("members-download", "n_clicks"),
            "who": State("who", "value"),
        }
    )
    def save_file(held: Json, clicks: int | None, who: str) -> None:
        view = workspace.view(study_from(held))
        if clicks and view.focused:
            rows = getattr(members(view.cohort, view.focused.subgroup.rule), who)
            content = csv_bytes(view.opened.table.frame.iloc[rows], view.schema)
            download(f"{view.focused.pick.name} {_SETS[who].lower()}.csv", content)
