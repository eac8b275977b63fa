"""The test against chance: how often the whole search does as well on a shuffled outcome."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from sdviz.core.arrays import Floats
from sdviz.core.cohort import Census, Cohort
from sdviz.core.rule import Rule
from sdviz.core.significance import LEVEL, log_p, log_rules_tried
from sdviz.core.subgroup import Subgroup
from sdviz.evidence import shuffles as shuffling
from sdviz.evidence.calibration import Calibration
from sdviz.evidence.executors import Executor, Threads
from sdviz.evidence.folds import require_seed
from sdviz.evidence.region import chance_region
from sdviz.evidence.searched import SearchedColumn
from sdviz.search.effort import AN_HOUR, TooLong
from sdviz.search.exhaustive import exhaustive_cost
from sdviz.search.guided import BUDGET
from sdviz.search.index import count_cost
from sdviz.search.methods import method_named
from sdviz.search.settings import Settings, require_count
from sdviz.search.space import ColumnSpace, chosen_space
from sdviz.search.work import Progress

SHUFFLES = 1000
MOST_SHUFFLES = 100_000
_MOST_BYTES = 2**30


@dataclass(frozen=True, eq=False)
class Chance:
    """What the shuffles reached, or else `why_not`. It holds nothing for each row.

    `region` is the (FP, TP) boundary above which any searched rule has a permutation p below 0.05.
    """

    shuffles: int
    seed: int
    why_not: str = ""
    region: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    _census: Census | None = field(default=None, repr=False)
    _stratified: bool = field(default=False, repr=False)
    _min_tp: int = field(default=0, repr=False)
    _columns: dict[str, SearchedColumn] = field(default_factory=dict, repr=False)
    calibration: Calibration | None = field(default=None, repr=False)

    @property
    def region_caption(self) -> str:
        if not self.region:
            return ""
        return (
            f"Any searched group above this region has a permutation p below {LEVEL:g} "
            f"({self.shuffles:,} shuffles); inside it a group may be chance, and its own p decides."
        )

    def judge(self, cohort: Cohort | None, subgroup: Subgroup) -> Subgroup:
        """The subgroup with its permutation p, or with the reason why it has none.

        The cohort is needed, and its rows read, only for bags that differ in size or in known
        rows: their counts are taken stratum by stratum.
        """
        if self.calibration is None:
            return _untested(subgroup, self.why_not)
        if subgroup.census != self._census:
            raise ValueError("The shuffles were made for another cohort.")
        length = self._length(subgroup.rule)
        if isinstance(length, str):
            return _untested(subgroup, length)
        if length > (depth := len(self.calibration.best)):
            reason = f"The rule has {length} conditions, and the search stops at {depth}."
            return _untested(subgroup, f"{reason} Raise the depth to test it.")
        if subgroup.tp < self._min_tp:
            reason = f"The search leaves out groups with fewer than {self._min_tp:,} TP."
            return _untested(
                subgroup, reason + " Lower the least TP to test it." * (subgroup.tp > 0)
            )
        if self._stratified:
            if cohort is None:
                raise ValueError("Judging a group of bags takes their cohort.")
            (observed,) = log_p(cohort.tally(subgroup.rule))
        else:
            known = (subgroup.known_positives, subgroup.known_negatives)
            (observed,) = shuffling.fisher_log_p(subgroup.tp, subgroup.fp, *known)
        p = self.calibration.p(observed, max(length, 1))
        return replace(subgroup, p_permutation=p, why_no_permutation="")

    def _length(self, rule: Rule) -> int | str:
        """The searched conditions that the rule amounts to, or why it is outside the search."""
        total = 0
        for name in rule.columns:
            part = [condition for condition in rule.conditions if condition.column == name]
            column = self._columns.get(name)
            if column is None or (length := column.length(part)) is None:
                is_cut = column is not None and column.space.cuts is not None
                is_cut &= all(condition.op[0] in "<>" for condition in part)
                remedy = " Use a searched cut-off, or search all cut-offs." * is_cut
                return f"'{Rule(tuple(part))}' is not among the conditions searched.{remedy}"
            total += length
        return total


def _untested(subgroup: Subgroup, why: str) -> Subgroup:
    return replace(subgroup, p_permutation=None, why_no_permutation=why)


def why_untestable(cohort: Cohort, settings: Settings) -> str:
    """Why the search cannot be repeated on shuffles, with the remedy. Empty if it can."""
    spaces = _spaces(cohort, settings, Progress())
    return spaces if isinstance(spaces, str) else ""


def shuffle_test(
    cohort: Cohort,
    settings: Settings,
    shuffles: int = SHUFFLES,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Chance:
    """Repeat the search over every analysable column, ticked or not, on shuffled outcomes."""
    require_count("permutations", shuffles, MOST_SHUFFLES)
    require_seed(settings.seed)
    shuffles, seed, progress = int(shuffles), int(settings.seed), progress or Progress()
    spaces = _spaces(cohort, settings, progress)
    if isinstance(spaces, str):
        return Chance(shuffles, seed, spaces)
    if 1 / (shuffles + 1) >= LEVEL:
        few = f"With {shuffles} shuffle{'s' * (shuffles > 1)}, no p can fall below {LEVEL:g}."
        return Chance(shuffles, seed, f"{few} Use {SHUFFLES:,}.")
    _require_patience(cohort, spaces, settings, shuffles)

    census, units, depth = cohort.census, len(cohort.positive), settings.depth
    min_tp = int(settings.min_tp_for(census))
    plan = shuffling.make_plan(cohort, spaces, depth, min_tp, progress)
    batches = shuffling.batches(units, shuffles)
    done = (executor or Threads()).map(
        partial(_shuffle, seed),
        plan,
        [(f"Searching {shuffles:,} shuffles", batch) for batch in batches],
        progress,
        shuffling.batch_bytes(units, batches[0]),
    )
    tried = [log_rules_tried(len(plan.covers.bits), k, depth) for k in range(1, depth + 1)]
    calibration = Calibration.of(np.hstack([best for best, _ in done]), np.array(tried))
    (reach,) = (reach for _, reach in done if reach is not None)
    region = chance_region(census, reach, calibration.critical_log_p())
    columns = {space.column.name: SearchedColumn.of(cohort, space) for space in spaces}
    stratified = cohort.is_stratified
    return Chance(shuffles, seed, "", region, census, stratified, min_tp, columns, calibration)


def _shuffle(
    seed: int, plan: shuffling.Plan, numbers: range, progress: Progress
) -> tuple[Floats, shuffling.Reach | None]:
    orders = shuffling.shuffled_orders(len(plan.positive), seed, numbers)
    best, reach = shuffling.best_log_p(plan, orders, progress)
    # The reach is the same in every batch, and can be large.
    return best, None if numbers.start else reach


def _spaces(cohort: Cohort, settings: Settings, progress: Progress) -> list[ColumnSpace] | str:
    """The conditions on every analysable column, or why they cannot all be tried."""
    method = method_named(settings.method)
    if settings.start is not None:
        return (
            "A search within a group cannot be repeated on shuffles, as the group was chosen "
            "with the outcome in view. Search without a starting group."
        )
    if settings.method not in ("guided", "sdmap"):
        return (
            f"The method '{method.title}' does not try every rule, and the test against chance "
            "needs one that does. Use the guided search or the exhaustive top k."
        )
    if settings.discretise == "fayyad-irani":
        return (
            "Fayyad-Irani intervals are fitted to the outcome, so each shuffle would have other "
            "ones. Use cut-offs or equal-frequency intervals."
        )
    spaces, conditions, rows = [], 0, int(cohort.sizes.sum())
    for name in cohort.analysable:
        progress.check()
        spaces.append(chosen_space(cohort, name, settings))
        conditions += len(spaces[-1])
        cost = exhaustive_cost(conditions, settings.depth, count_cost(cohort))
        if (settings.method == "guided" and cost > BUDGET) or conditions * rows > 8 * _MOST_BYTES:
            return (
                "The test against chance tries every rule on every attribute, chosen or not, and "
                "here there are too many. Use fewer conditions in a rule, or fewer cut-offs."
            )
    if not conditions:
        return "No attribute gives a condition to search. Lower the least TP, or add attributes."
    return [space for space in spaces if len(space)]


def _require_patience(
    cohort: Cohort, spaces: list[ColumnSpace], settings: Settings, shuffles: int
) -> None:
    def hours(depth: int) -> float:
        return shuffling.shuffling_cost(cohort, spaces, depth, shuffles) / AN_HOUR

    if not settings.force and hours(settings.depth) > 1:
        quick = [depth for depth in range(1, settings.depth) if hours(depth) < 0.05]
        raise TooManyShuffles(hours(settings.depth), {"depth": quick[-1]} if quick else {})


class TooManyShuffles(TooLong):
    """Unticking attributes, which shortens a search, would not help here."""

    def __init__(self, hours: float, smaller: dict[str, int]) -> None:
        super().__init__(hours, smaller)
        depth = f" or depth {smaller['depth']}" if smaller else ""
        summary = f"The test against chance could take hours or more. Use fewer shuffles{depth}"
        self.args = (str(self).replace(self.summary, summary),)
        self.summary = summary
