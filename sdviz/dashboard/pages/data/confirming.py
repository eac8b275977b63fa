"""The suggested outcome, the count at each step, columns that give it away, and the go-ahead."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from dash import ALL, Dash, Input, Output, State, ctx, html
from dash.development.base_component import Component

from sdviz.analysis.outcomes import likely_question
from sdviz.applied.opened import Opened
from sdviz.core.question import Question
from sdviz.dashboard.kit.state import Json, go_to, save, study_from, tell, the_study
from sdviz.dashboard.panels import hold_out_controls, question_panel
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.study import Study

_MOST_LEAKS = 5


def layout(opened: Opened, study: Study) -> list[Component]:
    try:
        asked = _answerable(opened, study)
    except SdvizError as error:
        return [html.P(f"{error} Check the columns' kinds.", className="mistake")]
    save(study, asked)
    label = "Explore" if asked.confirmed else "Confirm this outcome"
    return [
        question_panel.layout(opened, asked.question, in_full=True),
        hold_out_controls.layout(),
        html.Table(html.Tbody(id="steps"), className="steps"),
        html.Div(html.Button(label, id="confirm", className="button primary"), className="sticky"),
    ]


def _answerable(opened: Opened, study: Study) -> Study:
    """The study with as much of its question as fits the table. What was replaced is said."""
    question, problem = study.question, ""
    for candidate in _fallbacks(opened, question):
        try:
            opened.cohort(candidate)
            question_panel.as_controls(opened, candidate)
        except SdvizError as error:
            problem = problem or str(error)
            continue
        if problem and question.target:
            part = "population" if candidate.target == question.target else "outcome"
            tell(f"The {part} no longer fits this table, so check the new one. {problem}")
        return replace(study, question=candidate, confirmed=study.confirmed and not problem)
    raise SdvizError(problem)


def _fallbacks(opened: Opened, question: Question) -> Iterator[Question]:
    yield question
    yield replace(question, where=None)
    guess = replace(likely_question(opened.table, opened.classes), ignore=question.ignore)
    yield replace(guess, where=question.where, bag=question.bag)
    yield replace(guess, bag=question.bag)
    yield replace(guess, bag="")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[Output("steps", "children"), Output("leaks", "children")],
        inputs={"held": the_study("question"), "_": Input("steps", "id")},
    )
    def count(held: Json, _: object) -> tuple[object, object]:
        view = workspace.view(study_from(held))
        question = replace(view.study.question, columns=None)
        steps = view.count_at_each_step()
        rows = [html.Tr([html.Th(step), html.Td(f"{n:,}")]) for step, n in steps.items()]
        leaks = [
            html.P(
                [
                    html.B(view.schema.column(leak.column).title),
                    f" may give the outcome away: {leak.reason}. ",
                    html.Button("Leave it out", id={"leak": leak.column}, className="link"),
                ]
            )
            for leak in view.opened.leaks(question)[:_MOST_LEAKS]
        ]
        return rows, leaks

    @app.callback(inputs={"held": the_study(), "clicks": Input({"leak": ALL}, "n_clicks")})
    def leave_out(held: Json, clicks: list[int | None]) -> None:
        if any(clicks):
            study = study_from(held)
            save(study, study.asking(ignore=(*study.question.ignore, ctx.triggered_id["leak"])))

    @app.callback(
        inputs={
            "held": the_study(),
            "clicks": Input("confirm", "n_clicks"),
            "values": question_panel.controls(State),
        }
    )
    def confirm(held: Json, clicks: int | None, values: Json) -> None:
        """It goes by the controls, whose last change may not have been saved yet."""
        study = study_from(held)
        # The panel itself says what is wrong with a question.
        with suppress(SdvizError):
            if clicks:
                asked = question_panel.controls_from(values).applied(workspace.opened(study), study)
                save(study, replace(asked, confirmed=True))
                tell("")
                go_to("explore")
