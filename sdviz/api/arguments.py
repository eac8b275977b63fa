"""Turning a call's arguments into a cohort, settings and rules."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, TypedDict

import pandas as pd

from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.condition import Condition
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.core.rule import Rule
from sdviz.core.subgroup import Subgroup
from sdviz.search.settings import Settings
from sdviz.tables.frames import as_table

RuleLike = str | Rule | Subgroup | Condition


class Asked(TypedDict, total=False):
    """The keywords that say who is compared, and on what. They mean the same as in `mine`."""

    negative: str | float | None
    where: str | None
    columns: Iterable[str] | None
    ignore: Iterable[str]
    bag: str | None
    min_instances: int
    any_positive: bool


class AskedOfGroup(Asked, total=False):
    errors: ScoreErrors | None


def cohort_of(
    table: pd.DataFrame, target: str, positive: str | float | None, asked: Mapping[str, Any]
) -> Cohort:
    question = dict(asked)
    errors: ScoreErrors | None = question.pop("errors", None)
    cohort = make_cohort(as_table(table), question_of(target, positive, question))
    return cohort if errors is None else errors.cohort(cohort)


def question_of(target: str, positive: str | float | None, asked: Mapping[str, Any]) -> Question:
    question = dict(asked)
    for name in ("columns", "ignore"):
        if question.get(name) is not None:
            question[name] = tuple(map(str, _several(question[name])))
    return Question(str(target), positive, **question)


def settings_of(arguments: Mapping[str, Any]) -> Settings:
    given = (field.name for field in fields(Settings) if arguments.get(field.name) is not None)
    settings = {name: arguments[name] for name in given}
    if "start" in settings:
        settings["start"] = _text(settings["start"])
    return Settings(**settings)


def prepare(arguments: Mapping[str, Any]) -> tuple[Cohort, Settings]:
    """Sort a call's arguments into the question and the settings."""
    asked = {name: arguments[name] for name in AskedOfGroup.__annotations__}
    cohort = cohort_of(arguments["table"], arguments["target"], arguments["positive"], asked)
    return cohort, settings_of(arguments)


def rule_of(cohort: Cohort, rule: RuleLike) -> Rule:
    """A rule object is read from its text too, since it may come from another table."""
    return parse_rule(_text(rule), cohort.schema)


def rules_of(cohort: Cohort, rules: RuleLike | Iterable[RuleLike]) -> list[Rule]:
    return [rule_of(cohort, rule) for rule in _several(rules)]


def _text(rule: RuleLike) -> str:
    if isinstance(rule, Condition):
        return str(Rule((rule,)))
    return str(rule.rule if isinstance(rule, Subgroup) else rule)


def _several(given: object) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
