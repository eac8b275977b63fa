"""Finding, checking and cross-validating rules."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any

import pandas as pd

from sdviz.analysis.hulls import find_hulls
from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.api.arguments import Asked, Rules, prepare, question_of, rules_of, settings_of
from sdviz.api.notices import repeat_notices, search_notices
from sdviz.api.shown.hulls import HullsTable
from sdviz.api.shown.wrapping import widened
from sdviz.core.cohort import Cohort
from sdviz.core.rule import Rule
from sdviz.core.subgroup import assess
from sdviz.errors import SdvizError
from sdviz.evidence.crossval import FOLDS, cross_validate
from sdviz.evidence.executors import executor_for
from sdviz.evidence.permutation import Chance, shuffle_test
from sdviz.evidence.validation import CrossValidation
from sdviz.result import Deferred, Origin, Result, ranked, untested_notices
from sdviz.search.methods import run
from sdviz.search.settings import Cuts, Settings
from sdviz.search.work import Progress
from sdviz.tables.frames import as_table
from sdviz.tables.options import setting


def mine(
    table: pd.DataFrame,
    target: str,
    positive: str | float | None = None,
    *,
    negative: str | float | None = None,
    where: str | None = None,
    columns: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    bag: str | None = None,
    min_instances: int = 1,
    any_positive: bool = False,
    errors: ScoreErrors | None = None,
    start: str | Rule | None = None,
    method: str | None = None,
    measure: str | None = None,
    g: float | None = None,
    c: float = Settings.c,
    depth: int = Settings.depth,
    width: int = Settings.width,
    top: int = Settings.top,
    min_tp: int | None = None,
    cuts: Cuts | None = None,
    negations: bool = True,
    distinct: bool | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    fuzzy_labels: int | None = None,
    population: int | None = None,
    generations: int | None = None,
    evaluations: int | None = None,
    min_confidence: float | None = None,
    min_support: float | None = None,
    permutations: int | None = None,
    scheduler: str | None = None,
    seed: int = Settings.seed,
    force: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Find short rules for the groups in which `target = positive` is most common.

    `target` may itself be a rule, such as "hba1c > 6.5". Rows with an unknown outcome are left
    out, and a missing value meets no condition. Unless set, g is Neg/16, `min_tp` is √Pos up to
    20, and each numeric column gets 32 cut-offs. Bad input raises `SdvizError`, and so does a
    search that could take hours, unless `force` is set.

    The method is guided and the measure qg. With `start`, the search adds up to `depth`
    conditions to that rule, by the beam and the binomial measure. With `errors`, the positives
    are the cases that a score gets wrong.

    Rows that share a value of `bag` count as one patient, who is covered when `min_instances` of
    them each meet the whole rule. `bag=""` counts rows even in a table that names its own bags.

    With `permutations`, the search over all columns is repeated on that many shuffled outcomes,
    and the verdicts follow `p_permutation`. `scheduler` is the address of a Dask cluster for them.
    """
    cohort, settings = prepare(locals())
    chance = _chance(cohort, settings, permutations, scheduler, progress)
    findings = run(cohort, settings, progress)
    return replace(
        ranked(findings, settings, chance, cohort),
        table_notices=Deferred(partial(search_notices, cohort, errors is None)),
        origin=Origin(cohort.schema, settings.measure_for(cohort.census), chance, findings),
    )


def crossval(
    table: pd.DataFrame,
    target: str,
    positive: str | float | None = None,
    *,
    folds: int = FOLDS,
    **keywords: Any,
) -> CrossValidation:
    """Measure how the rules that `mine` returns hold on patients that it has not seen.

    It takes every keyword of `mine` but `permutations`. The folds are stratified, drawn by `seed`,
    and never split a bag. Each class is the class of interest in turn, unless `positive` or the
    target names one. With `scheduler`, the table goes to that Dask cluster, which runs the folds.
    """
    if keywords.get("permutations") is not None:
        raise SdvizError("Cross-validation uses no permutations. Give them to mine or check.")
    call = signature(mine).bind(table, target, positive, **keywords)
    call.apply_defaults()
    given, typed = call.arguments, as_table(table)
    question = question_of(target, positive, {name: given[name] for name in Asked.__annotations__})
    recast = None if given["errors"] is None else given["errors"].cohort
    settings, progress = settings_of(given), given["progress"]
    with executor_for(given["scheduler"]) as executor:
        result = cross_validate(typed, question, settings, folds, progress, recast, executor)
    return replace(result, notices=repeat_notices(typed, result.unit))


def check(
    table: pd.DataFrame,
    rules: Rules,
    target: str,
    positive: str | float | None = None,
    *,
    negative: str | float | None = None,
    where: str | None = None,
    columns: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    bag: str | None = None,
    min_instances: int = 1,
    any_positive: bool = False,
    errors: ScoreErrors | None = None,
    measure: str | None = None,
    g: float | None = None,
    c: float = Settings.c,
    depth: int = Settings.depth,
    min_tp: int | None = None,
    cuts: Cuts | None = None,
    negations: bool = True,
    permutations: int | None = None,
    scheduler: str | None = None,
    seed: int = Settings.seed,
    force: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Count and test the given rules, in their order.

    Each p is adjusted as if a search of this `depth` had found the rule. `columns` and `ignore`
    are taken so that one question serves every call; they change nothing here.

    With `permutations`, a rule also gets a permutation p if the search that `depth`, `min_tp`,
    `cuts` and `negations` describe would have tried it.
    """
    cohort, settings = prepare(locals())
    quality = settings.measure_for(cohort.census)
    groups = tuple(assess(cohort, rule, quality, depth) for rule in rules_of(cohort, rules))
    if chance := _chance(cohort, settings, permutations, scheduler, progress):
        groups = tuple(chance.judge(cohort, group) for group in groups)
    return Result(
        groups,
        cohort.census,
        None,
        tuple(untested_notices(groups)),
        repeat_notices(cohort.table, cohort.census.unit),
        Origin(cohort.schema, quality, chance),
    )


def hull(
    table: pd.DataFrame,
    target: str,
    positive: str | float | None = None,
    *,
    negative: str | float | None = None,
    where: str | None = None,
    columns: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    bag: str | None = None,
    min_instances: int = 1,
    any_positive: bool = False,
    errors: ScoreErrors | None = None,
    depth: int = Settings.depth,
    width: int = Settings.width,
    min_tp: int | None = None,
    cuts: Cuts | None = None,
    negations: bool = True,
    force: bool = False,
    progress: Progress | None = None,
) -> HullsTable:
    """The TP/FP convex hulls of Algorithm SD under q_g and under q_c, and the exact hull.

    Unless set, `min_tp` is 1 and every cut-off is tried where the work allows.
    """
    cohort, settings = prepare(locals())
    notices = repeat_notices(cohort.table, cohort.census.unit)
    return widened(HullsTable, find_hulls(cohort, settings, progress), notices=notices)


def _chance(
    cohort: Cohort,
    settings: Settings,
    permutations: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> Chance | None:
    if permutations is None:
        if scheduler is not None:
            raise SdvizError(
                f"A scheduler runs only shuffles and folds. Add {setting('permutations', 'N')}."
            )
        return None
    with executor_for(scheduler) as executor:
        return shuffle_test(cohort, settings, permutations, progress, executor)
