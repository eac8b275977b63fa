"""The protocol of Luna et al. (2019) on their ten data sets, and on synthetic ones of their shapes.

FOLDER holds NAME.csv.gz for each set in PAPER, with the columns `bag`, the attributes and `class`.
Every setting below was fixed before any held-out figure was seen.
"""

import argparse
import statistics
import timeit
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import sdviz

# The paper has no least TP and no negations, and its unusualness ranks as WRAcc does.
_COMMON = {"measure": "wracc", "min_tp": 1, "negations": False}
_SDMAP = _COMMON | {"method": "sdmap", "min_support": 0.1, "depth": 3, "top": 3}
SETTINGS = {
    "sdmap, Fayyad-Irani": _SDMAP | {"discretise": "fayyad-irani"},
    "sdmap, equal frequency": _SDMAP | {"discretise": "equal-frequency", "bins": 10},
    "cgba": _COMMON | {"method": "cgba", "min_confidence": 0.7, "cuts": "all", "top": 1},
    # The first of the paper's label counts and confidence limits; its rules have no length limit.
    "nmeef": _COMMON
    | {"method": "nmeef", "fuzzy_labels": 3, "min_confidence": 0.6, "depth": 10, "top": 50},
    "guided": {"method": "guided", "measure": "wracc", "top": 1},
}
# Normalised unusualness in the paper's Tables 4, 6 and 9.
PAPER_METHODS = ("sdmap", "cgba", "nmeef")
PAPER = {
    "eastwest": (0.000, 0.575, 0.585),
    "elephant": (0.400, 0.648, 0.245),
    "fox": (0.325, 0.564, 0.238),
    "musk1": (0.338, 0.689, 0.700),
    "musk2": (0.500, 0.639, 0.677),
    "mutagenesis_atoms": (0.164, 0.582, 0.547),
    "mutagenesis_bonds": (0.321, 0.596, 0.680),
    "mutagenesis_chains": (0.222, 0.604, 0.690),
    "tiger": (0.267, 0.648, 0.324),
    "westeast": (0.000, 0.600, 0.580),
}
TRAINS = ["eastwest", "westeast"]
# Bags, attributes and the most instances in a bag, from its Table 2.
SHAPES = (
    *((400, 10, 8), (450, 10, 8), (500, 10, 8), (500, 6, 4), (450, 6, 4), (400, 6, 4)),
    *((3000, 8, 5), (4000, 7, 5), (5000, 4, 5), (3500, 9, 10), (4500, 5, 10)),
    *((150, 20, 3), (150, 40, 3), (200, 15, 3), (400, 35, 3)),
    *((30, 10, 5), (50, 8, 5), (70, 6, 5), (90, 10, 5), (100, 4, 5)),
)
PARTS = ("real", "synthetic", "timing")


def planted(seed: int, bags: int, attributes: int, largest: int) -> pd.DataFrame:
    """A bag is positive if one instance has a high x0 and a low x1, as about half of them do."""
    rng = np.random.default_rng(seed)
    bag = np.arange(bags).repeat(rng.integers(1, largest + 1, bags))
    tops = np.resize([100, 10, 5], attributes)
    table = pd.DataFrame(rng.uniform(1, tops, (len(bag), attributes)).round(1)).add_prefix("x")
    side = np.sqrt(1 - 0.5 ** (2 / (1 + largest)))
    meets = (table.x0 > 100 - 99 * side) & (table.x1 <= 1 + 9 * side)
    return table.assign(bag=bag, **{"class": meets.groupby(bag).transform("any").astype(int)})


def measured(table: pd.DataFrame, settings: dict[str, object], repeats: int) -> dict[str, float]:
    """Means over the non-empty runs. Each repeat draws other folds and another search seed."""
    runs = [
        run
        for seed in range(repeats)
        for run in sdviz.crossval(table, "class", bag="bag", folds=10, seed=seed, **settings).runs
    ]
    found = [run for run in runs if run.rules]
    return {
        "unusualness": _mean(run.held_out.means.unusualness for run in found),
        "sensitivity": _mean(run.held_out.means.sensitivity for run in found),
        "confidence": _mean(run.held_out.means.confidence for run in found),
        "training": _mean(run.training.means.unusualness for run in found),
        "class 1": _mean(r.held_out.means.unusualness for r in found if r.positive == "class = 1"),
        "empty as 0.5": _mean(r.held_out.means.unusualness if r.rules else 0.5 for r in runs),
        "empty as 0": _mean(run.held_out.means.unusualness or 0 for run in runs),
        "rules": _mean(len(run.rules) for run in found),
        "% empty": 100 * (1 - len(found) / len(runs)),
    }


def compare(tables: dict[str, pd.DataFrame], repeats: int) -> None:
    for title, settings in SETTINGS.items():
        rows = {name: measured(table, settings, repeats) for name, table in tables.items()}
        results = pd.DataFrame(rows).T
        real = tables.keys() == PAPER.keys()
        if real and settings["method"] in PAPER_METHODS:
            results["paper"] = pd.DataFrame(PAPER, index=PAPER_METHODS).loc[settings["method"]]
        means = {"mean": results.mean()}
        if real:
            means["mean without the trains"] = results.drop(TRAINS).mean()
        shown = pd.concat([results, pd.DataFrame(means).T])
        print(f"\n{title}: 10 folds, each class in turn, {repeats} repeat(s)")
        print(shown.to_string(float_format="{:.3f}".format, na_rep="–"), flush=True)


def time_musk2(table: pd.DataFrame) -> None:
    print("\nOne run on Musk2: the median of five, after one that loads the kernels")
    for title, settings in SETTINGS.items():
        search = partial(sdviz.mine, table, "class", 1, bag="bag", **settings)
        seconds = timeit.repeat(search, number=1, repeat=6)[1:]
        print(f"{title:24}{statistics.median(seconds):6.2f} s", flush=True)


def _mean(values: Iterable[float | None]) -> float:
    defined = [value for value in values if value is not None]
    return statistics.fmean(defined) if defined else np.nan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--repeats", type=int, default=10, help="the paper's is 10")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()

    def read(name: str) -> pd.DataFrame:
        return sdviz.read_table(options.folder / f"{name}.csv.gz")

    if "timing" in options.parts:
        time_musk2(read("musk2"))
    if "real" in options.parts:
        compare({name: read(name) for name in PAPER}, options.repeats)
    if "synthetic" in options.parts:
        tables = {f"ds-{n:02}": planted(n, *shape) for n, shape in enumerate(SHAPES, 1)}
        compare(tables, options.repeats)


if __name__ == "__main__":
    main()
