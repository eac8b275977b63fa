"""The public calls. Each starts from the DataFrame, and keeps nothing from the call before."""

from collections.abc import Callable
from functools import partial

import sdviz
from benchmarks.case import Case, Feature
from sdviz.analysis.cases import RETRIEVALS
from sdviz.search.methods import METHODS

TITLE = "Python"


def asking(call: Callable[..., object], **keywords: object) -> Feature:
    return lambda case: partial(call, case.frame, **case.question, **keywords)


def of_group(call: Callable[..., object], **keywords: object) -> Feature:
    return lambda case: partial(call, case.frame, case.rule, **case.question, **keywords)


def of_groups(call: Callable[..., object], count: int) -> Feature:
    return lambda case: partial(call, case.frame, case.rules[:count], **case.question)


def searching(method: str) -> Feature:
    return lambda case: asking(sdviz.mine, method=method, depth=depth_for(case, method))(case)


def depth_for(case: Case, method: str) -> int:
    """Thousands of columns have too many triples to try them all."""
    return 2 if method == "sdmap" and len(case.cohort.columns) > 1_000 else 3


def _reading(suffix: str) -> Feature:
    return lambda case: (path := case.source.saved_as(suffix)) and partial(sdviz.read_table, path)


def _members_as_csv(case: Case) -> Callable[[], bytes]:
    rows = sdviz.members(case.frame, case.rule, **case.question).members
    return lambda: sdviz.csv_bytes(case.frame.iloc[rows])


def _distribution(case: Case) -> Callable[[], object]:
    plot = partial(sdviz.plot_distribution, attribute=case.cohort.columns[0])
    return of_groups(plot, 3)(case)


FEATURES: dict[str, Feature] = {
    "read CSV": lambda case: partial(sdviz.read_table, case.source.path),
    "read Parquet": _reading(".parquet"),
    "read Excel": _reading(".xlsx"),
    **{f"mine, {method}": searching(method) for method in METHODS},
    "hull": asking(sdviz.hull),
    "check": of_groups(sdviz.check, 1),
    "contributions": of_group(sdviz.contributions),
    "cut-off curve": lambda c: of_group(sdviz.cut_off_curve, place=c.bounds(c.rule)[0])(c),
    "search within": lambda case: asking(sdviz.mine, start=case.rule)(case),
    "factors": of_group(sdviz.factors),
    **{f"cases, {name}": of_group(sdviz.cases, retrieval=name) for name in RETRIEVALS},
    "members": of_group(sdviz.members),
    "members as CSV": _members_as_csv,
    "covering, 3 of 20": of_groups(sdviz.weighted_covering, 20),
    "coverage of 5": of_groups(sdviz.coverage, 5),
    "score of 20 rules": lambda case: asking(sdviz.run_score, score=case.score)(case),
    "firings": lambda case: of_group(sdviz.firings, errors=sdviz.ScoreErrors(case.score))(case),
    "crossval, 3 folds": asking(sdviz.crossval, folds=3),
    "100 shuffles, depth 1": asking(sdviz.mine, depth=1, permutations=100),
    "estimates of 3": of_groups(sdviz.estimates, 3),
    "set aside 30%": lambda case: partial(sdviz.set_aside, case.frame, 0.3),
    "plot a distribution": _distribution,
    "plot a forest": of_groups(sdviz.plot_forest, 3),
    "plot a cut-off": lambda c: of_group(sdviz.plot_cut_off, place=c.bounds(c.rule)[0])(c),
    "report, from the files": lambda case: partial(sdviz.write_report, *case.report_files),
}
