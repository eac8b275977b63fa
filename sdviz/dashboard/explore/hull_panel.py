"""The TP/FP plot, for the present attributes or for all stages side by side."""

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from sdviz.dashboard.explore.searching import progress_bar
from sdviz.dashboard.explore.sliders import dragged, handles
from sdviz.dashboard.state import Json, study_from, study_parts
from sdviz.dashboard.widgets import Text, graph, save_buttons, segments, subscripted, switches
from sdviz.dashboard.workspace import Workspace
from sdviz.figures.theme import Figure, message_figure
from sdviz.figures.tpfp import Space, hull_figure, stages_figure
from sdviz.tables.examples import Dataset


def layout(dataset: Dataset) -> Component:
    heading = [
        html.H2("TP/FP space"),
        html.Span("Click to pick.", className="help grow"),
        html.Div(
            segments("extent", {"left": "Left part", "whole": "Whole"}, "left"),
            title="The left part holds the groups with few false positives",
        ),
        html.Div(
            switches("by-stage", {"on": "All stages"}),
            title="Show the stages side by side",
            hidden=len(dataset.stages) < 2,
        ),
        save_buttons("hull"),
    ]
    parts = [
        html.Div(heading, className="toolbar"),
        graph("hull"),
        progress_bar("hull"),
        html.P(
            [html.Span(id="hull-sentence"), " ", html.Span(id="hull-basis")], className="caption"
        ),
    ]
    return html.Section(parts, id="hull-card", className="card")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("hull-sentence", "children"),
            Output("hull-basis", "children"),
            Output("plots", "className"),
        ],
        inputs={
            "parts": study_parts(),
            "status": Input("hull-status", "data"),
            "by_stage": Input("by-stage", "value"),
        },
    )
    def describe(parts: Json, status: Json, by_stage: list[str]) -> tuple[Text, str, str]:
        study, width = study_from(parts), "by-stage" if by_stage else ""
        if by_stage:
            bases = dict.fromkeys(h.basis for h in workspace.hulls_by_stage(study).values())
            guide = "Each stage adds attributes. Every panel shows all picks, wherever found."
            return [status["problem"] or guide], " ".join(bases), width
        if (hulls := workspace.hulls(study)) is None:
            return [status["problem"]], "", width
        return subscripted(hulls.comparison), hulls.basis, width

    @app.callback(
        output=Output("hull", "figure"),
        inputs={
            "parts": study_parts("question", "settings", "picks"),
            "at": handles(),
            "extent": Input("extent", "value"),
            "by_stage": Input("by-stage", "value"),
            "_": [Input("search-status", "data"), Input("hull-status", "data")],
        },
    )
    def draw(parts: Json, at: Json, extent: str, by_stage: list[str], _: object) -> Figure:
        study = study_from(parts)
        cohort = workspace.cohort(study)
        space = Space(cohort.census, cohort.schema, workspace.picked(study), extent == "whole")
        if by_stage:
            stages = workspace.hulls_by_stage(study)
            return stages_figure(space, stages) if stages else message_figure("No hulls yet.")
        if (findings := workspace.findings(study)) is None:
            return hull_figure(space, workspace.hulls(study))
        settings = dragged(study.settings, cohort.census, at)
        measure = settings.measure_for(cohort.census)
        listed = findings.ranked(measure, settings.top)
        return hull_figure(space, workspace.hulls(study), listed, findings.best(measure), measure)
