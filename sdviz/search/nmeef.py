"""NMEEF-SD: fuzzy rules evolved by NSGA-II for sensitivity and unusualness.

A rule has one gene for each column: the number of a label or level there, or -1 for unused.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sdviz.core.arrays import Floats, Ints, Mask
from sdviz.core.measures import normalised_wracc
from sdviz.core.rule import Rule
from sdviz.search.examples import Examples, generator
from sdviz.search.findings import Findings, FrontRule, Pareto, collect, why_none_listed
from sdviz.search.fuzzy import fuzzy_confidence
from sdviz.search.index import BitIndex, Counted, in_order
from sdviz.search.pareto import crowding_distances, front_numbers
from sdviz.search.settings import Settings

MIN_CONFIDENCE = 0.6
_CROSSOVER, _MUTATION, _MUTATION_DROPS = 0.6, 0.1, 6 / 11
_SHORT_AT_FIRST = 0.75
# The share of the budget without a newly covered positive after which the population is rebuilt.
_PATIENCE = 0.05


def nmeef(index: BitIndex, settings: Settings) -> Findings:
    """List the rules of the last Pareto front whose fuzzy confidence is above the limit."""
    limit = MIN_CONFIDENCE if settings.min_confidence is None else settings.min_confidence
    found = Counted.none(settings.depth)
    if len(index):
        rules = _Evolution(index, settings).run()
        found = Counted(rules, *index.count(rules))
        found = found.take(np.flatnonzero(index.reportable(found, settings)))
    front = collect(index, found, False, False)
    words = {number: _words(index, number) for number in front.conditions}
    groups = replace(front, words=words).every(normalised_wracc)
    confidences = [_confidence(index, rule[rule >= 0]) for rule in front.rules]
    sure = np.flatnonzero(np.array(confidences) > limit)
    listed = Counted(front.rules, *front.counts[:2]).take(sure)
    spaces = (index.locate(number)[0] for number in sorted(front.conditions))
    pareto = Pareto(
        tuple(map(FrontRule, groups, confidences)),
        {space.column.name: space.labels for space in spaces if space.labels},
        limit,
    )
    return replace(
        collect(index, listed, False, settings.lists_distinct),
        words=words,
        pareto=pareto,
        why_empty=why_none_listed("fuzzy confidence", limit, confidences) if len(index) else "",
    )


def _words(index: BitIndex, number: int) -> str:
    space, label = index.locate(number)
    if space.labels is None:
        return Rule(space.selector(label)).in_words(index.cohort.schema)
    return f"{space.column.title} is {space.labels.names[label]}"


def _confidence(index: BitIndex, rule: Ints) -> float:
    cohort = index.cohort
    memberships = [
        space.labels.membership(i, cohort.values(space.column.name))
        if space.labels
        else (space.binned(cohort) == space.bins[i]).astype(np.float64)
        for space, i in map(index.locate, rule)
    ]
    return fuzzy_confidence(cohort, memberships)


class _Population(NamedTuple):
    """Best first: by front, and within a front the least crowded."""

    genes: Ints
    rules: Ints
    scores: Floats
    fronts: Ints

    def distinct_front(self) -> Ints:
        """Where the first front's rules are, each once."""
        places = {self.rules[i].tobytes(): i for i in np.flatnonzero(self.fronts == 0)}
        return np.array(list(places.values()))


