"""Opening the hold-out for the picked groups, and the record of every opening."""

from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from sdviz.applied.evidence import evidence
from sdviz.applied.unsealing import opened_rules, with_opening
from sdviz.dashboard.kit.following import follow, job_inputs, job_outputs, progress_bar
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card
from sdviz.dashboard.service.jobs import Tasks
from sdviz.dashboard.service.store import Reading
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError, listing

_QUESTION = (
    "Open the hold-out for the picked groups? This is recorded, and the report will say if you "
    "change the groups afterwards."
)


def layout() -> Component:
    again: dict[str, Any] = {"data-open": "second"}
    button = html.Button("Open for the picked groups", className="button")
    tools = [
        html.Span(className="grow"),
        progress_bar("second"),
        html.Button("Load the file", id="second-reload", className="button", hidden=True, **again),
        html.Div(
            dcc.ConfirmDialogProvider(button, id="unseal", message=_QUESTION),
            id="unseal-box",
            hidden=True,
        ),
    ]
    return card("Hold-out", html.Div(id="hold-out-text", className="body"), tools=tools)


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=job_outputs("second"),
        inputs=job_inputs("second", "evidence") | {"_": Input("chosen-second", "data")},
    )
    def follow_reading(held: Json, watch: Json, _: object) -> list[object]:
        def tasks() -> Tasks[Reading]:
            second = workspace.second(study_from(held))
            return workspace.reading_tasks(second) if second else {}

        return follow(workspace.readings, watch | {"tab": f"{watch['tab']} second"}, tasks)

    @app.callback(
        output=[
            Output("hold-out-text", "children"),
            [Output("unseal-box", "hidden"), Output("second-reload", "hidden")],
        ],
        inputs={"held": the_study("picks", "evidence"), "status": Input("second-status", "data")},
    )
    def describe(held: Json, status: Json | None) -> tuple[list[Component], list[bool]]:
        view = workspace.view(study := study_from(held))
        sealed = [g.pick.name for g in view.picked if g.pick.rule not in opened_rules(study)]
        problem = _second_file_problem(workspace, view, status)
        found = evidence(view, workspace.second_table(study))
        standing = problem or _standing(view, sealed, bool(found.held))
        parts: list[Component] = [html.P(standing, role="status")]
        warnings = [*found.warnings, *_unanswerable(view, sealed)]
        parts += [html.P(text, className="warning") for text in warnings]
        if study.openings:
            record = html.Ol([html.Li(str(opening)) for opening in study.openings])
            parts.append(html.Details([html.Summary(f"Openings: {len(study.openings)}"), record]))
        return parts, [bool(problem) or not (study.hold_out and sealed), not problem]

    @app.callback(inputs={"held": the_study(), "clicks": Input("unseal", "submit_n_clicks")})
    def unseal(held: Json, clicks: int | None) -> None:
        if clicks:
            view = workspace.view(study_from(held))
            save(view.study, with_opening(view))


def _standing(view: View, sealed: list[str], counted: bool) -> str:
    held, count = view.study.hold_out, view.opened.held_count
    if held is None:
        return "None is set aside. It is best chosen on the Data page, before exploring."
    what = held.file.name if held.file else f"{count:,} row{'s' * (count != 1)}"
    if len(sealed) == len(view.picked):
        return f"Sealed: {what}. Settle on your groups first, then open it once."
    still = f" It is still sealed for {', '.join(sealed)}." * bool(sealed)
    return f"Opened: {what}.{' The table shows it under each group.' * counted}{still}"


def _unanswerable(view: View, sealed: list[str]) -> list[str]:
    used = set(view.opened.split_columns)
    names = [
        group.pick.name
        for group in view.picked
        if group.pick.name in sealed and used & set(group.subgroup.rule.columns)
    ]
    return [
        f"{', '.join(names)}: the rule uses {listing(sorted(used))}, by which the hold-out was "
        "chosen, so it may mean nothing there. Untick it before you open."
    ] * bool(names)


def _second_file_problem(workspace: Workspace, view: View, status: Json | None) -> str:
    """What can be told without looking at a value."""
    try:
        second = workspace.second(view.study)
    except SdvizError as error:
        return str(error)
    if second is None:
        return ""
    if (reading := workspace.readings.result(workspace.reading_key(second))) is None:
        return (status and status["problem"]) or f"{second.file.name} has not been read yet."
    if reading.opened is None:
        return f"{reading.attempt.problem} Correct the file, and load it again."
    used = [name for group in view.picked for name in group.subgroup.rule.columns]
    needed = dict.fromkeys([*view.cohort.outcome_columns, *used])
    present = {name.casefold() for name in reading.opened.schema.by_name}
    absent = [name for name in needed if name.casefold() not in present]
    return f"{second.file.name} has no column {listing(absent)}." if absent else ""
