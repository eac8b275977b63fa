"""Searching for richer groups within this one."""

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from sdviz.analysis.refinements import refinements
from sdviz.dashboard.kit.following import follow, job_inputs, job_outputs, progress_bar
from sdviz.dashboard.kit.group_rows import group_columns, group_row
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, grid
from sdviz.dashboard.service.view import within_settings
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.search.description import describe
from sdviz.study.picks import toggled

_GUIDE = "Up to two more conditions, best first by the binomial test. Tick a group to keep it."


def layout() -> Component:
    tools = [
        html.Span(_GUIDE, className="help"),
        html.Span(id="within-problem", className="mistake"),
        progress_bar("within"),
    ]
    listing = grid("within", [], [], "clicked-within")
    notice = html.Div(id="within-notice", className="notice", role="status")
    return card("Within this group", notice, listing, dcc.Store(id="clicked-within"), tools=tools)


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(output=job_outputs("within"), inputs=job_inputs("within", "question", "picks"))
    def follow_search(held: Json, watch: Json) -> list[object]:
        return follow(workspace.work.searches, watch, workspace.view(study_from(held)).within_tasks)

    @app.callback(
        output=[
            Output("within", "columnDefs"),
            Output("within", "rowData"),
            Output("within-notice", "children"),
        ],
        inputs={"held": the_study("picks", "verdicts"), "status": Input("within-status", "data")},
    )
    def list_groups(held: Json, status: Json | None) -> tuple[list[Json], list[Json], str]:
        view = workspace.view(study_from(held))
        tasks = view.within_tasks()
        findings = workspace.work.searches.first(tasks)
        picks = {group.pick.rule: group for group in view.groups}
        rows = []
        if view.focused and findings:
            start, depth = view.focused.subgroup.rule, view.study.settings.depth
            known = start.phrases(view.schema)
            for rank, found in enumerate(refinements(view.cohort, start, findings, depth), 1):
                # Counted again as picks are, so that a group shows one adjusted p everywhere.
                rule = str(found.rule)
                row = group_row(view.subgroup(rule), rank, picks.get(rule), view.schema)
                added = [phrase for phrase in row["words"] if phrase not in known]
                row["described"] = {"phrases": [view.focused.pick.name, *added], "label": ""}
                rows.append(row | {"adds": "Yes" if found.adds else "No"})
        nothing = "No condition can be added to this rule." * (findings is not None and not rows)
        adds = {"field": "adds", "headerName": "Each addition confirmed?", "width": 112}
        columns = [*group_columns(view), adds]
        return columns, rows, (status and status["problem"]) or nothing

    @app.callback(
        output=Output("within-problem", "children"),
        inputs={"held": the_study(), "row": Input("clicked-within", "data")},
        prevent_initial_call=True,
    )
    def keep(held: Json, row: Json) -> str:
        view = workspace.view(study_from(held))
        if view.focused is None:
            return ""
        origin = describe(view.cohort, within_settings(view.focused.pick.rule), exact=False)
        try:
            picks = toggled(view.study.picks, row["id"], view.letter(row["id"]), origin)
        except SdvizError as error:
            return str(error)
        save(view.study, view.study.with_picks(picks))
        return ""
