"""Finding and checking rules."""

from collections.abc import Iterable

import pandas as pd

from sdviz.analysis.hulls import Hulls, find_hulls
from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.api.arguments import prepare, rules_of
from sdviz.core.rule import Rule
from sdviz.core.subgroup import assess
from sdviz.result import Result, ranked
from sdviz.search.methods import run
from sdviz.search.settings import Cuts, Settings
from sdviz.search.work import Progress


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
    """
    cohort, settings = prepare(locals())
    return ranked(run(cohort, settings, progress), settings)


def check(
    table: pd.DataFrame,
    rules: str | Iterable[str | Rule],
    target: str,
    positive: str | float | None = None,
    *,
    negative: str | float | None = None,
    where: str | None = None,
    columns: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    bag: str | None = None,
    min_instances: int = 1,
    errors: ScoreErrors | None = None,
    measure: str | None = None,
    g: float | None = None,
    c: float = Settings.c,
    depth: int = Settings.depth,
) -> Result:
    """Count and test the given rules, in their order.

    Each p is adjusted as if a search of this `depth` had found the rule. `columns` and `ignore`
    are taken so that one question serves every call; they change nothing here.
    """
    cohort, settings = prepare(locals())
    quality = settings.measure_for(cohort.census)
    parsed = rules_of(cohort, rules)
    return Result(
        tuple(assess(cohort, rule, quality, depth) for rule in parsed), cohort.census, None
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
    errors: ScoreErrors | None = None,
    depth: int = Settings.depth,
    width: int = Settings.width,
    min_tp: int | None = None,
    cuts: Cuts | None = None,
    negations: bool = True,
    force: bool = False,
    progress: Progress | None = None,
) -> Hulls:
    """The TP/FP convex hulls of Algorithm SD under q_g and under q_c, and the exact hull.

    Unless set, `min_tp` is 1 and every cut-off is tried where the work allows.
    """
    return find_hulls(*prepare(locals()), progress)
