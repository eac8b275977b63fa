"""Sorting units into strata that are alike in chosen columns."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sdviz.core.arrays import Floats, Ints
from sdviz.core.cohort import Cohort
from sdviz.core.condition import is_known
from sdviz.core.parsing import analysable_column
from sdviz.core.rule import Rule, value_text
from sdviz.errors import SdvizError
from sdviz.search.cuts import roundest
from sdviz.tables.schema import Column

_FEWEST_BANDS, _MOST_BANDS = 5, 50
_UNITS_IN_BAND = 200
_MOST_CUTS_LISTED = 9


@dataclass(frozen=True, eq=False)
class Strata:
    """Each unit's stratum, or -1 where one of its values is missing.

    `titles` name what was stratified by, and `phrases` also say how.
    """

    of_unit: Ints
    columns: tuple[Column, ...]
    titles: tuple[str, ...]
    phrases: tuple[str, ...]


def stratify(cohort: Cohort, names: Iterable[str], rule: Rule) -> Strata | None:
    """By these columns, and by a bag's chances to meet the rule. None if there is neither.

    Numbers go into quintiles, and finer bands in a large cohort: there, the difference that
    remains within a quintile would be larger than the interval.
    """
    columns = tuple(dict.fromkeys(_adjuster(cohort, name) for name in names))
    by_size = cohort.is_stratified
    if not columns and not by_size:
        return None
    banded = max(1, sum(column.kind == "numeric" for column in columns) + by_size)
    affordable = round((len(cohort.positive) / _UNITS_IN_BAND) ** (1 / banded))
    bands = min(max(affordable, _FEWEST_BANDS), _MOST_BANDS)

    stratum = cohort.strata_for(rule.columns)[0].astype(np.int64)
    known = np.ones(len(stratum), dtype=bool)
    titles, phrases = [column.title for column in columns], []
    for column in columns:
        values = cohort.unit_values(column.name, "mean")
        present = is_known(values)
        known &= present
        phrase = column.title
        if cohort.has_repeats:
            phrase = f"a bag's {'mean' if column.kind == 'numeric' else 'commonest'} {phrase}"
        if column.kind == "numeric":
            cuts = _quantile_cuts(values[present], bands)
            values = np.searchsorted(cuts, values)
            phrase += f" ({_bands_in_words(cuts, column)})"
        codes = np.where(present, values, 0).astype(np.int64)
        stratum = pd.factorize(stratum * (codes.max() + 1) + codes, sort=True)[0]
        phrases.append(phrase)
    if cohort.patchy:
        titles.append("known rows per bag")
        phrases.append("the number of rows that have the rule's values")
    elif by_size:
        titles.append("bag size")
        phrases.append(f"bag size ({len(cohort.strata)} bands)")
    return Strata(np.where(known, stratum, -1), columns, tuple(titles), tuple(phrases))


def _adjuster(cohort: Cohort, name: str) -> Column:
    column = cohort.schema.column(name)
    if column.name in (*cohort.outcome_columns, cohort.bag):
        role = "the bag column" if column.name == cohort.bag else "the outcome"
        raise SdvizError(
            f"The odds ratio cannot be adjusted for '{column.name}', which is {role}. "
            "Choose other columns, such as age and sex."
        )
    return analysable_column(cohort.schema, column.name)


def _quantile_cuts(values: Floats, bands: int) -> list[float]:
    """Round upper bounds of all bands but the last. Ties stay together, by their middle rank."""
    distinct, counts = np.unique(values, return_counts=True)
    band = np.arange(len(distinct))
    if len(distinct) > bands:
        band = bands * (2 * counts.cumsum() - counts) // (2 * len(values))
    return [roundest(distinct[at], distinct[at + 1]) for at in np.flatnonzero(np.diff(band))]


def _bands_in_words(cuts: list[float], column: Column) -> str:
    if not cuts:
        return "one band"
    if len(cuts) > _MOST_CUTS_LISTED:
        return f"{len(cuts) + 1} bands, at its quantiles"
    bounds = ", ".join(map(value_text, cuts))
    return f"{len(cuts) + 1} bands: up to {bounds} {column.unit}".rstrip() + " and above"
