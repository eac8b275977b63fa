"""Saying how the patients were sampled, and what to adjust for."""

from dash import Dash, Input, dcc
from dash.development.base_component import Component

from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import field, options, switches
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace


def layout(view: View) -> list[Component]:
    plan = view.study.plan
    attributes = view.opened.attributes(view.study.question)
    offered = {name: title for name, title in attributes.items() if name in view.cohort.analysable}
    adjusters = dcc.Dropdown(
        options(offered), list(view.adjusters), id="adjust", multi=True, placeholder="nothing"
    )
    return [
        field(
            "Sampling",
            switches("is-cohort", {"on": "This table is a cohort"}, ("on",) * plan.is_cohort),
            "Tick it if patients were not chosen by their outcome, as cases and controls are. "
            "Only then are there risks to show.",
        ),
        field("Adjust the odds ratio for", adjusters, "Such as age and sex."),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        inputs={
            "held": the_study(),
            "cohort": Input("is-cohort", "value"),
            "adjusters": Input("adjust", "value"),
        },
        prevent_initial_call=True,
    )
    def settle(held: Json, cohort: list[str], adjusters: list[str] | None) -> None:
        study = study_from(held)
        save(study, study.planning(is_cohort=bool(cohort), adjust_for=tuple(adjusters or ())))
