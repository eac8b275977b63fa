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
from sdviz.search.cgba import cgba
from sdviz.search.effort import Cost, beam_cost, evolution_cost, relevance_cost, require_patience
from sdviz.search.exhaustive import exhaustive_cost, top_k
from sdviz.search.findings import Findings, collect
from sdviz.search.guided import guided
from sdviz.search.index import BitIndex, Counted
from sdviz.search.indexing import index_spaces
from sdviz.search.nmeef import nmeef
from sdviz.search.settings import Settings
from sdviz.search.space import ColumnSpace, chosen_space, fuzzy_space, threshold_space
from sdviz.search.within import search_within, start_rule
from sdviz.search.work import Progress, Workers

# A distinct list is drawn from the top of the ranking, most of which repeats a few groups.
_DISTINCT_POOL = 1_000


@dataclass(frozen=True)
class Method:
    """`space` gives the conditions that `search` may use on one column."""

    title: str
    search: Callable[[BitIndex, Settings], Findings]
    cost: Cost
    serves_every_measure: bool = False
    space: Callable[[Cohort, str, Settings], ColumnSpace] = chosen_space

    @property
    def discretises(self) -> bool:
        """Whether the `discretise` setting applies."""
        return self.space is chosen_space


def run(
    cohort: Cohort, settings: Settings, progress: Progress | None = None, threads: int | None = None
) -> Findings:
    method = method_named(settings.method)
    start = start_rule(cohort, settings)
    within = None if start is None else start.holds(cohort.table)
    with Workers(progress, threads) as workers:
        index = index_spaces(
            cohort,
            lambda name: method.space(cohort, name, settings),
            settings.negations,
            workers,
            within,
        )
        require_patience(index, settings, method.cost)
        if start is None:
            findings = method.search(index, settings)
        else:
            findings = search_within(index, start, settings)
    if method.discretises and settings.discretise != "cuts" and _nothing_was_cut(index):
        notice = (
            f"The {settings.discretise} discretisation found no cut in any numeric attribute, so "
            "no interval was searched. Use cut-offs instead."
        )
        return replace(findings, notices=(notice,))
    return findings


def _nothing_was_cut(index: BitIndex) -> bool:
    cohort = index.cohort
    unused = set(cohort.columns) - {space.column.name for space in index.spaces}
    return not any(space.intervals for space in index.spaces) and any(
        cohort.schema.column(name).kind == "numeric" for name in unused
    )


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


def _tested(
    search: Callable[[BitIndex, Settings], tuple[Counted, bool]],
) -> Callable[[BitIndex, Settings], Findings]:
    """For a search that returns rules and whether they are provably the best."""
    return lambda index, settings: collect(index, *search(index, settings), settings.lists_distinct)


METHODS = {
    # The guided sweep has some twenty beams, and counts each refinement in three ways.
    "guided": Method(
        "Guided", _tested(guided), lambda *size: 60 * beam_cost(*size), serves_every_measure=True
    ),
    "sd": Method(
        "Algorithm SD", _tested(_sd), lambda m, each, s: relevance_cost(m) + beam_cost(m, each, s)
    ),
    "beam": Method("Plain beam", _tested(_beam), beam_cost),
    "sdmap": Method(
        "Exhaustive top k", _tested(_sdmap), lambda m, each, s: exhaustive_cost(m, s.depth, each)
    ),
    "cgba": Method(
        "Evolved intervals (CGBA-SD style)",
        cgba,
        lambda m, each, s: evolution_cost(s.population * s.generations, each, s),
        serves_every_measure=True,
        space=threshold_space,
    ),
    "nmeef": Method(
        "Fuzzy rules (NMEEF-SD)",
        nmeef,
        lambda m, each, s: evolution_cost(s.evaluations, each, s),
        serves_every_measure=True,
        space=fuzzy_space,
    ),
}
