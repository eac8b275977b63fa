"""Whether a group holds in patients who had no part in finding it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sdviz.core.arrays import Mask
from sdviz.core.cohort import Cohort
from sdviz.core.rule import Rule
from sdviz.core.significance import LEVEL
from sdviz.errors import SdvizError
from sdviz.evidence.estimates import Estimates, estimates
from sdviz.tables.schema import Table
from sdviz.tables.subset import subset

HOLDS = "Holds in the hold-out"
NOT_SHOWN = "Not confirmed in the hold-out: could be chance, or too few patients"
NOBODY = "Not estimable: the rule covers nobody in the hold-out"
# Below this share of different rows, equal rows in two files may well be different patients.
_TELLING = 0.99


@dataclass(frozen=True)
class Replication:
    """`tests` is the number of groups that have been tried on held-out patients."""

    found: Estimates
    tests: int

    @property
    def log_p(self) -> float:
        """One-sided, with Bonferroni's correction."""
        return min(0.0, self.found.log_p + math.log(self.tests))

    @property
    def confirmed(self) -> bool:
        return self.log_p < math.log(LEVEL)

    @property
    def verdict(self) -> str:
        return NOBODY if not self.found.size else HOLDS if self.confirmed else NOT_SHOWN


def replicate(
    held: Cohort, rule: Rule, tests: int, is_cohort: bool = False, adjust_for: Iterable[str] = ()
) -> Replication:
    return Replication(estimates(held, rule, is_cohort, adjust_for), tests)


def without_explored(held: Table, seen: Mask | None) -> tuple[Table, list[str]]:
    """The hold-out without the rows `seen` among the explored, and a note if there were any."""
    if seen is None or not seen.any():
        return held, []
    if seen.all():
        raise SdvizError("All its patients are also among those explored.")
    left_out = (
        f"{seen.sum():,} rows of the hold-out belong to patients who were explored, and are left "
        "out of it."
    )
    return subset(held, ~seen), [left_out]


def in_known_bags(held: Table, explored: Table, bag: str) -> Mask:
    """The held-out rows of bags that also have explored rows."""
    return held.frame[bag].isin(explored.frame[bag].unique()).to_numpy()


def repeated_rows(second: Table, explored: Table) -> Mask:
    """The rows of a second file that equal an explored row in every column that they share."""
    kinds = {column.name: column.kind for column in explored.schema.columns}
    shared = [c.name for c in second.schema.columns if kinds.get(c.name) == c.kind]
    numbers = {name: float for name in shared if kinds[name] == "numeric"}
    theirs, ours = (
        pd.util.hash_pandas_object(table.frame[shared].astype(numbers), index=False)
        for table in (second, explored)
    )
    if ours.nunique() < _TELLING * len(ours):
        return np.zeros(len(theirs), dtype=bool)
    return theirs.isin(ours).to_numpy()
