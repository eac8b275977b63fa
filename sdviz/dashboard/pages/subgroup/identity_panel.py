"""Which group is being edited: its name, its note and its figures."""

import math
from dataclasses import replace

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.core import formats
from sdviz.core.subgroup import Subgroup
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import choice, field, options, text_box
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.study.picks import toggled

_LONGEST_NAME = 30


def layout() -> list[Component]:
    note = dcc.Textarea(id="group-note", spellCheck=False, rows=3)
    question = "Delete this group, with its name, its note and its history?"
    delete = html.Button("Delete this group", className="link")
    about = [
        field("Name", text_box("group-name", ""), "Shown in every view."),
        html.P(id="name-problem", className="mistake", role="alert"),
        html.Table(html.Tbody(id="group-figures"), className="steps"),
        field("Note", note, "Kept with the group."),
        dcc.ConfirmDialogProvider(delete, id="group-delete", message=question),
    ]
    return [
        field("Group", choice("focus", {}), "Picked on Explore, or your own."),
        html.Div(about, id="about-group", className="fields"),
        _DRAWING.anchor(),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("focus", "options"),
            Output("focus", "value"),
            Output("group-name", "value"),
            Output("group-note", "value"),
            Output("name-problem", "children"),
            Output("about-group", "hidden"),
        ],
        inputs={
            "held": the_study("question", "focus"),
            "focus": Input("focus", "value"),
            "name": Input("group-name", "value"),
            "note": Input("group-note", "value"),
            "_": Input("group-delete", "submit_n_clicks"),
            "listed": State("focus", "options"),
        },
    )
    def identify(
        held: Json,
        focus: str | None,
        name: str | None,
        note: str | None,
        _: object,
        listed: list[Json],
    ) -> tuple[object, ...]:
        view = workspace.view(study_from(held))
        study, group, cause = view.study, view.focused, ctx.triggered_id if listed else None
        try:
            if cause == "focus":
                study = replace(study, focus=focus)
                hidden = [pick for pick in study.picks if pick.name == focus and not pick.ticked]
                study = (
                    study.with_picks(toggled(study.picks, hidden[0].rule, "")) if hidden else study
                )
            elif group and cause == "group-note":
                # Nothing is sent back, which could undo what has been typed since.
                save(study, view.revising(note=note or ""))
                return (no_update,) * 6
            elif group and cause == "group-name":
                study = view.revising(name=" ".join((name or "").split())[:_LONGEST_NAME])
            elif group and cause == "group-delete":
                rest = tuple(pick for pick in study.picks if pick != group.pick)
                following = next((pick.name for pick in rest if pick.ticked), "")
                study = replace(study.with_picks(rest), focus=following)
        except SdvizError as error:
            return (
                no_update,
                group.pick.name if group else "",
                no_update,
                no_update,
                str(error),
                not group,
            )
        save(view.study, study)
        now = workspace.view(study).focused
        names = {pick.name: pick.name for pick in study.picks} | {"": "a new group"}
        name, note = (now.pick.name, now.pick.note) if now else ("", "")
        return options(names), name, name, note, "", now is None


def _figures(group: Subgroup) -> dict[str, str]:
    positive, negative = group.census.positive_name, group.census.negative_name
    return {
        group.census.counted: f"{group.size:,}",
        f"% with {positive}": formats.percent(group.share),
        "… among the others": formats.percent(group.share_in_rest),
        f"{positive} found": f"{group.tp:,} ({formats.percent(group.sensitivity)})",
        f"{negative} included": f"{group.fp:,} ({formats.percent(group.false_alarm_rate)})",
        "Not assessed": f"{group.unassessed:,}",
        "Adjusted p": formats.p_value(group.log_p_adjusted),
    } | ({"Permutation p": formats.p_value(math.log(p))} if (p := group.p_permutation) else {})


def _rows(view: View) -> list[Component]:
    group = view.focused
    if group is None:
        return []
    figures = _figures(group.subgroup)
    rows = [html.Tr([html.Th(name), html.Td(value)]) for name, value in figures.items()]
    return [*rows, html.Tr(html.Th(group.subgroup.verdict, colSpan=2))]


_DRAWING = Drawing(
    "figures",
    lambda view: [_rows(view)],
    ["group-figures.children"],
    ["question", "picks", "verdicts"],
)
