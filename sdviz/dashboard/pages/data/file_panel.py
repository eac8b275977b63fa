"""How the file as a whole was read, or the question that stopped the reader."""

import re
from collections.abc import Iterable

from dash import ALL, Dash, Input, Output, State, ctx, html, set_props
from dash.development.base_component import Component

from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import card, choice, field, text_box
from sdviz.dashboard.pages.data import codes_notice
from sdviz.dashboard.service.store import Reading
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.tables.formats.text import ENCODINGS
from sdviz.tables.options import DECIMALS, SEPARATORS, ReadOptions, for_the_page

_FORM = ("sheet", "header_row", "skip_rows", "separator", "encoding", "decimal")
_UNDO, _RESET = "undo", "reset"


def layout(reading: Reading) -> Component:
    attempt, given = reading.attempt, reading.options
    if attempt.table is None or reading.opened is None:
        answers = [
            _button(text, number, "primary") for number, (text, _) in enumerate(attempt.answers)
        ]
        if given.to_dict():
            answers += [
                _button("Undo my last change", _UNDO),
                _button("Forget all my changes", _RESET),
            ]
        asking = [
            html.P(attempt.problem or reading.unfit, role="alert"),
            html.Div(answers, className="buttons"),
        ]
        question = html.Div(asking, id="reading-problem", className="notice stack")
        return card("This file needs your help", question, _form(reading), id="file-card")
    set_props("readable-options", {"data": {reading.file.id: given.to_dict()}})
    rows, columns = attempt.table.frame.shape
    notices = [html.Li(for_the_page(notice)) for notice in attempt.table.schema.notices]
    more = html.Details(
        [html.Summary("Reading options"), html.Div(_form(reading))], className="popover down"
    )
    tools = [html.Span(f"{rows:,} rows and {columns:,} columns.", className="help grow"), more]
    leaks = html.Div(id="leaks", className="notice", role="status")
    return card(
        "File",
        html.Ul(notices, className="notices"),
        codes_notice.layout(reading.opened),
        leaks,
        tools=tools,
        id="file-card",
    )


def _button(text: str, answer: int | str, style: str = "") -> Component:
    return html.Button(text, id={"answer": answer}, className=f"button {style}")


def _form(reading: Reading) -> Component:
    given, sheets = reading.options, reading.attempt.glimpse.sheets

    def one_of(name: str, choices: Iterable[str]) -> Component:
        value = getattr(given, name) or ""
        return choice(
            f"read-{name}", {"": "automatic"} | {c: c for c in (*choices, value) if c}, value
        )

    header = "" if given.header_row is None else str(given.header_row)
    skipped = ", ".join(map(str, given.skip_rows))
    fields = [
        field("Sheet", one_of("sheet", sheets), "The one with the table.", hidden=not sheets),
        field(
            "Header row", text_box("read-header_row", header, "automatic"), "0 if there is none."
        ),
        field("Rows to leave out", text_box("read-skip_rows", skipped, "none"), "Such as 20, 21."),
        field(
            "Separator", one_of("separator", SEPARATORS), "Between columns.", hidden=bool(sheets)
        ),
        field(
            "Encoding", one_of("encoding", ENCODINGS), "If accents look wrong.", hidden=bool(sheets)
        ),
        field("Decimal mark", one_of("decimal", DECIMALS), "Where 1,234 is unclear."),
        html.Button("Read again", id="read-again", className="button"),
        html.P(id="options-problem", className="mistake", role="alert"),
    ]
    return html.Div(fields, className="form")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=Output("options-problem", "children"),
        inputs={
            "held": the_study(),
            "_": Input("read-again", "n_clicks"),
            "form": {name: State(f"read-{name}", "value") for name in _FORM},
        },
        prevent_initial_call=True,
    )
    def read_again(held: Json, _: object, form: Json) -> str:
        study = study_from(held)
        decisions = {name: (value or "").strip() or None for name, value in form.items()}
        skipped = re.findall(r"[^,;\s]+", form["skip_rows"] or "")
        try:
            options = ReadOptions.from_dict(
                study.reading.to_dict() | decisions | {"skip_rows": skipped}
            )
        except SdvizError as error:
            return str(error)
        save(study, study.read_with(options))
        return ""

    @app.callback(
        inputs={
            "held": the_study(),
            "clicks": Input({"answer": ALL}, "n_clicks"),
            "readable": State("readable-options", "data"),
        }
    )
    def answer(held: Json, clicks: list[int | None], readable: Json | None) -> None:
        if not any(clicks):
            return
        study, chosen = study_from(held), ctx.triggered_id["answer"]
        if chosen == _UNDO:
            decisions = (readable or {}).get(study.file.id, {})
        elif chosen == _RESET:
            decisions = {}
        else:
            decisions = (
                study.reading.to_dict() | workspace.reading(study).attempt.answers[chosen][1]
            )
        save(study, study.read_with(ReadOptions.from_dict(decisions)))
