"""In the style of CGBA-SD: rules evolved for support × confidence, and their intervals then tuned.

The grammar derives a list of genes on different columns, so a rule is held as that list. Bounds
are the index's round cut-offs.
"""

import random
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from sdviz.core.arrays import Floats, Mask
from sdviz.search.examples import Examples, generator
from sdviz.search.findings import Findings, collect, why_none_listed
from sdviz.search.index import BitIndex, Counted, in_order
from sdviz.search.settings import Settings
from sdviz.search.space import ABOVE, AT_MOST, EQUAL

MIN_CONFIDENCE = 0.7
_FIRST_RATE, _RATE_STEP, _LEAST_RATE = 0.5, 0.02, 0.1
_EXAMPLES = 1_000
# Fitness falls this steeply below the confidence limit. Without that, the population settles on
# wide rules that can never be listed.
_SHORTFALL_POWER = 4


class Gene(NamedTuple):
    """A column's bins `low` to `high`, or on a column of levels its condition `low` = `high`."""

    column: int
    low: int
    high: int


Genes = tuple[Gene, ...]


class Scored(NamedTuple):
    """Tuples compare best first: the fitter rule, then the shorter, then in a fixed order."""

    unfitness: float
    length: int
    genes: Genes
    tp: int
    fp: int
    admissible: bool
    cover: bytes


def cgba(index: BitIndex, settings: Settings) -> Findings:
    found, why_empty = Counted.none(2 * settings.depth), ""
    if len(index):
        breeder = Breeder(index, settings)
        tuned = breeder.evolve()
        found = breeder.counted([rule.genes for rule in _elite(tuned)])
        every = breeder.counted([rule.genes for rule in tuned])
        every = every.take(np.flatnonzero(index.reportable(every, settings)))
        confidences = _confidence(every).tolist()
        why_empty = why_none_listed("confidence", breeder.limit, confidences)
    findings = collect(index, found, False, settings.lists_distinct, settings.depth)
    return replace(findings, why_empty=why_empty)


def _confidence(found: Counted) -> Floats:
    confidence: Floats = found.tp / np.maximum(found.tp + found.fp, 1)
    return confidence


def _elite(rules: list[Scored]) -> list[Scored]:
    return _unlike([rule for rule in rules if rule.admissible])


def _unlike(rules: list[Scored]) -> list[Scored]:
    """The best of the rules with one cover, or with overlapping genes on the same columns."""
    kept: list[Scored] = []
    covers: set[bytes] = set()
    by_columns: dict[tuple[int, ...], list[Genes]] = {}
    for rule in sorted(set(rules)):
        rivals = by_columns.setdefault(tuple(gene.column for gene in rule.genes), [])
        if rule.cover not in covers and not any(_overlap(rule.genes, other) for other in rivals):
            kept.append(rule)
            covers.add(rule.cover)
            rivals.append(rule.genes)
    return kept


def _overlap(one: Genes, other: Genes) -> bool:
    return all(a.low <= b.high and b.low <= a.high for a, b in zip(one, other, strict=True))


