"""The frame around every page: the header, the open file, and which page is shown."""

from dataclasses import replace

from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from sdviz.dashboard import pages, panels
from sdviz.dashboard.frame import file_menu, opening
from sdviz.dashboard.kit import redrawing, state
from sdviz.dashboard.kit.following import follow, job_inputs, job_outputs, progress_bar
from sdviz.dashboard.kit.registering import register_panels
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import Text, file_buttons
from sdviz.dashboard.pages import data, evidence, explore, refine, subgroup
from sdviz.dashboard.panels import bag_controls as bag_controls
from sdviz.dashboard.panels import distribution_panel as distribution_panel
from sdviz.dashboard.panels import hold_out_controls as hold_out_controls
from sdviz.dashboard.panels import question_panel as question_panel
from sdviz.dashboard.service.workspace import NotReady, Workspace
from sdviz.dashboard.web import downloads
from sdviz.study import Study

# Each page has `layout(workspace, study)`. The first is the default.
PAGES = {
    "explore": explore,
    "subgroup": subgroup,
    "evidence": evidence,
    "refine": refine,
    "data": data,
}


def layout() -> Component:
    offline = "sdviz is not answering, so this page is out of date. "
    offline += "Start it again and reload: your work is kept in this tab."
    links = [html.A(name.title(), href=f"#{name}", id=f"to-{name}") for name in PAGES]
    errors: Text = [
        html.Span(id="exploring-text"),
        html.Button("Stop", id="stop-exploring", className="link"),
    ]
    brand = [
        html.H1("sdviz"),
        html.Button("Tour", id="start-tour", className="link"),
        html.Button("Start over", id="start-over", className="link"),
    ]
    header = [
        html.Div(brand, id="brand"),
        html.B(id="title"),
        html.Span(id="census"),
        html.Nav(links),
        file_menu.layout(),
    ]
    news = [
        html.Span(id="news", role="status"),
        html.Button("Undo", id="undo-replace", className="link", hidden=True),
        html.Button("Dismiss", id="dismiss-news", className="link"),
    ]
    problem = [html.Span(id="problem-text"), html.A("Reload the page", href="")]
    return html.Div(
        [
            dcc.Location(id="address", refresh=False),
            *state.stores(),
            *opening.stores(),
            *redrawing.stores(),
            dcc.Store(id="shown"),
            dcc.Store(id="download"),
            dcc.Store(id="before-suggestion"),
            *data.stores(),
            html.Header(header),
            html.Div(offline, id="offline", className="problem", role="alert"),
            html.Div(problem, id="problem", className="problem", role="alert", hidden=True),
            html.Div(errors, id="exploring", className="notice", hidden=True),
            html.Div(news, id="news-bar", className="notice"),
            html.Div(id="upload", role="status"),
            *map(progress_bar, ("chance", "report", "table")),
            html.Div(html.P("Opening…", className="placeholder"), id="page"),
        ],
        id="frame",
    )


def register(app: Dash, workspace: Workspace) -> None:
    state.register(app)
    downloads.register(app)
    register_panels(app, workspace, panels, pages)
    for part in (opening, file_menu):
        part.register(app, workspace)

    @app.callback(output=job_outputs("table"), inputs=job_inputs("table", "table"))
    def follow_reading(held: Json, watch: Json) -> list[object]:
        return follow(workspace.readings, watch, lambda: workspace.reading_tasks(study_from(held)))

    @app.callback(
        output=[
            Output("page", "children"),
            Output("shown", "data"),
            [Output(f"to-{name}", "className") for name in PAGES],
        ],
        inputs={
            "held": the_study("question"),
            "anchor": Input("address", "hash"),
            "status": Input("table-status", "data"),
            "edition": Input("edition", "data"),
            "shown": State("shown", "data"),
        },
    )
    def show_page(
        held: Json, anchor: str | None, status: Json | None, edition: str, shown: Json | None
    ) -> tuple[object, ...]:
        study, name = study_from(held), (anchor or "").removeprefix("#")
        name = name if name in PAGES else next(iter(PAGES))
        marks = ["current" * (name == other) for other in PAGES]
        if status and status["keys"] and status["keys"] != [workspace.reading_key(study)]:
            return no_update, no_update, marks  # the status is still that of the table before
        obstacle = _obstacle(workspace, study, name, status)
        now = {"page": name, "edition": edition, "status": status, "obstacle": obstacle}
        # The page stays in sight, dimmed, while its file is read again with other options.
        rereading = (
            shown and status and status["state"] == "running" and shown["edition"] == edition
        )
        if now == shown or (rereading and shown and shown["page"] == name == "data"):
            return no_update, no_update, marks
        if obstacle is None:
            return PAGES[name].layout(workspace, study), now, marks
        failed = status and status["state"] in ("failed", "cancelled")
        way_on = (
            file_buttons() if failed else html.A("Go to Data", href="#data") if obstacle else None
        )
        return html.Div([html.P(obstacle), way_on], className="placeholder"), now, marks

    @app.callback(
        output=[
            Output("title", "children"),
            Output("census", "children"),
            Output("exploring", "hidden"),
            Output("exploring-text", "children"),
        ],
        inputs={"held": the_study("question"), "_": Input("table-status", "data")},
    )
    def name_the_table(held: Json, _: object) -> tuple[str, str, bool, str]:
        study = study_from(held)
        try:
            view = workspace.view(study)
        except NotReady:
            return study.file.name, "", True, ""
        text = "The groups now describe the score's errors, and not the outcome itself. "
        if view.study.exploring is None:
            text = f"No such errors to explore now; showing {view.census.positive_name}. "
        held_out = view.opened.held_count
        census = f"{view.census}{f'; {held_out:,} rows held out' * bool(held_out)}"
        return study.file.name, census, study.exploring is None, text

    @app.callback(
        inputs={"held": the_study(), "_": Input("stop-exploring", "n_clicks")},
        prevent_initial_call=True,
    )
    def stop_exploring(held: Json, _: object) -> None:
        save(study := study_from(held), replace(study, exploring=None, focus=None))


def _obstacle(workspace: Workspace, study: Study, page: str, status: Json | None) -> str | None:
    """What to say in place of the page, or None if it can be shown."""
    if status is None or status["state"] != "done":
        return str(status["problem"]) if status else ""
    if page == "data":
        return None
    if (reading := workspace.reading(study)).opened is None:
        return reading.unfit or f"{study.file.name} could not be read as it is."
    try:
        workspace.view(study)
    except NotReady:
        return "The outcome does not fit this table. Choose it again."
    return None if study.confirmed else "Check how the table was read, and confirm its outcome."
