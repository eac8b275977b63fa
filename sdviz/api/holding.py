"""Setting patients aside before a search, and testing its groups on them afterwards."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Unpack

import pandas as pd

from sdviz.api.arguments import (
    AskedOfGroup,
    RuleLike,
    Rules,
    cohort_of,
    named,
    names_of,
    rule_of,
    subgroup_of,
    text_of,
)
from sdviz.api.notices import repeat_notices
from sdviz.api.shown.replications import Validated, Validation
from sdviz.core.cohort import Cohort
from sdviz.core.question import Question, bag_column
from sdviz.errors import SdvizError
from sdviz.evidence.estimates import estimates
from sdviz.evidence.holdout import Split
from sdviz.evidence.replication import (
    replicate,
    unseen,
)
from sdviz.search.settings import Settings
from sdviz.tables.frames import as_table
from sdviz.tables.schema import Table
from sdviz.tables.subset import subset


def set_aside(
    table: pd.DataFrame,
    share: float | None = None,
    rule: RuleLike | None = None,
    seed: int = 0,
    bag: str | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows to explore, and those held out: a random `share`, or the rows that meet `rule`.

    Rows keep their index. Those with one value of `bag`, by default the table's own bag column,
    stay together; `bag=""` splits rows regardless.
    """
    whole = as_table(table)
    together = bag_column(whole.schema, Question("", bag=bag))
    held = Split(share, seed, None if rule is None else text_of(rule), together).checked(whole)
    return subset(whole, ~held).frame, subset(whole, held).frame


def validate(
    table: pd.DataFrame,
    rules: Rules,
    target: str,
    positive: str | float | None = None,
    *,
    held_out: pd.DataFrame,
    tried: int | None = None,
    depth: int = Settings.depth,
    is_cohort: bool = False,
    adjust_for: str | Iterable[str] = (),
    **asked: Unpack[AskedOfGroup],
) -> Validation:
    """Each rule's estimates in `table`, where it was found, beside those in `held_out`.

    The hold-out's one-sided p is multiplied by `tried`: all the groups ever tested there, by
    default those given now. A group found in `table` keeps its verdict there, and any other rule
    is judged as if a search of this `depth` had found it. Explored patients are left out of the
    hold-out.
    """
    cohort, columns = cohort_of(table, target, positive, asked), names_of(adjust_for)
    depth = Settings(depth=depth).depth
    groups = {name: subgroup_of(cohort, rule, depth) for name, rule in named(rules).items()}
    least = len({str(group.rule) for group in groups.values()})
    tried = least if tried is None else tried
    if not isinstance(tried, Integral) or tried < least:
        raise SdvizError(
            f"tried must be a whole number of at least {least:,}, the groups given, not {tried!r}."
        )
    found = [estimates(cohort, group.rule, is_cohort, columns) for group in groups.values()]

    again = asked | {"columns": None, "ignore": (), "bag": cohort.bag or ""}
    if errors := asked.get("errors"):
        # A score excludes cases by their place in the explored table.
        again["errors"] = replace(errors, score=replace(errors.score, excluded=()))
    used = [*columns, *(name for group in groups.values() for name in group.rule.columns)]
    try:
        rest, notices = _unseen(as_table(held_out), cohort, used)
        held = cohort_of(rest.frame, target, positive, again)
        replications = [
            replicate(held, rule_of(held, group), tried, is_cohort, columns)
            for group in groups.values()
        ]
    except SdvizError as error:
        raise SdvizError(f"The hold-out cannot answer this question. {error}") from None
    return Validation(
        tuple(map(Validated, groups, groups.values(), found, replications)),
        cohort.census,
        held.census,
        tried,
        (*repeat_notices(cohort.table, cohort.census.unit), *notices),
    )


def _unseen(held: Table, cohort: Cohort, used: list[str]) -> tuple[Table, list[str]]:
    """Parts of one table share no index, and two files do."""
    other_file = bool(held.frame.index.isin(cohort.table.frame.index).any())
    if other_file and _is_part(held, cohort.table):
        raise SdvizError("All its patients are also among those explored.")
    return unseen(held, cohort, other_file, used)


def _is_part(held: Table, explored: Table) -> bool:
    """Every row is there too, under the same index. That tells even where many rows are alike."""
    shared = [name for name in held.frame.columns if name in explored.frame.columns]
    theirs, ours = (pd.util.hash_pandas_object(table.frame[shared]) for table in (held, explored))
    return bool(shared) and bool(theirs.isin(ours).all())
