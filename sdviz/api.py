"""The calls that notebooks and the commands make."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import pandas as pd

from sdviz.analysis.hulls import Hulls, find_hulls
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.core.rule import Rule
from sdviz.core.subgroup import assess
from sdviz.result import Result, ranked
from sdviz.search.methods import run
from sdviz.search.settings import Cuts, Settings
from sdviz.search.work import Progress
from sdviz.tables.frames import as_table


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
    method: str = Settings.method,
    measure: str = Settings.measure,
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
    """
    cohort, settings = _prepare(locals())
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
    measure: str = Settings.measure,
    g: float | None = None,
    c: float = Settings.c,
    depth: int = Settings.depth,
) -> Result:
    """Count and test the given rules, in their order.

    Each p is adjusted as if a search of this `depth` had found the rule. `columns` and `ignore`
    are taken so that one question serves every call; they change nothing here.
    """
    cohort, settings = _prepare(locals())
    quality = settings.measure_for(cohort.census)
    parsed = [parse_rule(text, cohort.schema) for text in _texts(rules)]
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
    return find_hulls(*_prepare(locals()), progress)


def _prepare(arguments: Mapping[str, Any]) -> tuple[Cohort, Settings]:
    """Sort a call's arguments into the question and the settings."""
    question, settings = (
        {field.name: arguments[field.name] for field in fields(kind) if field.name in arguments}
        for kind in (Question, Settings)
    )
    for name in ("columns", "ignore"):
        if question[name] is not None:
            question[name] = _texts(question[name])
    question["target"] = str(question["target"])
    return make_cohort(as_table(arguments["table"]), Question(**question)), Settings(**settings)


def _texts(given: object) -> tuple[str, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return (str(given),)
