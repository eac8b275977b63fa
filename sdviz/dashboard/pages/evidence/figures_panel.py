"""The table of figures with their intervals, and the forest plot."""

from collections.abc import Iterator

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from sdviz.applied.evidence import DISCOVERY, Evidence, Line, evidence
from sdviz.core.cohort import Census
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import Text, card, graph, remembered, save_buttons, segments
from sdviz.dashboard.service.workspace import Workspace
from sdviz.evidence.estimates import CAVEAT
from sdviz.figures.forest import RATIOS, forest_figure, forest_height
from sdviz.figures.theme import message_figure

_MOST_OPEN_NOTES = 3
_NONE_PICKED = "No group is picked. Tick some on Explore."


def layout() -> list[Component]:
    caveat = html.Span("Figures from the patients explored are optimistic.", className="help")
    tools = [
        html.Span(className="grow"),
        html.Div(remembered(segments("ratio", RATIOS, "odds_ratio")), id="ratio-box", hidden=True),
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
        notes = [html.P(CAVEAT, className="help"), _notes(found.notes)]
        is_cohort = study.plan.is_cohort
        figure = forest_figure(found.forest, ratio if is_cohort else "odds_ratio")
        room = {"minHeight": 42 + forest_height(found.forest)}
        return [_table(found, view.census), *notes], figure, room, not is_cohort


def _notes(notes: tuple[str, ...]) -> Component:
    listed = html.Ul([html.Li(note) for note in notes], className="notes")
    if len(notes) <= _MOST_OPEN_NOTES:
        return listed
    return html.Details([html.Summary(f"{len(notes)} notes on these figures"), listed])


def _table(found: Evidence, census: Census) -> Component:
    headings = found.headings(census)
    rows = []
    for line in found.lines:
        if line.sample == DISCOVERY:
            name = html.B(line.group.pick.name, style={"borderColor": line.group.colour})
            title = html.Th([name, line.group.words], colSpan=len(headings) + 1, scope="colgroup")
            rows.append(html.Tr(title, className="group"))
        rows.append(html.Tr(list(_cells(line, bool(found.held), census, headings))))
    head = html.Thead(html.Tr([html.Th(name) for name in ("Verdict", *headings)]))
    return html.Table([head, html.Tbody(rows)], className="figures")


def _cells(line: Line, named: bool, census: Census, headings: list[str]) -> Iterator[Component]:
    test = f"{line.sample}: {line.p_text}" if named else line.p_text
    verdict: Text = [line.short_verdict, html.Small(test)]
    yield html.Th(verdict, className="" if line.confirmed else "warning", title=line.verdict)
    for heading in headings:
        value, interval = line.cell(heading, census)
        yield html.Td([value, html.Small(interval)] if interval else value)
