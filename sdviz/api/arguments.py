"""Turning a call's arguments into a cohort, settings and rules."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, TypedDict

import pandas as pd

from sdviz.analysis.scoring.mistakes import ScoreErrors
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.condition import Condition
from sdviz.core.measures import wracc
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.core.rule import Rule
from sdviz.core.subgroup import Subgroup, assess
from sdviz.errors import SdvizError
from sdviz.search.settings import Settings
from sdviz.tables.frames import as_table

RuleLike = str | Rule | Subgroup | Condition
Rules = RuleLike | Iterable[RuleLike] | Mapping[str, RuleLike]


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
            question[name] = names_of(question[name])
    return Question(str(target), positive, **question)


def settings_of(arguments: Mapping[str, Any]) -> Settings:
    given = (field.name for field in fields(Settings) if arguments.get(field.name) is not None)
    settings = {name: arguments[name] for name in given}
    if "start" in settings:
        settings["start"] = text_of(settings["start"])
    return Settings(**settings)


def prepare(arguments: Mapping[str, Any]) -> tuple[Cohort, Settings]:
    """Sort a call's arguments into the question and the settings."""
    asked = {name: arguments[name] for name in AskedOfGroup.__annotations__}
    cohort = cohort_of(arguments["table"], arguments["target"], arguments["positive"], asked)
    return cohort, settings_of(arguments)


def rule_of(cohort: Cohort, rule: RuleLike) -> Rule:
    """A rule object is read from its text too, since it may come from another table."""
    return parse_rule(text_of(rule), cohort.schema)


def rules_of(cohort: Cohort, rules: Rules) -> list[Rule]:
    return [rule_of(cohort, rule) for rule in named(rules).values()]


def named(rules: Rules, prefix: str = "Rule ") -> dict[str, RuleLike]:
    """The rules under the names that they were given, or else numbered from 1."""
    if isinstance(rules, Mapping):
        return {str(name): rule for name, rule in rules.items()}
    return {f"{prefix}{number}": rule for number, rule in enumerate(_several(rules), 1)}


def subgroup_of(cohort: Cohort, rule: RuleLike, depth: int = Settings.depth) -> Subgroup:
    """Count the rule here. A group found here keeps the verdict that its own search gave it."""
    counted = assess(cohort, rule_of(cohort, rule), wracc, depth)
    if isinstance(rule, Subgroup) and all(
        getattr(rule, name) == getattr(counted, name)
        for name in ("census", "tp", "fp", "known_positives", "known_negatives")
    ):
        return rule
    return counted


def names_of(columns: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, _several(columns)))


def text_of(rule: RuleLike) -> str:
    if isinstance(rule, Iterable) and not isinstance(rule, str):
        raise SdvizError("One rule is needed here, not several. Choose one, such as found[0].")
    if isinstance(rule, Condition):
        return str(Rule((rule,)))
    return str(rule.rule if isinstance(rule, Subgroup) else rule)


def _several(given: object) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
