"""What a cross-validation returns: each run's counts, and their means."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

import pandas as pd

from sdviz.core.measures import normalised_wracc
from sdviz.core.rule import Rule
from sdviz.display import Display, Grid, Tabular


@dataclass(frozen=True)
class Means:
    """Normalised unusualness (0.5 is no effect), TP/Pos and TP/(TP + FP). None if undefined."""

    unusualness: float | None
    sensitivity: float | None
    confidence: float | None


@dataclass(frozen=True)
class PartCounts:
    """The size of a training or held-out part, and each rule's (TP, FP) in it."""

    positives: int
    negatives: int
    covered: tuple[tuple[int, int], ...]

    @property
    def means(self) -> Means:
        """Over the rules. One that covers nobody has no confidence, and is left out of that."""
        pos, neg = self.positives, self.negatives
        return Means(
            _mean(float(normalised_wracc(tp, fp, pos, neg)) for tp, fp in self.covered),
            _mean(tp / pos for tp, _ in self.covered),
            _mean(tp / (tp + fp) for tp, fp in self.covered if tp + fp),
        )


@dataclass(frozen=True)
class Run:
    """One search: for the class `positive`, with `fold` (counted from 0) held out."""

    positive: str
    fold: int
    rules: tuple[Rule, ...]
    training: PartCounts
    held_out: PartCounts

    def to_dict(self) -> dict[str, object]:
        return {
            "positive": self.positive,
            "fold": self.fold,
            "rules": [str(rule) for rule in self.rules],
            "training": asdict(self.training.means),
            "held_out": asdict(self.held_out.means),
        }


@dataclass(frozen=True, repr=False)
class CrossValidation(Tabular):
    """Means are taken over a run's rules, and then over the runs that returned any."""

    folds: int
    unit: str
    runs: tuple[Run, ...]
    notices: tuple[str, ...] = ()

    @property
    def held_out(self) -> Means:
        return _overall([run.held_out.means for run in self.runs])

    @property
    def training(self) -> Means:
        return _overall([run.training.means for run in self.runs])

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(run.positive for run in self.runs))

    @property
    def empty_runs(self) -> int:
        return sum(not run.rules for run in self.runs)

    @property
    def rule_count(self) -> int:
        return sum(len(run.rules) for run in self.runs)

    @property
    def rules_covering_nobody(self) -> int:
        """Rules that cover none of their held-out units."""
        return sum(run.held_out.covered.count((0, 0)) for run in self.runs)

    def to_dict(self) -> dict[str, object]:
        """What `--json` prints."""
        return {
            "folds": self.folds,
            "unit": self.unit,
            "classes": list(self.classes),
            "empty_runs": self.empty_runs,
            "rule_count": self.rule_count,
            "rules_covering_nobody": self.rules_covering_nobody,
            "held_out": asdict(self.held_out),
            "training": asdict(self.training),
            "notices": list(self.notices),
            "runs": [run.to_dict() for run in self.runs],
        }

    def to_frame(self) -> pd.DataFrame:
        """One row for each run, with the means of its rules. An undefined mean is NaN."""
        runs = [{"positive": r.positive, "fold": r.fold, "rules": len(r.rules)} for r in self.runs]
        means = [
            pd.DataFrame(
                [asdict(getattr(run, part).means) for run in self.runs], dtype=float
            ).add_prefix(f"{part}_")
            for part in ("held_out", "training")
        ]
        return pd.concat([pd.DataFrame(runs), *means], axis=1)

    def display(self) -> Display:
        heading = f"{self.folds} folds, split by {self.unit}, for {' and for '.join(self.classes)}."
        rows = [
            [name, *("–" if mean is None else f"{mean:.3f}" for mean in asdict(means).values())]
            for name, means in (("held out", self.held_out), ("training", self.training))
        ]
        notes = [
            f"Rules: {self.rule_count:,} from {len(self.runs):,} runs. "
            "Unusualness is normalised: 0.5 is no effect, and 1 is perfect.",
            f"Empty runs, which are left out of the means: {self.empty_runs:,}.",
        ]
        if self.rules_covering_nobody:
            notes.append(
                "Rules that cover nobody held out, which are left out of its confidence: "
                f"{self.rules_covering_nobody:,}."
            )
        grid = Grid(["", *asdict(self.held_out)], rows, words=(0,))
        return Display([heading], [grid], self.notices, notes)


def _overall(runs: Sequence[Means]) -> Means:
    return Means(
        _mean(run.unusualness for run in runs),
        _mean(run.sensitivity for run in runs),
        _mean(run.confidence for run in runs),
    )


def _mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
