"""TP/FP convex hulls: Algorithm SD swept over g and over c, beside the exact one."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

import numpy as np

from sdviz.core.arrays import Floats
from sdviz.core.cohort import Census, Cohort
from sdviz.core.convex import upper_hull
from sdviz.core.measures import Measure, Qc, Qg
from sdviz.core.rule import Rule
from sdviz.search.admission import relevant_conditions
from sdviz.search.effort import beam_cost, relevance_cost, require_patience
from sdviz.search.exhaustive import exhaustive_cost, frontier
from sdviz.search.index import BitIndex, Counted, count_cost, tie_breaks
from sdviz.search.indexing import build_index
from sdviz.search.methods import one_beam
from sdviz.search.settings import C_RANGE, DEFAULT_CUTS, Cuts, Settings, g_range
from sdviz.search.work import Progress, Workers

# Word operations allowed for the exact hull. It never delays the list, so it may take longer.
BUDGET = 1e11
_STEPS_PER_DECADE = 6


@dataclass(frozen=True)
class Corner:
    """The two ends of a hull, nobody and everybody, have no rule."""

    fp: int
    tp: int
    rule: Rule | None


Hull = tuple[Corner, ...]


@dataclass(frozen=True)
class Hulls:
    """`exact` is None where trying every rule is over budget."""

    qg: Hull
    qc: Hull
    exact: Hull | None
    comparison: str
    census: Census
    settings: Settings

    @property
    def basis(self) -> str:
        """The limits within which the hulls were searched."""
        settings = self.settings
        cuts = "every cut-off" if settings.cuts == "all" else f"{settings.cuts} cut-offs a column"
        conditions = f"up to {settings.depth} conditions" if settings.depth > 1 else "1 condition"
        exact = "" if self.exact else "; too large for the exact hull"
        return f"Hulls: {conditions}, {cuts}, TP ≥ {settings.min_tp}, beam {settings.width}{exact}."

    def to_dict(self) -> dict[str, object]:
        def corners(hull: Hull) -> list[dict[str, object]]:
            return [{"fp": c.fp, "tp": c.tp, "rule": c.rule and str(c.rule)} for c in hull]

        return {
            "qg": corners(self.qg),
            "qc": corners(self.qc),
            "exact": corners(self.exact) if self.exact else None,
            "positives": self.census.positives,
            "negatives": self.census.negatives,
            "excluded": self.census.excluded,
            "cuts": self.settings.cuts,
            "min_tp": self.settings.min_tp,
            "comparison": self.comparison,
        }


def find_hulls(cohort: Cohort, settings: Settings, progress: Progress | None = None) -> Hulls:
    """Unless set, `min_tp` is 1 and every cut-off is tried: the hulls part among small groups."""
    min_tp, cuts = settings.min_tp or 1, settings.cuts or _affordable_cuts(cohort, settings.depth)
    settings = replace(settings, min_tp=min_tp, cuts=cuts)
    with Workers(progress) as workers:
        index = build_index(cohort, cuts, settings.negations, min_tp, workers)
        require_patience(index, settings, _sweep_cost)
        workers.progress.report("Removing irrelevant conditions", 0.0)
        usable = relevant_conditions(index, min_tp)

        def sweep(step: str, measures: list[Measure]) -> Hull:
            found = []
            for number, measure in enumerate(measures):
                workers.progress.report(step, number / len(measures))
                found.append(one_beam(index, settings, measure, usable=usable))
            return _hull(index, Counted.join(found))

        by_g = sweep("Sweeping g", [Qg(g) for g in _grid(*g_range(cohort.census))])
        by_c = sweep("Sweeping c", [Qc(c) for c in _grid(*C_RANGE)])
        exact = None
        if exhaustive_cost(len(index), settings.depth, index.count_cost) <= BUDGET:
            exact = _hull(index, frontier(index, settings.depth, min_tp))
    return Hulls(by_g, by_c, exact, compare(by_g, by_c), cohort.census, settings)


def compare(by_g: Hull, by_c: Hull) -> str:
    """One sentence on where each hull is ahead, whichever way that falls."""
    heights = {"q_g": heights_of(by_g), "q_c": heights_of(by_c)}
    leads = []
    for name, other in permutations(heights):
        gap = np.round(heights[name] - heights[other], 9)
        if len(ahead := np.flatnonzero(gap > 0)):
            at = int(gap.argmax())
            span = " to ".join(f"{fp:,}" for fp in sorted({ahead[0], ahead[-1]}))
            digits = max(1, -math.floor(math.log10(gap[at])))
            more, fewer = (f"{round(heights[n][at], digits):,.12g}" for n in (name, other))
            widest = f", at FP {at:,}" * (len(ahead) > 1)
            where = f"only at FP {span} ({more} TP against {fewer}{widest})"
            leads.append((ahead[0], name, other, where))
    if not leads:
        return "The q_g and q_c hulls are the same on this data."
    (_, name, other, where), *rest = sorted(leads)
    return f"{name} is ahead {where}, and {other} {rest[0][3] if rest else 'nowhere'}."


def heights_of(hull: Hull) -> Floats:
    """The hull's TP at every FP. At FP = 0 it is the top of the upright stretch."""
    tops = {corner.fp: corner.tp for corner in hull}
    return np.interp(np.arange(hull[-1].fp + 1), list(tops), list(tops.values()))


def area_under(hull: Hull) -> float:
    """The area under the hull in ROC space."""
    area = sum((b.fp - a.fp) * (a.tp + b.tp) for a, b in pairwise(hull)) / 2
    return area / (hull[-1].fp * hull[-1].tp)


def _sweep_cost(conditions: int, count_cost: int, settings: Settings) -> float:
    return relevance_cost(conditions) + 60 * beam_cost(conditions, count_cost, settings)


def _grid(low: float, high: float) -> list[float]:
    steps = math.ceil(_STEPS_PER_DECADE * math.log10(high / low))
    return [float(f"{value:.2g}") for value in np.geomspace(low, high, steps + 1)]


def _affordable_cuts(cohort: Cohort, depth: int) -> Cuts:
    conditions = sum(2 * len(cohort.distinct(name)[0]) for name in cohort.columns)
    # SD's filter compares all pairs of conditions, however short the rules.
    cost = exhaustive_cost(conditions, max(depth, 2), count_cost(cohort))
    return "all" if cost <= BUDGET else DEFAULT_CUTS


def _hull(index: BitIndex, found: Counted) -> Hull:
    pos, neg = index.totals
    found = found.take(np.lexsort(tie_breaks(found.rules))[::-1])
    # Later entries win, so each point keeps its shortest rule.
    rules = dict(
        zip(zip(found.fp.tolist(), found.tp.tolist(), strict=True), found.rules, strict=True)
    )
    inner = upper_hull([(0, 0), *rules, (neg, pos)])[1:-1]
    shortest = index.simplified(np.array([rules[p] for p in inner] or found.rules[:0]))
    corners = [
        Corner(fp, tp, Rule(tuple(index.condition(c) for c in rule if c >= 0)))
        for (fp, tp), rule in zip(inner, shortest, strict=True)
    ]
    return (Corner(0, 0, None), *corners, Corner(neg, pos, None))
