"""The search methods by name, and the call that runs one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sdviz.core.arrays import Ints, Mask
from sdviz.core.cohort import Cohort
from sdviz.core.measures import Measure
from sdviz.errors import SdvizError, suggestion
from sdviz.search.admission import relevant_conditions
from sdviz.search.beam import Beam, grow
from sdviz.search.effort import Cost, beam_cost, relevance_cost, require_patience
from sdviz.search.exhaustive import exhaustive_cost, top_k
from sdviz.search.findings import Findings, collect
from sdviz.search.guided import guided
from sdviz.search.index import BitIndex, Counted
from sdviz.search.indexing import build_index
from sdviz.search.settings import DEFAULT_CUTS, Settings
from sdviz.search.within import search_within, start_rule
from sdviz.search.work import Progress, Workers

# A distinct list is drawn from the top of the ranking, most of which repeats a few groups.
_DISTINCT_POOL = 1_000


@dataclass(frozen=True)
class Method:
    """`search` returns rules and whether they are provably the best."""

    title: str
    search: Callable[[BitIndex, Settings], tuple[Counted, bool]]
    cost: Cost
    serves_every_measure: bool = False


def run(
    cohort: Cohort, settings: Settings, progress: Progress | None = None, threads: int | None = None
) -> Findings:
    method = method_named(settings.method)
    cuts, min_tp = settings.cuts or DEFAULT_CUTS, settings.min_tp_for(cohort.census)
    start = start_rule(cohort, settings)
    within = None if start is None else start.holds(cohort.table)
    with Workers(progress, threads) as workers:
        index = build_index(cohort, cuts, settings.negations, min_tp, workers, within)
        require_patience(index, settings, method.cost)
        if start is not None:
            return search_within(index, start, settings)
        found, exact = method.search(index, settings)
        return collect(index, found, exact, settings.lists_distinct)


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise SdvizError(f"There is no method '{name}'. {suggestion(str(name), METHODS)}")
    return METHODS[name]


def as_searched(settings: Settings) -> Settings:
    """The settings without those that only rank, so that equal searches compare equal."""
    plain = Settings()
    if method_named(settings.method).serves_every_measure:
        return replace(settings, measure=plain.measure, g=plain.g, c=plain.c, top=plain.top)
    return settings


def one_beam(
    index: BitIndex,
    settings: Settings,
    measure: Measure,
    *,
    labels: Ints | None = None,
    usable: Mask | None = None,
    report: Callable[[float], None] = lambda fraction: None,
) -> Counted:
    """What one beam ends with. Given no labels and the relevant conditions, it is Algorithm SD."""
    beam = Beam(measure, settings.width, settings.depth, labels)
    min_tp = settings.min_tp_for(index.cohort.census)
    for _ in grow(index, [beam], settings.depth, min_tp, usable=usable, report=report):
        pass
    return beam.kept


def _sd(index: BitIndex, settings: Settings) -> tuple[Counted, bool]:
    census = index.cohort.census
    usable = relevant_conditions(index, settings.min_tp_for(census))
    report = partial(index.workers.progress.report, "Refining rules")
    return one_beam(
        index, settings, settings.measure_for(census), usable=usable, report=report
    ), False


def _beam(index: BitIndex, settings: Settings) -> tuple[Counted, bool]:
    measure = settings.measure_for(index.cohort.census)
    report = partial(index.workers.progress.report, "Refining rules")
    return one_beam(index, settings, measure, labels=np.arange(len(index)), report=report), False


def _sdmap(index: BitIndex, settings: Settings) -> tuple[Counted, bool]:
    census = index.cohort.census
    k = max(settings.top, _DISTINCT_POOL) if settings.lists_distinct else settings.top
    min_tp, measure = settings.min_tp_for(census), settings.measure_for(census)
    return top_k(index, settings.depth, min_tp, measure, k), True


METHODS = {
    # The guided sweep has some twenty beams, and counts each refinement in three ways.
    "guided": Method(
        "Guided", guided, lambda *size: 60 * beam_cost(*size), serves_every_measure=True
    ),
    "sd": Method("Algorithm SD", _sd, lambda m, each, s: relevance_cost(m) + beam_cost(m, each, s)),
    "beam": Method("Plain beam", _beam, beam_cost),
    "sdmap": Method(
        "Exhaustive top k", _sdmap, lambda m, each, s: exhaustive_cost(m, s.depth, each)
    ),
}
