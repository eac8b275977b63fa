"""The Y+/Y− plot and its options."""

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from sdviz.analysis.bag_sizes import bag_sizes
from sdviz.analysis.distribution import Split, distribution
from sdviz.core.bags import SUMMARIES
from sdviz.core.rule import value_text
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import (
    card,
    choice,
    field,
    graph,
    options,
    remembered,
    save_buttons,
    switches,
)
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.figures.bag_sizes import bag_sizes_figure
from sdviz.figures.mirrored import mirrored_figure
from sdviz.figures.theme import Figure, message_figure

_THE_OUTCOME = ""
_AUTOMATIC = ""
# In the place of an attribute. No column has an empty name.
_BAG_SIZE = ""


def layout(view: View) -> Component:
    attributes, classes = view.opened.attributes(view.study.question), view.opened.classes
    attributes = attributes or {name: name for name in view.cohort.outcome_columns}
    first = next(
        (name for name in view.cohort.analysable if name in attributes and name not in classes),
        next(iter(attributes)),
    )
    splits = {_THE_OUTCOME: "the outcome"} | {
        name: attributes[name] for name in classes if name in attributes
    }
    shows = {"percent": "Each side as 100%", "bars": "Bars, not curves"}
    pair = [
        field("Above (Y+)", choice("above", {}), "Counted upward."),
        field("Below (Y−)", choice("below", {}), "Counted downward."),
    ]
    choices = [
        field(
            "Bin width",
            choice("bin-width", {_AUTOMATIC: "auto"}, _AUTOMATIC),
            "For numbers. Counts are not smoothed.",
        ),
        field(
            "A bag stands at",
            choice("summary", {k: f"its {v} value" for k, v in SUMMARIES.items()}, "max"),
            "Each bag is counted once.",
            id="summary-field",
        ),
        field("Show", remembered(switches("show", shows)), "Percentages suit a rare outcome."),
    ]
    sides = [
        field("Sides", choice("split", splits, _THE_OUTCOME), "Any column's values."),
        html.Div(pair, id="pair", hidden=True),
    ]
    popover = html.Div([html.Div(choices, className="columns"), html.Div(sides, className="sides")])
    tools = [
        html.Div(
            remembered(choice("attribute", attributes, first), (attributes, view.cohort.bag)),
            className="grow",
        ),
        html.Details([html.Summary("Options"), popover], className="popover"),
        save_buttons("distribution"),
    ]
    parts = [
        graph("distribution"),
        _DRAWING.anchor(),
        _WIDTHS.anchor(),
        html.P(id="distribution-note", className="caption short"),
    ]
    return card(
        html.Label("Distribution over", htmlFor="attribute"),
        *parts,
        tools=tools,
        id="distribution-card",
    )


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            [Output("above", "options"), Output("below", "options")],
            [Output("above", "value"), Output("below", "value")],
            Output("pair", "hidden"),
        ],
        inputs={"held": the_study(), "split": Input("split", "value")},
    )
    def offer_sides(held: Json, split: str) -> tuple[object, ...]:
        values = workspace.opened(study_from(held)).classes.get(split, [])
        return [values, values], values[:2] if values else [None, None], not values

    @app.callback(
        output=[Output("attribute", "options"), Output("summary-field", "hidden")],
        inputs={"held": the_study("question"), "listed": State("attribute", "options")},
    )
    def offer_bag_choices(held: Json, listed: list[Json]) -> tuple[list[Json], bool]:
        rows = workspace.view(study_from(held)).cohort.bags is None
        columns = [option for option in listed if option["value"] != _BAG_SIZE]
        return options({} if rows else {_BAG_SIZE: "bag size"}) + columns, rows


def _draw(
    view: View, attribute: str, chosen: str, summary: str, show: list[str], *sides: str
) -> tuple[Figure, str]:
    number, _, chosen_for = chosen.partition(" ")
    width = float(number) if number and chosen_for == attribute else None
    split = None if sides[0] == _THE_OUTCOME else Split(*sides)
    try:
        if attribute == _BAG_SIZE:
            sizes = bag_sizes(view.cohort)
            return bag_sizes_figure(sizes, "percent" in show), sizes.sentence
        picked = view.picked
        rules = [group.subgroup.rule for group in picked]
        spread = distribution(view.cohort, attribute, rules, width, split, summary)
    except SdvizError as error:
        return message_figure(str(error)), ""
    guide = (
        "A group's area, against the grey one, is its share of that side."
        if picked
        else "No group is picked. Tick one in the list to see it against everyone."
    )
    return mirrored_figure(spread, picked, "percent" in show, "bars" in show), spread.note or guide


def _widths(view: View, attribute: str, summary: str, chosen: str) -> tuple[object, ...]:
    column = view.schema.by_name.get(attribute)
    numeric = column and column.kind == "numeric"
    bins = distribution(view.cohort, attribute, summary=summary).bins if numeric else None
    if column is None or bins is None:
        return options({_AUTOMATIC: "auto"}), _AUTOMATIC, True
    widths = bins.span.widths
    # A width names its attribute, so that it is never applied to the next one.
    labels = {f"{w} {attribute}": f"{value_text(w)} {column.unit}".strip() for w in widths}
    return options({_AUTOMATIC: "auto"} | labels), chosen if chosen in labels else _AUTOMATIC, False


_CONTROLS = ("attribute", "bin-width", "summary", "show", "split", "above", "below")
_DRAWING = Drawing(
    "distribution",
    _draw,
    ["distribution.figure", "distribution-note.children"],
    ["question", "picks"],
    [f"{control}.value" for control in _CONTROLS],
)
_WIDTHS = Drawing(
    "bin-width",
    _widths,
    ["bin-width.options", "bin-width.value", "bin-width.disabled"],
    ["question"],
    ["attribute.value", "summary.value", "bin-width.value"],
)
