"""What the dashboard's server computes for one action, on a cohort that it already holds.

Each run takes a rule or an attribute that the cohort has not seen, as a user's action does.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from benchmarks.case import Case, Feature
from sdviz.analysis.contributions import contributions, cut_off_curve
from sdviz.analysis.covering import coverage
from sdviz.analysis.distribution import distribution
from sdviz.analysis.leaks import find_leaks
from sdviz.analysis.profile import profile
from sdviz.core.cohort import Cohort
from sdviz.core.measures import Qg, wracc
from sdviz.core.rule import Rule
from sdviz.core.subgroup import assess
from sdviz.figures.curve import curve_figure
from sdviz.figures.fuzzy import membership_figure, pareto_figure
from sdviz.figures.mirrored import mirrored_figure
from sdviz.figures.theme import Picked
from sdviz.figures.tpfp import Space, hull_figure, stages_figure
from sdviz.study.picks import Pick

TITLE = "The server's share of an action"

Call = Callable[[], object]


def _holding(case: Case, groups: int) -> tuple[Cohort, list[Picked]]:
    """A cohort that remembers only the search's columns and these picks."""
    cohort = replace(case.cohort)
    picks = [_picked(cohort, rule, n) for n, rule in enumerate(case.rules[1 : groups + 1], 1)]
    return cohort, picks


def _picked(cohort: Cohort, rule: Rule, number: int = 0) -> Picked:
    pick = Pick(str(rule), f"G{number}", number)
    return Picked(pick, assess(cohort, rule, wracc, 3), rule.in_words(cohort.schema))


def _plot(cohort: Cohort, attribute: str, picks: list[Picked]) -> object:
    spread = distribution(cohort, attribute, [pick.subgroup.rule for pick in picks])
    return mirrored_figure(spread, picks)


def _last_of(case: Case, kind: str) -> str | None:
    columns = reversed(case.cohort.columns)
    return next((name for name in columns if case.cohort.schema.column(name).kind == kind), None)


def _attribute_change(kind: str, groups: int, case: Case) -> Call | None:
    cohort, picks = _holding(case, groups)
    _plot(cohort, cohort.columns[0], picks)
    return (attribute := _last_of(case, kind)) and partial(_plot, cohort, attribute, picks)


def _pick(groups: int, case: Case) -> Call:
    cohort, picks = _holding(case, groups - 1)
    _plot(cohort, cohort.columns[0], picks)
    return lambda: _plot(cohort, cohort.columns[0], [*picks, _picked(cohort, case.rule)])


def _slider(case: Case) -> Call:
    cohort, picks = _holding(case, 3)
    space, hulls, measure = Space(cohort.census, cohort.schema, picks), case.hulls, Qg(10)
    ranked, best = partial(case.findings.ranked, measure, 10), case.findings.best
    return lambda: hull_figure(space, hulls, ranked(), best(measure), measure)


def _stages(case: Case) -> Call:
    space = Space(case.cohort.census, case.cohort.schema, _holding(case, 3)[1])
    return partial(stages_figure, space, dict.fromkeys("ABCD", case.hulls))


def _curve(case: Case) -> Call:
    cohort, rule = _holding(case, 0)[0], case.rule
    place, group = case.bounds(rule)[0], _picked(cohort, rule)
    column = cohort.schema.column(rule.conditions[place].column)
    return lambda: curve_figure(cut_off_curve(cohort, rule, place), column, group)


def _fuzzy(case: Case) -> Call:
    findings, schema = case.fuzzy_findings, case.cohort.schema
    name = next(iter(findings.pareto.labels), case.cohort.columns[0])
    return lambda: (pareto_figure(findings, schema), membership_figure(findings, schema, name))


def _coverage(case: Case) -> Call:
    return partial(coverage, _holding(case, 7)[0], case.rules[:8])


def _profiles(case: Case) -> Call:
    table = case.cohort.table
    return lambda: [profile(table, column) for column in table.schema.columns]


FEATURES: dict[str, Feature] = {
    "slider: rank, and draw the hulls": _slider,
    "hulls of 4 stages": _stages,
    "numeric attribute, 3 groups": partial(_attribute_change, "numeric", 3),
    "numeric attribute, 8 groups": partial(_attribute_change, "numeric", 8),
    "nominal attribute, 8 groups": partial(_attribute_change, "nominal", 8),
    "pick a 3rd group": partial(_pick, 3),
    "pick an 8th group": partial(_pick, 8),
    "count and test a rule": lambda case: partial(_picked, _holding(case, 0)[0], case.rule),
    "contributions": lambda case: partial(contributions, _holding(case, 0)[0], case.rule),
    "cut-off curve": _curve,
    "coverage of 8": _coverage,
    "fuzzy labels and front": _fuzzy,
    "leaks": lambda case: partial(find_leaks, case.cohort),
    "column profiles": _profiles,
}
