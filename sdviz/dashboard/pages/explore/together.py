"""The picks as a set: what they cover together, and a suggestion for one."""

from dataclasses import replace

import numpy as np
from dash import Dash, Input, State, html, set_props
from dash.development.base_component import Component

from sdviz.analysis.covering import coverage, weighted_covering
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import table
from sdviz.dashboard.service.view import View
from sdviz.dashboard.service.workspace import Workspace
from sdviz.figures.theme import shortened
from sdviz.result import ranked
from sdviz.study import Study
from sdviz.study.picks import only


def tools() -> list[Component]:
    why = "Pick three groups from this ranking that together find the most"
    overlap = [html.Summary(id="together-summary"), html.Div(id="together")]
    return [
        html.Details(overlap, className="popover down narrow"),
        html.Button("Suggest a set", id="suggest", className="button", title=why),
        _DRAWING.anchor(),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        inputs={
            "held": the_study(),
            "clicks": Input("suggest", "n_clicks"),
            "before": State("before-suggestion", "data"),
        },
    )
    def suggest(held: Json, clicks: int | None, before: Json | None) -> None:
        """Until the picks change again, the same button brings back those that it replaced."""
        if not clicks:
            return
        view = workspace.view(study_from(held))
        study = view.study
        if before and _can_undo(study, before):
            save(study, study.with_picks(Study.from_dict(before["study"]).picks))
        elif findings := view.findings():
            # One beam's worth at one g: among all g, the covering would only take the most general.
            listed = ranked(findings, replace(study.settings, top=study.settings.width))
            candidates = [g.rule for g in listed if g.confirmed] or [g.rule for g in listed]
            rules = [str(choice.rule) for choice in weighted_covering(view.cohort, candidates)]
            picks = only(
                study.picks,
                ((rule, view.letter(rule)) for rule in rules),
                f"{view.origin()}, by weighted covering",
                study.settings.depth,
            )
            save(study, study.with_picks(picks))
            replaced = {
                "picks": repr((study.file, picks)),
                "study": study.to_dict(),
            }
            set_props("before-suggestion", {"data": replaced})


def _together(view: View) -> list[Component]:
    if not view.picked:
        return [html.P("Tick groups to see what they find together.")]
    names = [group.pick.name for group in view.picked]
    union = coverage(view.cohort, [group.subgroup.rule for group in view.picked])
    positive, negative = view.census.positive_name, view.census.negative_name
    sentence = (
        f"Together they find {union.tp:,} of {view.census.positives:,} {positive}, and wrongly "
        f"include {union.fp:,} {negative}. None of them finds the other {union.missed:,}."
    )
    header = ["Group", "Finds", "Only it finds", "Only it wrongly includes"]
    rows = [
        [name, *(f"{n:,}" for n in (shared[i], union.only_tp[i], union.only_fp[i]))]
        + ["–" if i == j else f"{n:,}" for j, n in enumerate(shared)]
        for i, (name, shared) in enumerate(zip(names, union.shared_tp, strict=True))
    ]
    return [html.P(sentence), table(header + [f"Finds with {name}" for name in names], rows)]


def _can_undo(study: Study, before: Json | None) -> bool:
    return before is not None and before["picks"] == repr((study.file, study.picks))


def _draw(view: View, before: Json | None, opened: int | None) -> tuple[object, ...]:
    """Each cell slows every redraw a little, so the table waits until it is first asked for."""
    found = np.zeros(len(view.cohort.positive), dtype=bool)
    for group in view.picked:
        found |= view.cohort.cover(group.subgroup.rule)
    missed = view.census.positives - view.cohort.count(found)[0]
    summary = (
        f"Picks miss {missed:,} {shortened(view.census.positive_name)}"
        if view.picked
        else "Overlap"
    )
    return (
        summary,
        _together(view) if opened else [],
        "Undo the suggestion" if _can_undo(view.study, before) else "Suggest a set",
    )


_DRAWING = Drawing(
    "together",
    _draw,
    ["together-summary.children", "together.children", "suggest.children"],
    ["question", "picks"],
    ["before-suggestion.data", "together-summary.n_clicks"],
)
