"""The TP/FP space: hulls, by stage or not, with groups or several searches' lists on them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

import pandas as pd

from sdviz.analysis.hulls import Hulls, heights_of
from sdviz.api.arguments import AskedOfGroup, Rules, cohort_of, subgroup_of
from sdviz.api.mining import hull
from sdviz.core.cohort import Cohort
from sdviz.errors import SdvizError
from sdviz.figures.tpfp import Space, hull_figure, stages_figure
from sdviz.plots.framing import framed, leading, picked_in, words_of
from sdviz.plots.private import Plot
from sdviz.result import Origin, Result
from sdviz.search.settings import Cuts, Settings

_ABOVE = (
    "A group above the exact hull is outside its limits: it has other columns or cut-offs, or more "
    "conditions. An interval counts as two."
)


def plot_hull(
    table: pd.DataFrame,
    target: str,
    positive: str | float | None = None,
    *,
    rules: Rules | Mapping[str, Result] = (),
    stages: Mapping[str, Iterable[str] | Hulls] | None = None,
    hulls: Hulls | bool = True,
    whole: bool = False,
    depth: int = Settings.depth,
    width: int = Settings.width,
    min_tp: int | None = None,
    cuts: Cuts | None = None,
    negations: bool = True,
    force: bool = False,
    **asked: Unpack[AskedOfGroup],
) -> Plot:
    """The hulls that `hull` finds, with `rules` marked. `whole` shows every FP, not the left part.

    A result brings its iso-line, and its chance region if it was made with `permutations`. A
    mapping of names to results compares them. `stages` gives a panel for each title, from all the
    columns known by then or from their hulls. `hulls` may be ready ones, or False to draw none.
    """
    cohort = cohort_of(table, target, positive, asked)
    limits = {"depth": depth, "width": width, "min_tp": min_tp, "cuts": cuts}
    keywords: dict[str, Any] = {**asked, **limits, "negations": negations, "force": force}

    def hulls_of(source: Iterable[str] | Hulls | None) -> Hulls:
        if not isinstance(source, Hulls):
            keywords["columns"] = source
            return hull(table, target, positive, **keywords)
        if source.census != cohort.census:
            raise SdvizError(
                f"These hulls are of other patients ({source.census}) than the table and question "
                f"given ({cohort.census}). Give those that the hulls were found with."
            )
        return source

    space, origin = _space(cohort, rules, whole), _origin(cohort, rules)
    notes = [*_compared_notes(space), f"{cohort.census}."]
    if origin and origin.chance:
        space = replace(space, chance=origin.chance)
        notes.append(origin.chance.why_not)
    if stages is not None:
        if not stages or hulls is not True:
            raise SdvizError("Give one or more stages, and no other hulls with them.")
        panels = {str(title): hulls_of(source) for title, source in stages.items()}
        notes = [*(f"{title}: {each.comparison}" for title, each in panels.items()), *notes]
        return framed(stages_figure(space, panels, with_chance=True), notes)
    drawn = hulls_of(asked.get("columns") if hulls is True else hulls) if hulls else None
    listed = [subgroup_of(cohort, group) for group in rules] if isinstance(rules, Result) else []
    if drawn and drawn.exact:
        marked = [*listed, *(g.subgroup for g in space.picked), *chain(*space.compared.values())]
        heights = heights_of(drawn.exact).round(9)
        notes += [_ABOVE] * any(group.tp > heights[group.fp] for group in marked)
    best = origin.findings.best(origin.measure) if origin and origin.findings else None
    measure = origin.measure if origin else None
    figure = hull_figure(space, drawn, listed[len(space.picked) :], best, measure)
    return framed(figure, notes, 400, legend_rows=0)


def _compared_notes(space: Space) -> Iterator[str]:
    for name, groups in space.compared.items():
        if groups:
            yield f"{name}, first of {len(groups):,}: {words_of(groups[0], space.schema)}"
        else:
            yield f"{name} found no group."


def _space(cohort: Cohort, rules: Any, whole: bool) -> Space:
    compared = {}
    if isinstance(rules, Mapping):
        lists = {
            name: each for name, each in rules.items() if isinstance(each, Result | list | tuple)
        }
        compared = {str(n): [subgroup_of(cohort, r) for r in each] for n, each in lists.items()}
        rules = {name: rule for name, rule in rules.items() if name not in lists}
    picked = picked_in(cohort, leading(rules))
    return Space(cohort.census, cohort.schema, picked, whole, None, compared)


def _origin(cohort: Cohort, rules: object) -> Origin | None:
    """A search's optimum and shuffles say nothing of other patients."""
    if not isinstance(rules, Result) or rules.census != cohort.census:
        return None
    return rules.origin if all(subgroup_of(cohort, group) is group for group in rules) else None
