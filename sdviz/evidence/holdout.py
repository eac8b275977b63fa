"""Choosing the rows to set aside. No value of the outcome has a say in it."""

import re
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np
import pandas as pd

from sdviz.core import formats
from sdviz.core.arrays import Mask
from sdviz.core.parsing import parse_rule
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError
from sdviz.tables.schema import Column, Table

_DAY = re.compile(r"\b\d{4}-\d\d-\d\d\b")


@dataclass(frozen=True)
class Split:
    """A `share` drawn by `seed`, or the rows that meet `rule`.

    Rows with one value of `bag` stay together: a rule takes the bag if any of its rows meets it.
    """

    share: float | None = None
    seed: int = 0
    rule: str | None = None
    bag: str | None = None

    def __post_init__(self) -> None:
        if (self.share is None) == (self.rule is None):
            raise SdvizError("Set aside either a share, such as 0.3, or a rule.")
        if self.share is not None and not (isinstance(self.share, Real) and 0 < self.share < 1):
            raise SdvizError(f"The share must be above 0 and below 1, not {self.share!r}.")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise SdvizError(f"seed must be a whole number of 0 or more, not {self.seed!r}.")

    def __str__(self) -> str:
        units = f"values of {self.bag}" if self.bag else "rows"
        if self.rule is not None:
            return f"the {units} with {self.rule}"
        return f"a random {formats.percent(self.share)} of the {units} (seed {self.seed})"

    def held(self, table: Table) -> Mask:
        """The rows set aside. There may be none, but some always remain."""
        units = np.arange(len(table.frame))
        if self.bag:
            labels = table.frame[table.schema.column(self.bag).name]
            units = pd.factorize(labels, sort=True, use_na_sentinel=False)[0]
        chosen = np.zeros(units.max() + 1, dtype=bool)
        if self.share is None:
            rule, dated = _read(table, str(self.rule))
            chosen[units[rule.holds(dated)]] = True
        else:
            # Unlike Generator's methods, the raw stream is the same in every release of NumPy.
            draws = np.random.PCG64(self.seed).random_raw(len(chosen))
            chosen[np.argsort(draws, kind="stable")[: round(self.share * len(chosen))]] = True
        if chosen.all():
            raise SdvizError(f"Setting aside {self} would leave nobody to explore.")
        return chosen[units]

    def columns(self, table: Table) -> tuple[str, ...]:
        return _read(table, self.rule)[0].columns if self.rule else ()

    def checked(self, table: Table) -> Mask:
        """As `held`, for a split that is being chosen."""
        if not (held := self.held(table)).any():
            raise SdvizError(f"Setting aside {self} would hold out nobody.")
        return held


def _read(table: Table, text: str) -> tuple[Rule, Table]:
    """The rule, and the table to try it on.

    A period is a rule on a date, which is compared as the number YYYYMMDD.
    """
    dates = [
        column.name
        for column in table.schema.columns
        if column.kind == "date" and table.frame[column.name].dtype.kind == "M"
    ]
    if not any(table.schema.column(name).title.casefold() in text.casefold() for name in dates):
        return parse_rule(text, table.schema), table
    days = {name: table.frame[name].dt for name in dates}
    frame = table.frame.assign(
        **{name: 10_000.0 * day.year + 100 * day.month + day.day for name, day in days.items()}
    )
    columns = [
        Column(c.name, "numeric", label=c.label) if c.name in dates else c
        for c in table.schema.columns
    ]
    numbered = Table(frame, replace(table.schema, columns=tuple(columns)))
    digits = _DAY.sub(lambda day: day[0].replace("-", ""), text)
    hint = "Write a date as 2020-12-31."
    try:
        rule = parse_rule(digits, numbered.schema)
    except SdvizError as error:
        raise SdvizError(f"{error} {hint}") from None
    if any(c.column in dates and float(v) < 1e7 for c in rule.conditions for v in c.values):
        raise SdvizError(f"The rule '{text}' compares a date with a number. {hint}")
    return rule, numbered
