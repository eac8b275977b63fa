"""Whether a group holds in patients who had no part in finding it."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sdviz.core.arrays import Mask
from sdviz.core.cohort import Cohort
from sdviz.core.rule import Rule
from sdviz.core.significance import LEVEL
from sdviz.errors import SdvizError, listing
from sdviz.evidence.estimates import Estimates, estimates
from sdviz.tables.schema import Table
from sdviz.tables.subset import subset, with_levels_of

HOLDS = "Holds in the hold-out"
NOT_SHOWN = "Not confirmed in the hold-out: could be chance, or too few patients"
NOBODY = "Not estimable: the rule covers nobody in the hold-out"
# Equal rows in two files are one patient if they are this much commoner than within one file.
_TELLING = 3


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


def unseen(
    held: Table, explored: Cohort, other_file: bool, used: Collection[str]
) -> tuple[Table, list[str]]:
    """The held-out table as it can be compared, and what the reader must know of that.

    Explored patients are left out. In another file, a value that the explored table never has may
    be another spelling of any level, and so is taken as unknown. That is said of the outcome and
    of the columns `used`.
    """
    if not len(held.frame):
        raise SdvizError("It has no rows.")
    seen = np.zeros(len(held.frame), dtype=bool)
    if other_file:
        seen |= _repeated_rows(held, explored.table)
    if explored.bag:
        theirs, ours = (t.frame[t.schema.column(explored.bag).name] for t in (held, explored.table))
        seen |= theirs.astype(str).isin(pd.Series(ours.unique()).astype(str)).to_numpy()
    known_by = f"their {explored.bag}" if explored.bag else "equal rows"
    if seen.all():
        raise SdvizError(f"All its patients are also among those explored, to judge by {known_by}.")
    warnings = []
    if seen.any():
        held = subset(held, ~seen)
        warnings.append(
            f"{seen.sum():,} rows of the hold-out belong to patients who were explored, to judge "
            f"by {known_by}, and are left out of it."
        )
    held, strange = with_levels_of(held, explored.schema, only=other_file)
    return held, warnings + [
        f"In the hold-out, '{name}' has {listing(levels, 5)}, which the explored table has not. "
        "These count as unknown. If they are other spellings, correct the file."
        for name, levels in strange.items()
        if name in (*explored.outcome_columns, *used)
    ]


def _repeated_rows(second: Table, explored: Table) -> Mask:
    """The rows that equal an explored row in every shared column, unless chance explains them."""
    kinds = {column.name: column.kind for column in explored.schema.columns}
    shared = [c.name for c in second.schema.columns if kinds.get(c.name) == c.kind]
    if not shared:
        return np.zeros(len(second.frame), dtype=bool)
    numbers = {name: float for name in shared if kinds[name] == "numeric"}
    theirs, ours = (
        pd.util.hash_pandas_object(table.frame[shared].astype(numbers), index=False)
        for table in (second, explored)
    )
    repeated = theirs.isin(ours)
    telling = repeated.mean() > _TELLING * ours.duplicated(keep=False).mean()
    return (repeated & bool(telling)).to_numpy()
