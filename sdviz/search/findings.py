"""What a search leaves behind: a pool of rules with all that ranking needs, and no rows."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from sdviz.core.arrays import Floats, Ints, Mask
from sdviz.core.cohort import Census
from sdviz.core.condition import Condition
from sdviz.core.measures import Measure
from sdviz.core.rule import Rule
from sdviz.core.significance import LEVEL
from sdviz.core.subgroup import Subgroup
from sdviz.search.fuzzy import Labels
from sdviz.search.index import BitIndex, Counted, tie_breaks, without

# A condition earns its place by removing this share of the units, with a p below this.
LEAST_REMOVED = 0.05
MOST_P = 0.001
# A list shorter than this is filled out with rules that pass at these p, the stricter first.
FEWEST_LISTED = 5
LOOSER_P = (MOST_P, 0.01)
# Rules whose true positives overlap this much (Jaccard) describe the same group.
MOST_OVERLAP = 0.5
# A rule with this share of its true positives inside another needs this many times its odds.
_INSIDE, _RICHER_ODDS = 0.9, 1.5


class FrontRule(NamedTuple):
    """The subgroup's `quality` is its normalised unusualness."""

    subgroup: Subgroup
    fuzzy_confidence: float


@dataclass(frozen=True)
class Pareto:
    """A fuzzy search's last front, and the labels of each numeric column used in it.

    Only the rules whose fuzzy confidence is above `min_confidence` are listed.
    """

    front: tuple[FrontRule, ...]
    labels: dict[str, Labels]
    min_confidence: float


@dataclass(frozen=True, eq=False)
class Findings:
    """Rules are in tie-break order. Rows of `counts` are TP, FP, known Pos and known Neg.

    `earned` marks rules whose every condition earns its place, and `overlapping` holds a packed
    row of bits for each rule. Both are None unless the list is to be distinct. `looser` marks those
    that pass at each of `LOOSER_P`. Every rule begins with the conditions in `start`. `conditions`
    gives what each number in `rules` is printed as, and `words` its fuzzy wording. `why_empty` is
    the method's own reason, should it list none.
    """

    census: Census
    exact: bool
    conditions: dict[int, tuple[Condition, ...]]
    rules: Ints
    counts: Ints
    log_p_adjusted: Floats
    earned: Mask | None = None
    overlapping: np.ndarray[tuple[int, ...], np.dtype[np.uint8]] | None = None
    looser: tuple[Mask, ...] = ()
    start: tuple[Condition, ...] = ()
    words: dict[int, str] = field(default_factory=dict)
    pareto: Pareto | None = None
    notices: tuple[str, ...] = ()
    why_empty: str = ""

    @property
    def is_fallback(self) -> bool:
        """No rule passed the distinct list's test, so the best few are listed all the same."""
        return self.earned is not None and len(self.rules) > 0 and not self.earned.any()

    def ranked(self, measure: Measure, top: int) -> list[Subgroup]:
        """The best rules by this measure. The cost does not depend on the table's rows."""
        qualities = self._qualities(measure)
        return [self._subgroup(i, qualities[i]) for i in self._listed(qualities, top)]

    def fillers(self, measure: Measure, top: int) -> list[int]:
        """The places in the ranking, from 1, of rules listed only because too few earned one."""
        if self.earned is None:
            return []
        listed = self._listed(self._qualities(measure), top)
        return [place for place, i in enumerate(listed, 1) if not self.earned[i]]

    def _listed(self, qualities: Floats, top: int) -> Ints:
        order = np.argsort(-qualities, kind="stable")
        if self.earned is None or self.overlapping is None:
            return order[:top]
        # Whatever `top` is, so that a shorter list is the head of a longer one.
        tiers = [(self.earned, max(top, FEWEST_LISTED))]
        tiers += [(passed, FEWEST_LISTED) for passed in self.looser]
        if self.is_fallback:
            tiers.append((np.ones_like(self.earned), FEWEST_LISTED))
        left, listed = order, list[int]()
        for passed, most in tiers:
            while len(listed) < most and len(offered := left[passed[left]]):
                listed.append(offered[0])
                left = left[np.unpackbits(self.overlapping[offered[0]])[left] == 0]
        return order[np.isin(order, listed)][:top]

    def best(self, measure: Measure) -> Subgroup | None:
        """The rule of highest quality, which a distinct list may leave out."""
        qualities = self._qualities(measure)
        return self._subgroup(int(qualities.argmax()), qualities.max()) if len(qualities) else None

    def every(self, measure: Measure) -> list[Subgroup]:
        """All the rules of the pool, unranked."""
        return [self._subgroup(i, quality) for i, quality in enumerate(self._qualities(measure))]

    def rule(self, i: int) -> Rule:
        selectors = (self.conditions[c] for c in self.rules[i].tolist() if c >= 0)
        return Rule(sum(selectors, self.start))

    def _qualities(self, measure: Measure) -> Floats:
        return measure(self.counts[0], self.counts[1], self.census.positives, self.census.negatives)

    def _subgroup(self, i: int, quality: float) -> Subgroup:
        tp, fp, pos, neg = self.counts[:, i].tolist()
        log_p_adjusted = float(self.log_p_adjusted[i])
        label = " AND ".join(self.words[c] for c in self.rules[i].tolist() if c in self.words)
        return Subgroup(
            self.rule(i), tp, fp, float(quality), log_p_adjusted, pos, neg, self.census, label
        )