class Breeder:
    """One run: its random numbers, and the scores of the rules seen so far."""

    def __init__(self, index: BitIndex, settings: Settings) -> None:
        self.index, self.settings = index, settings
        self.limit = MIN_CONFIDENCE if settings.min_confidence is None else settings.min_confidence
        rng = generator(settings.seed)
        self._examples = Examples(index).draw(rng, _EXAMPLES)
        # Single draws are far quicker from Python's generator.
        self._random = random.Random(int(rng.integers(2**62)))
        self._starts: list[int] = index.starts.tolist()
        # The last bin of each numeric column, and 0 for a column of levels.
        self._last = [len(s) // 2 if s.ops[0] == AT_MOST else 0 for s in index.spaces]
        self._seen: dict[Genes, Scored] = {}

    def evolve(self) -> list[Scored]:
        """The elite and the last population, tuned."""
        size, generations = self.settings.population, self.settings.generations
        report = self.index.workers.progress.report
        population = sorted(self.score([self._newborn() for _ in range(size)]))
        elite, crossover = _elite(population), _FIRST_RATE
        for generation in range(generations):
            report("Evolving rules", generation / generations)
            offspring = self.score(self._offspring(population, crossover))
            elite = _elite(elite + offspring)[:size]
            before, population = population, sorted({*population, *offspring, *elite})[:size]
            # While fitness rises, recombine what there is; when it stalls, mutate more.
            step = _RATE_STEP if _mean_fitness(population) > _mean_fitness(before) else -_RATE_STEP
            crossover = min(max(crossover + step, _LEAST_RATE), 1 - _LEAST_RATE)
        finalists, tuned = sorted({*elite, *_unlike(population)}), []
        for done, rule in enumerate(finalists):
            report("Tuning intervals", done / len(finalists))
            tuned.append(self.tune(rule.genes))
        return self.score(tuned)

    def score(self, rules: list[Genes]) -> list[Scored]:
        if new := [genes for genes in dict.fromkeys(rules) if genes not in self._seen]:
            found = self.counted(new)
            fitness, admissible = self._merit(found)
            covers = (
                blake2b(bits.tobytes(), digest_size=16) for bits in self.index.covers(found.rules)
            )
            columns = (fitness.tolist(), found.tp.tolist(), found.fp.tolist(), admissible.tolist())
            for genes, cover, fit, tp, fp, good in zip(new, covers, *columns, strict=True):
                self._seen[genes] = Scored(-fit, len(genes), genes, tp, fp, good, cover.digest())
        return [self._seen[genes] for genes in rules]

    def counted(self, rules: list[Genes]) -> Counted:
        width = 2 * self.settings.depth
        rows = [[*self._conditions(genes), *[-1] * width][:width] for genes in rules]
        numbers = in_order(np.array(rows, dtype=np.int64).reshape(-1, width), width)
        return Counted(numbers, *self.index.count(numbers))

    def tune(self, genes: Genes) -> Genes:
        """Move one bound at a time to its best cut-off, until no move is a gain.

        Meeting the limits on confidence and TP outweighs any fitness.
        """
        bounds = [(i, up) for i, g in enumerate(genes) if self._last[g.column] for up in (0, 1)]
        settled = turn = 0
        while settled < len(bounds):
            place, upper = bounds[turn % len(bounds)]
            moved = self._best_bound(genes, place, bool(upper))
            settled, turn = settled + 1 if moved == genes[place] else 1, turn + 1
            genes = (*genes[:place], moved, *genes[place + 1 :])
        return genes

    def _best_bound(self, genes: Genes, place: int, upper: bool) -> Gene:
        gene = genes[place]
        start, last = self._starts[gene.column], self._last[gene.column]
        # Candidates run from the open end inwards.
        if upper:
            bins, opened = np.arange(last, gene.low - 1, -1), gene._replace(high=last)
            bound, now = start + 2 * bins + AT_MOST, last - gene.high
        else:
            bins, opened = np.arange(gene.high + 1), gene._replace(low=0)
            bound, now = start + 2 * (bins - 1) + ABOVE, gene.low
        bound[0] = -1
        others = self._conditions((*genes[:place], opened, *genes[place + 1 :]))
        rules = np.empty((len(bins), len(others) + 1), np.int64)
        rules[:, :-1], rules[:, -1] = others, bound
        found = Counted(rules, *self.index.count(rules))
        fitness, admissible = self._merit(found)
        merit = fitness + admissible
        if merit[now] == merit.max():
            return gene
        best = np.flatnonzero(merit == merit.max())
        # Of equally good bounds: none at all, or else the one with most room on either side.
        chosen = int(bins[best[len(best) // 2] if best[0] else 0])
        return gene._replace(high=chosen) if upper else gene._replace(low=chosen)

    def _merit(self, found: Counted) -> tuple[Floats, Mask]:
        """Each rule's fitness, which is below 1, and whether it may be listed."""
        confidence = _confidence(found)
        # A rule that leaves nobody out would otherwise crowd out the groups of a common class.
        fitness = np.where(self.index.selective(found), found.tp * confidence, 0)
        if self.limit:
            fitness *= np.minimum(confidence / self.limit, 1) ** _SHORTFALL_POWER
        admissible = (confidence > self.limit) & self.index.reportable(found, self.settings)
        return fitness / sum(self.index.totals), admissible

    def _conditions(self, genes: Genes) -> list[int]:
        numbers = []
        for column, low, high in genes:
            start, last = self._starts[column], self._last[column]
            if not last:
                numbers.append(start + low)
            if last and low:
                numbers.append(start + 2 * (low - 1) + ABOVE)
            if high < last:
                numbers.append(start + 2 * high + AT_MOST)
        return numbers

    def _newborn(self) -> Genes:
        """A rule that one positive row meets."""
        example, count = self._random.randrange(_EXAMPLES), len(self._starts)
        length = self._random.randint(1, min(self.settings.depth, count))
        columns = sorted(self._random.sample(range(count), length))
        return tuple(gene for column in columns for gene in self._gene(column, example))

    def _gene(self, column: int, example: int) -> Genes:
        """A random gene that the example meets, or none if it meets no condition there."""
        at, space = int(self._examples[example, column]), self.index.spaces[column]
        if at < 0:
            return ()
        if last := self._last[column]:
            return (Gene(column, self._random.randint(0, at), self._random.randint(at, last)),)
        met = np.flatnonzero((space.bins == at) == (space.ops == EQUAL)).tolist()
        return tuple(Gene(column, i, i) for i in self._random.sample(met, min(len(met), 1)))

    def _offspring(self, population: list[Scored], crossover: float) -> list[Genes]:
        """The chance of a mutation is 1 − `crossover`."""
        chance, size = self._random.random, self.settings.population
        genes = list(dict.fromkeys(gene for rule in population for gene in rule.genes))
        reach = {one.genes[0]: one.tp + one.fp for one in self.score([(g,) for g in genes])}
        children: list[Genes] = []
        while len(children) < size:
            # The population is in order of merit, so the earlier of two wins their tournament.
            a, b = (population[int(min(chance(), chance()) * len(population))].genes for _ in "ab")
            if a and b and chance() < crossover:
                narrow, wide = min(a, key=reach.__getitem__), max(b, key=reach.__getitem__)
                a, b = _exchanged(a, (narrow,), (wide,)), _exchanged(b, (wide,), (narrow,))
            children += [
                child if chance() < crossover else self._mutated(child) for child in (a, b)
            ]
        return children[:size]

    def _mutated(self, genes: Genes) -> Genes:
        """Redraw a gene on its column or on any, add one, or drop one."""
        if not genes:
            return self._newborn()
        moves = ["redraw", "replace"]
        moves += ["add"] * (len(genes) < self.settings.depth) + ["drop"] * (len(genes) > 1)
        move, old = self._random.choice(moves), self._random.choice(genes)
        column = old.column if move == "redraw" else self._random.randrange(len(self._starts))
        new = () if move == "drop" else self._gene(column, self._random.randrange(_EXAMPLES))
        return _exchanged(genes, () if move == "add" else (old,), new)


def _exchanged(genes: Genes, out: Genes, new: Genes) -> Genes:
    """A new gene also displaces the one on its own column."""
    by_column = {gene.column: gene for gene in (*(g for g in genes if g not in out), *new)}
    return tuple(sorted(by_column.values()))


def _mean_fitness(rules: list[Scored]) -> float:
    return -sum(rule.unfitness for rule in rules) / len(rules)
