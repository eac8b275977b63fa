"""The table of figures with their intervals, and the forest plot."""

from collections.abc import Iterator

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from sdviz.applied.evidence import DISCOVERY, Evidence, Line, evidence
from sdviz.core.cohort import Census
from sdviz.dashboard.service.workspace import Workspace
from sdviz.dashboard.state import Json, study_from, the_study
from sdviz.dashboard.widgets import card, graph, save_buttons, segments
from sdviz.evidence.estimates import CAVEAT
from sdviz.figures.forest import RATIOS, forest_figure, forest_height
from sdviz.figures.theme import message_figure

_NONE_PICKED = "No group is picked. Tick some on Explore."


def layout() -> list[Component]:
    caveat = html.Span("Figures from the patients explored are optimistic.", className="help")
    tools = [
        html.Span(className="grow"),
        html.Div(segments("ratio", RATIOS, "odds_ratio"), id="ratio-box", hidden=True),
        save_buttons("forest"),
    ]
    body = html.Div(id="estimates", className="body", tabIndex=0)
    return [
        card("Picked groups", body, tools=[caveat], id="estimates-card"),
        card("Forest plot", graph("forest"), tools=tools, id="forest-card"),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("estimates", "children"),
            Output("forest", "figure"),
            Output("forest-card", "style"),
            Output("ratio-box", "hidden"),
        ],
        inputs={
            "held": the_study("question", "picks", "evidence", "verdicts"),
            "ratio": Input("ratio", "value"),
            "_": Input("second-status", "data"),
        },
    )
    def show(held: Json, ratio: str, _: object) -> tuple[object, ...]:
        view = workspace.view(study := study_from(held))
        if not view.picked:
            return html.P(_NONE_PICKED), message_figure(_NONE_PICKED), {}, True
        found = evidence(view, workspace.second_table(study))
        notes = html.Ul([html.Li(note) for note in (CAVEAT, *found.notes)], className="notes")
        is_cohort = study.plan.is_cohort
        figure = forest_figure(found.forest, ratio if is_cohort else "odds_ratio")
        room = {"minHeight": 42 + forest_height(found.forest)}
        return [_table(found, view.census), notes], figure, room, not is_cohort


def _table(found: Evidence, census: Census) -> Component:
    headings = found.headings(census)
    named = ["Group", *[""] * bool(found.held), *headings, "Verdict"]
    head = html.Thead(html.Tr([html.Th(name) if name else html.Td() for name in named]))
    rows = [html.Tr(list(_cells(line, found, census, headings))) for line in found.lines]
    return html.Table([head, html.Tbody(rows)], className="figures")


def _cells(line: Line, found: Evidence, census: Census, headings: list[str]) -> Iterator[Component]:
    group = line.group
    if line.sample == DISCOVERY:
        name = html.B(group.pick.name, style={"borderColor": group.colour})
        span = sum(other.group is group for other in found.lines)
        yield html.Th([name, group.words], rowSpan=span, className="group", scope="row")
    if found.held:
        yield html.Td(line.sample, className="words")
    for heading in headings:
        value, interval = line.cell(heading, census)
        yield html.Td([value, html.Small(interval)] if interval else value)
    verdict = [line.short_verdict, html.Small(line.p_text)]
    yield html.Td(verdict, className="words" if line.confirmed else "words warning", title=line.verdict)