def collect(
    index: BitIndex, found: Counted, exact: bool, distinct: bool, depth: int | None = None
) -> Findings:
    """Drop idle conditions and repeated rules, and test what remains.

    `depth` is that of the search, where it is not the width of the rules.
    """
    index.workers.progress.report("Testing the groups", 0.0)
    rules = _distinct_rows(index.simplified(_distinct_rows(found.rules)))
    counts, log_p = index.compare(rules, index.known[rules])
    selectors = {c: index.selector(c) for c in set(rules.ravel().tolist()) - {-1}}
    printed = [sum(len(selectors[c]) for c in rule if c >= 0) for rule in rules.tolist()]
    adjusted = index.cohort.log_p_adjusted(log_p, printed, depth or rules.shape[1])
    findings = Findings(index.cohort.census, exact, selectors, rules, counts, adjusted)
    return _with_distinct_list(index, findings) if distinct else findings


def why_none_listed(kind: str, limit: float, confidences: list[float]) -> str:
    """Why an evolutionary search lists nothing, given the confidences of its usable rules."""
    if not confidences:
        return (
            "The search ended with no rule that reaches the least TP and leaves someone out. "
            "Lower the least TP, or use another method."
        )
    if max(confidences) > limit:
        return ""
    return (
        f"No rule found has a {kind} above {limit:g}; the highest is "
        f"{math.floor(max(confidences) * 100) / 100:g}. Lower the minimum confidence, or use "
        "another method."
    )


def _distinct_rows(rules: Ints) -> Ints:
    """Each rule once, in tie-break order."""
    rules = rules[np.lexsort(tie_breaks(rules))]
    distinct: Ints = rules[np.diff(rules, axis=0, prepend=-2).any(axis=1)]
    return distinct


def _with_distinct_list(index: BitIndex, findings: Findings) -> Findings:
    rules, (tp, fp) = findings.rules, findings.counts[:2]
    weakest = _weakest_log_p(index, rules)
    # Among thousands of conditions, some noise passes a fixed p and would pad a real group.
    earned = weakest < math.log(min(MOST_P, 0.1 / max(len(index), 1)))
    shared = index.shared_positives(rules)
    overlapping = _overlapping(index, rules, shared, tp, fp)
    # A filler drawn from a confirmed group would borrow its verdict, whatever noise it adds.
    confirmed = findings.log_p_adjusted < math.log(LEVEL)
    overlapping |= confirmed[:, None] & ~earned & (shared >= MOST_OVERLAP * tp)
    return replace(
        findings,
        earned=earned,
        overlapping=np.packbits(overlapping, axis=1),
        looser=tuple(weakest < math.log(p) for p in LOOSER_P),
    )


def _weakest_log_p(index: BitIndex, rules: Ints) -> Floats:
    """Test each condition among the units that meet the others and have a value for it.

    One that removes too few counts as p = 1. A rule is tested no further once it fails every limit.
    """
    weakest = np.full(len(rules), -np.inf)
    for place in range(rules.shape[1]):
        tested = np.flatnonzero((weakest < math.log(max(LOOSER_P))) & (rules[:, place] >= 0))
        lot = rules[tested]
        counts, log_p = index.compare(lot, np.c_[without(lot, place), index.known[lot[:, place]]])
        size, among = counts[:2].sum(axis=0), counts[2:].sum(axis=0)
        log_p = np.where((among - size) / among >= LEAST_REMOVED, log_p, 0.0)
        weakest[tested] = np.maximum(weakest[tested], log_p)
    return weakest


def _overlapping(index: BitIndex, rules: Ints, shared: Ints, tp: Ints, fp: Ints) -> Mask:
    """Entry (a, b) says that rule b adds nothing to a list that has rule a."""
    overlapping: Mask = shared >= MOST_OVERLAP * (tp[:, None] + tp - shared)
    # `x > 25` is a small part of `x > 20`, yet it is the same finding at another cut-off.
    families = np.sort(np.append(index.family, -1)[rules], axis=1)
    form = np.unique(families, axis=0, return_inverse=True)[1]
    overlapping |= (form[:, None] == form) & (shared >= MOST_OVERLAP * np.minimum.outer(tp, tp))
    # In a large table, any slice of a group is a little richer than the group for some reason.
    no_richer = np.outer(fp, tp) <= _RICHER_ODDS * np.outer(tp, fp)
    overlapping |= (shared >= _INSIDE * tp) & no_richer
    return overlapping
