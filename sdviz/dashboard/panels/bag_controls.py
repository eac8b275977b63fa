"""The part of the question that says what is counted: rows, or bags of them."""

from dash import Dash, Input, Output, html, set_props
from dash.development.base_component import Component

from sdviz.analysis.bag_sizes import bag_sizes
from sdviz.applied.opened import Opened
from sdviz.core.question import Question, bag_column
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import choice, field, switches
from sdviz.dashboard.service.workspace import Workspace


def layout(opened: Opened, question: Question, always: bool) -> Component:
    """Unless `always`, it is shown only for a table that has bags or looks as if it might."""
    bag = bag_column(opened.schema, question) or ""
    columns = sorted(opened.schema.columns, key=lambda column: column.kind != "identifier")
    units = {"": "each row"} | {c.name: f"each {c.title}" for c in columns if c.kind != "date"}
    least = {n: f"at least {n} rows" for n in range(1, 11)} | {1: "one row"}
    any_row = switches(
        "any_positive", {"on": "Positive if any row is"}, ("on",) * question.any_positive
    )
    covered = [choice("min_instances", least, question.min_instances), any_row]
    fields = [
        field("Count", choice("bag", units, bag), html.Span(id="bag-help")),
        field(
            "A rule must hold in",
            html.Div(covered, className="stack"),
            "All its conditions, in the same row.",
            id="bag-rules",
            hidden=not bag,
        ),
    ]
    return html.Div(fields, className="fields", hidden=not (always or bag or opened.repeating))


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output("bag-rules", "hidden"), Input("bag", "value"))
    def show_rules(bag: str) -> bool:
        return not bag

    @app.callback(
        output=Output("bag-help", "children"),
        inputs={"held": the_study("question"), "_": Input("bag-help", "id")},
    )
    def describe(held: Json, _: object) -> object:
        view = workspace.view(study_from(held))
        if view.cohort.bags is not None:
            return bag_sizes(view.cohort).sentence
        if view.opened.repeating is None:
            return "Or all rows of a patient as one."
        name, count = view.opened.repeating
        warning = f"{name} repeats, and its rows are being counted as separate patients. "
        switch = html.Button(f"Count its {count:,} values", id="count-bags", className="link")
        return html.Span([warning, switch], className="warning")

    @app.callback(inputs={"held": the_study(), "clicks": Input("count-bags", "n_clicks")})
    def count_bags(held: Json, clicks: int | None) -> None:
        if clicks and (repeating := workspace.opened(study_from(held)).repeating):
            set_props("bag", {"value": repeating[0]})
