"""Choosing the outcome, its class, and the attributes to search."""

from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.analysis.outcomes import likely_outcome, likely_positive
from sdviz.core.cohort import make_cohort
from sdviz.core.parsing import analysable_column, has_operator, read_value
from sdviz.core.question import Question
from sdviz.core.rule import value_text
from sdviz.dashboard.state import Json
from sdviz.dashboard.widgets import choice, field, options, segments
from sdviz.dashboard.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.tables.examples import Dataset

Classes = dict[str, list[str]]

_ALL_OTHERS = ""


def opening_outcome(dataset: Dataset, classes: Classes) -> tuple[str, str | None]:
    """The target and class to open on: those given, else a guess. Raises if there can be none."""
    target, schema = dataset.target, dataset.table.schema
    if target is not None and target not in schema.by_name and has_operator(target):
        make_cohort(dataset.table, Question(target, dataset.positive))
        return target, None
    if target is not None:
        target = analysable_column(schema, target).name
    elif classes:
        target = likely_outcome(classes)
    if target is None or target not in classes:
        which = "No column has" if target is None else f"Column '{target}' does not have"
        raise SdvizError(
            f"{which} a few classes that could be the outcome. "
            "Give a cut on a number, as in --target 'hba1c > 6.5'."
        )
    if dataset.positive is None:
        return target, likely_positive(dataset.table, target, classes[target])
    return target, value_text(read_value(schema.column(target), dataset.positive))


def layout(dataset: Dataset, classes: Classes) -> list[Component]:
    schema = dataset.table.schema
    target, _ = opening_outcome(dataset, classes)
    outcomes = {name: schema.column(name).title for name in classes}
    outcomes.setdefault(target, target)
    attributes = [
        html.Div(
            segments("stage", {stage.name: stage.name for stage in dataset.stages}, dataset.stage),
            hidden=not dataset.stages,
        ),
        dcc.Dropdown(id="columns", multi=True, placeholder="None", maxHeight=360),
    ]
    return [
        field("Outcome", choice("target", outcomes, target), "The column to explain."),
        field("Class of interest", choice("positive", {}), "Groups will be rich in this class."),
        field("Compared with", choice("negative", {}), "Other classes are left out.", id="against"),
        field("Attributes", html.Div(attributes, className="stack"), html.Span(id="columns-help")),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("positive", "options"),
        Output("positive", "value"),
        Output("positive", "disabled"),
        Input("target", "value"),
        State("table", "data"),
    )
    def offer_classes(target: str, table: str) -> tuple[list[str], str | None, bool]:
        dataset, classes = workspace.dataset(table), workspace.classes(table)
        opening, positive = opening_outcome(dataset, classes)
        if target != opening:
            positive = likely_positive(dataset.table, target, classes[target])
        return classes.get(target, []), positive, target not in classes

    @app.callback(
        Output("negative", "options"),
        Output("negative", "value"),
        Output("against", "hidden"),
        Input("positive", "value"),
        Input("target", "value"),
        State("table", "data"),
    )
    def offer_others(positive: str | None, target: str, table: str) -> tuple[list[Any], str, bool]:
        others = {
            name: name for name in workspace.classes(table).get(target, []) if name != positive
        }
        return options({_ALL_OTHERS: "all others"} | others), _ALL_OTHERS, len(others) < 2

    @app.callback(
        Output("columns", "options"),
        Output("columns", "value"),
        Output("stage", "value"),
        Output("columns-help", "children"),
        Input("columns", "value"),
        Input("stage", "value"),
        Input("target", "value"),
        State("table", "data"),
    )
    def match_stage_and_columns(
        ticked: list[str] | None, stage: str | None, target: str, table: str
    ) -> tuple[object, ...]:
        dataset = workspace.dataset(table)
        usable = {c.name: c.title for c in dataset.table.schema.columns if c.analysable}
        if ticked is None or ctx.triggered_id == "stage":
            ticked = next(
                (list(s.columns) for s in dataset.stages if s.name == stage), list(usable)
            )
        match = next((s for s in dataset.stages if set(s.columns) == set(ticked)), None)
        # The outcome keeps its tick, unsearched, so that it is searched again after a change.
        offered = [
            option | {"label": f"{option['label']} (the outcome)", "disabled": True}
            if option["value"] == target
            else option
            for option in options(usable)
        ]
        count = f"{len(set(ticked) - {target}):,} of {len(usable.keys() - {target}):,}"
        help_text = f"Stage {match.name}: {match.title}." if match else f"Rules may use {count}."
        unchanged = ctx.triggered_id == "columns"
        return no_update if unchanged else offered, ticked, match and match.name, help_text

    @app.callback(
        Output("question", "data"),
        Input("target", "value"),
        Input("positive", "value"),
        Input("negative", "value"),
        Input("columns", "value"),
    )
    def ask(target: str, positive: str | None, negative: str, columns: list[str]) -> Json:
        against = None if negative == _ALL_OTHERS else negative
        return {"target": target, "positive": positive, "negative": against, "columns": columns}
