"""Searching within a group: the beam started from a rule of the expert's choice.

The index covers only the group's rows and keeps the whole population's totals. Its empty rule is
thus the start rule, and its other rules are what the search adds.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from sdviz.core.arrays import Ints, Mask
from sdviz.core.cohort import Cohort
from sdviz.core.parsing import parse_rule
from sdviz.core.rule import MIRRORED, Rule
from sdviz.core.subgroup import assess
from sdviz.errors import SdvizError
from sdviz.search.beam import Beam, grow
from sdviz.search.findings import Findings, collect
from sdviz.search.guided import SPARE
from sdviz.search.index import BitIndex, Counted, without
from sdviz.search.indexing import starting_from
from sdviz.search.settings import Settings
from sdviz.search.space import ABOVE, AT_MOST
from sdviz.tables.schema import Schema


def start_rule(cohort: Cohort, settings: Settings) -> Rule | None:
    if settings.start is None:
        return None
    if settings.method != "beam":
        raise SdvizError(
            f"The method '{settings.method}' cannot start from a rule. "
            "Use the method 'beam', or leave out the start rule."
        )
    start = parse_rule(settings.start, cohort.schema)
    cohort.require_analysable(start.columns, start)
    return _without_implied(start, cohort.schema)


def search_within(index: BitIndex, start: Rule, settings: Settings) -> Findings:
    """The start rule and its best refinements. Each keeps the start rule's conditions."""
    cohort, depth, distinct = index.cohort, settings.depth, settings.lists_distinct
    measure, min_tp = settings.measure_for(cohort.census), settings.min_tp_for(cohort.census)
    labels = index.family if distinct else np.arange(len(index))
    beam = Beam(measure, settings.width, depth, labels, SPARE)
    nothing = np.full((1, depth), -1)
    root = Counted(nothing, *index.count(nothing))
    nominal = _nominal_columns(index)
    for _ in grow(
        index,
        [beam],
        depth,
        min_tp,
        usable=_addable(index, start),
        screen=partial(_one_for_each_nominal, nominal),
        root=root,
        report=partial(index.workers.progress.report, "Refining the group"),
    ):
        pass
    kept = beam.kept._replace(rules=_plainest(index, nominal, index.simplified(beam.kept.rules)))
    found = Counted.join([root.take(np.flatnonzero(root.tp >= min_tp)), kept])
    findings = collect(starting_from(index, start), found, False, distinct)
    # Every rule here is a part of the group, so a filler would borrow the group's verdict.
    findings = replace(findings, start=start.conditions, looser=())

    # The index sees only the group, and a rule is tested against everyone.
    groups = [assess(cohort, findings.rule(i), measure, depth) for i in range(len(findings.rules))]
    counts = [(g.tp, g.fp, g.known_positives, g.known_negatives) for g in groups]
    return replace(
        findings,
        counts=np.array(counts, dtype=np.int64).reshape(-1, 4).T,
        log_p_adjusted=np.array([group.log_p_adjusted for group in groups]),
    )


def _without_implied(rule: Rule, schema: Schema) -> Rule:
    """Drop each condition that follows from the others on its column, whatever the data."""
    for place, condition in reversed(list(enumerate(rule.conditions))):
        column = schema.column(condition.column)
        others = [c for c in rule.without(place).conditions if c.column == column.name]
        if column.kind == "nominal":
            probes = np.arange(len(column.levels), dtype=np.float64)
        else:
            points = np.array([value for c in (condition, *others) for value in c.values])
            probes = np.r_[points, np.nextafter(points, -np.inf), np.nextafter(points, np.inf)]
        allowed = np.all([other.holds(probes, column) for other in others], axis=0)
        if others and condition.holds(probes, column)[allowed].all():
            rule = rule.without(place)
    return rule


def _addable(index: BitIndex, start: Rule) -> Mask:
    """Conditions on other columns, and the bound that closes an interval. None implies another."""
    addable = np.ones(len(index), dtype=bool)
    for space, first in zip(index.spaces, index.starts, strict=True):
        for condition in start.conditions:
            if condition.column == space.column.name:
                closing = AT_MOST if condition.op[0] == ">" else ABOVE
                allowed = (space.ops == closing) & (condition.op in MIRRORED)
                addable[first : first + len(space)] &= allowed
    return addable


def _nominal_columns(index: BitIndex) -> Ints:
    """For each condition the number of its column if that is nominal, else -1, as for padding."""
    numbers = [i if space.cuts is None else -1 for i, space in enumerate(index.spaces)]
    sizes = [len(space) for space in index.spaces]
    return np.repeat([*numbers, -1], [*sizes, 1])


def _one_for_each_nominal(nominal: Ints, parents: Counted, offers: Ints) -> Ints:
    """Two conditions on one nominal column would only spell a value set the long way."""
    added = nominal[offers[1]]
    again = (nominal[parents.rules][offers[0]] == added[:, None]).any(axis=1)
    return offers[:, (added < 0) | ~again]


def _plainest(index: BitIndex, nominal: Ints, rules: Ints) -> Ints:
    """Replace each nominal condition by its column's first, and so shortest, of equal cover."""
    rules = rules.copy()
    size = index.count(rules).sum(axis=0)
    for place in range(rules.shape[1]):
        for i in np.flatnonzero(nominal[rules[:, place]] >= 0):
            rivals = np.flatnonzero(nominal == nominal[rules[i, place]])
            rivals = rivals[rivals <= rules[i, place]]
            for others in (rules[[i]], without(rules[[i]], place)):
                tried = np.c_[others.repeat(len(rivals), axis=0), rivals]
                rivals = rivals[index.count(tried).sum(axis=0) == size[i]]
            rules[i, place] = rivals[0]
    return rules
