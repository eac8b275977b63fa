"""Level, power and time of the test against chance: `python -m benchmarks.chance [PART ...]`.

The parts are level, power and time. Everything but the times is seeded.
"""

import sys
import time

import numpy as np

import sdviz
from sdviz.api.arguments import cohort_of
from sdviz.core.significance import LEVEL
from sdviz.evidence.permutation import SHUFFLES, shuffle_test
from sdviz.search.settings import Settings
from tests.evidence.null_cohorts import NULLS, any_rule_significant, noise

COHORTS = 200
FEW_SHUFFLES = 250
CUTS = 8


def level() -> None:
    print(f"Cohorts of 200, of {COHORTS}, in which any rule is significant: permutation, adjusted")
    for name, make in NULLS.items():
        alarms = []
        for seed in range(COHORTS):
            table = make(np.random.default_rng([1, seed]), 200)
            cohort = cohort_of(table, "y", True, {"bag": "bag" if "bag" in table else None})
            alarms.append(
                any_rule_significant(cohort, Settings(cuts=CUTS, seed=seed), FEW_SHUFFLES)
            )
        print(f"{name:<44}" + "".join(f"{share:>8.1%}" for share in np.mean(alarms, axis=0)))


def power() -> None:
    """A fifth of the patients are 60% ill, and the others 20%."""
    print(f"Cohorts, of {COHORTS}, in which the planted group is confirmed: permutation, adjusted")
    for rows in (100, 200, 500):
        found = []
        for seed in range(COHORTS):
            rng = np.random.default_rng([2, seed])
            table = noise(rng, rows)
            planted = ((table.lab0 > 0.3) & (table.sign0 == "a")).to_numpy()
            table["y"] = rng.random(rows) < np.where(planted, 0.6, 0.2)
            cohort = cohort_of(table, "y", True, {})
            listed = sdviz.mine(table, "y", True, cuts=CUTS, permutations=FEW_SHUFFLES, seed=seed)
            like = [g for g in listed if _jaccard(cohort.cover(g.rule), planted) >= 0.5]
            found.append([any(g.confirmed for g in like), any(g.p_adjusted < LEVEL for g in like)])
        print(f"{f'{rows} patients':<44}" + "".join(f"{s:>8.1%}" for s in np.mean(found, axis=0)))


def _jaccard(a: np.ndarray, b: np.ndarray) -> float:
    return (a & b).sum() / (a | b).sum()


def times() -> None:
    cohort = cohort_of(sdviz.example("heart"), "diagnosis", "CHD", {})
    shuffle_test(cohort, Settings(depth=1, cuts=1), 20)  # loads the kernels
    start = time.perf_counter()
    shuffle_test(cohort, Settings(), SHUFFLES)
    print(f"{SHUFFLES:,} shuffles of the heart data: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parts = {"level": level, "power": power, "time": times}
    for part in sys.argv[1:] or parts:
        parts[part]()
