"""The TP/FP plot, for the present attributes or for all stages side by side."""

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from sdviz.dashboard.kit.following import progress_bar
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.state import Json, study_from, the_study
from sdviz.dashboard.kit.widgets import (
    Text,
    card,
    graph,
    remembered,
    save_buttons,
    segments,
    subscripted,
    switches,
)
from sdviz.dashboard.pages.explore.sliders import HANDLES, dragged
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.figures.theme import Figure, message_figure
from sdviz.figures.tpfp import Space, hull_figure, stages_figure
from sdviz.study import Study


def layout(study: Study) -> Component:
    tools = [
        html.Span(className="grow"),
        html.Div(
            remembered(segments("extent", {"left": "Left part", "whole": "Whole"}, "left")),
            title="The left part holds the groups with few false positives",
        ),
        html.Div(
            remembered(switches("by-stage", {"on": "All stages"}), study.stages),
            title="Show the stages side by side",
            hidden=len(study.stages) < 2,
        ),
        save_buttons("hull"),
    ]
    parts = [
        graph("hull"),
        _DRAWING.anchor(),
        progress_bar("hull"),
        html.P(
            [html.Span(id="hull-sentence"), " ", html.Span(id="hull-basis")], className="caption"
        ),
    ]
    return card("TP/FP space", *parts, tools=tools, id="hull-card")


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("hull-sentence", "children"),
            Output("hull-basis", "children"),
            Output("plots", "className"),
        ],
        inputs={
            "held": the_study("verdicts"),
            "status": Input("hull-status", "data"),
            "by_stage": Input("by-stage", "value"),
        },
    )
    def describe(held: Json, status: Json | None, by_stage: list[str]) -> tuple[Text, str, str]:
        view, width = workspace.view(study_from(held)), "by-stage" if by_stage else ""
        problem = status["problem"] if status else ""
        if by_stage:
            bases = dict.fromkeys(h.basis for h in view.hulls_by_stage().values())
            guide = "Each stage adds attributes. Every panel shows all picks, wherever found."
            return [problem or guide], " ".join(bases), width
        if (hulls := view.hulls()) is None:
            return [problem], "", width
        hint = (view.chance and view.chance.region_caption) or "Click a point to pick it."
        return subscripted(hulls.comparison), f"{hulls.basis} {hint}", width


def _figure(
    view: View, g: int | None, c: int | None, extent: str, by_stage: list[str], *_: object
) -> Figure:
    space = Space(view.census, view.schema, view.picked, extent == "whole", view.chance)
    if by_stage:
        stages = view.hulls_by_stage()
        return stages_figure(space, stages) if stages else message_figure("No hulls yet.")
    if (findings := view.findings()) is None:
        return hull_figure(space, view.hulls())
    settings = dragged(view.study.settings, view.census, {"g": g, "c": c})
    measure = settings.measure_for(view.census)
    listed = findings.ranked(measure, settings.top)
    return hull_figure(space, view.hulls(), listed, findings.best(measure), measure)


_DRAWING = Drawing(
    "hull",
    lambda *given: [_figure(*given)],
    ["hull.figure"],
    ["question", "settings", "picks", "verdicts"],
    [*HANDLES, "extent.value", "by-stage.value", "search-status.data", "hull-status.data"],
)