class _Evolution:
    def __init__(self, index: BitIndex, settings: Settings) -> None:
        self.index, self.depth = index, settings.depth
        self.size, self.budget = settings.population, settings.evaluations
        self.rng = generator(settings.seed)
        self.examples = Examples(index)
        self.choices = np.array([len(space) for space in index.spaces])
        self.spent = 0

    def run(self) -> Ints:
        """The rules of the last first front."""
        population = self._joined(None, np.arange(0), self._initial())
        covered, gained_at = self._covered(population), self.spent
        while self.spent < self.budget:
            self.index.workers.progress.report("Evolving fuzzy rules", self.spent / self.budget)
            if self.spent - gained_at > _PATIENCE * self.budget:
                kept = population.distinct_front()
                fresh = self._around_examples(max(self.size - len(kept), 1), ~covered)
                population, gained_at = self._joined(population, kept, fresh), self.spent
            else:
                everyone = np.arange(self.size)
                population = self._joined(population, everyone, self._offspring(population.genes))
            before, covered = covered, self._covered(population)
            if (covered & ~before).any():
                gained_at = self.spent
        rules: Ints = population.rules[population.distinct_front()]
        return rules

    def _joined(self, old: _Population | None, kept: Ints, genes: Ints) -> _Population:
        """Score new rules, and let them compete with the `kept` old ones."""
        self.spent += len(genes)
        rules = in_order(np.where(genes >= 0, genes + self.index.starts, -1), self.depth)
        tp, fp = self.index.count(rules)
        pos, neg = self.index.totals
        scores = np.column_stack([tp / pos, normalised_wracc(tp, fp, pos, neg)])
        scores[rules[:, 0] < 0] = 0
        if old is not None:
            genes = np.concatenate([old.genes[kept], genes])
            rules = np.concatenate([old.rules[kept], rules])
            scores = np.concatenate([old.scores[kept], scores])
        fronts = front_numbers(scores)
        best = np.lexsort((-crowding_distances(scores, fronts), fronts))[: self.size]
        return _Population(genes[best], rules[best], scores[best], fronts[best])

    def _covered(self, population: _Population) -> Mask:
        return self.index.covered_positives(population.rules[population.fronts == 0])

    def _initial(self) -> Ints:
        short = round(_SHORT_AT_FIRST * self.size)
        labels = self.rng.integers(self.choices, size=(short, len(self.choices)))
        others = self.rng.integers(-1, self.choices, size=(self.size - short, len(self.choices)))
        return np.concatenate([self._shortened(labels, 0.25), self._trimmed(others, self.depth)])

    def _around_examples(self, count: int, uncovered: Mask) -> Ints:
        bins = self.examples.draw(self.rng, count, uncovered)
        genes = np.empty(bins.shape, np.int64)
        for column, space in enumerate(self.index.spaces):
            # A missing value, and a level too rare to be indexed, leave the gene unused.
            gene_of = np.full(space.bin_count + 1, -1)
            gene_of[space.bins] = np.arange(len(space))
            genes[:, column] = gene_of[bins[:, column]]
        return self._shortened(genes, 0.5)

    def _offspring(self, parents: Ints) -> Ints:
        rng, columns = self.rng, len(self.choices)
        pairs = (self.size + 1) // 2
        # The population is in order of merit, so the earlier of two wins their tournament.
        mothers, fathers = parents[rng.integers(self.size, size=(2, 2, pairs)).min(axis=0)]
        start, stop = np.sort(rng.integers(columns + 1, size=(2, pairs, 1)), axis=0)
        places = np.arange(columns)
        swapped = (start <= places) & (places < stop) & (rng.random((pairs, 1)) < _CROSSOVER)
        children = np.concatenate(
            [np.where(swapped, fathers, mothers), np.where(swapped, mothers, fathers)]
        )[: self.size]
        # At the full rate for each gene, a wide table would add many conditions to every child.
        child, column = np.nonzero(rng.random(children.shape) < min(_MUTATION, 1 / columns))
        dropped = rng.random(len(child)) < _MUTATION_DROPS
        children[child, column] = np.where(dropped, -1, rng.integers(self.choices[column]))
        too_long = (children >= 0).sum(axis=1) > self.depth
        children[too_long] = self._trimmed(children[too_long], self.depth)
        return children

    def _shortened(self, genes: Ints, share: float) -> Ints:
        """Rules of random lengths, up to this share of the columns."""
        longest = min(self.depth, max(1, round(share * len(self.choices))))
        return self._trimmed(genes, self.rng.integers(1, longest + 1, size=(len(genes), 1)))

    def _trimmed(self, genes: Ints, most: Ints | int) -> Ints:
        """Keep a random `most` of each rule's used genes."""
        lots = self.rng.random(genes.shape) + (genes < 0)
        return np.where(lots.argsort(axis=1).argsort(axis=1) < most, genes, -1)
