"""Seeded tables in which no value says anything about the outcome `y`, and their false alarms."""

import numpy as np
import pandas as pd

from sdviz.core.significance import LEVEL, log_rules_tried
from sdviz.evidence.permutation import shuffle_test
from sdviz.evidence.shuffles import best_log_p, make_plan
from sdviz.search.space import chosen_space
from sdviz.search.work import Progress


def noise(rng, rows):
    """Four measurements that go together, and three signs."""
    frail = rng.normal(size=rows)
    table = pd.DataFrame({f"lab{i}": (frail + rng.normal(size=rows)).round(1) for i in range(4)})
    for i in range(3):
        table[f"sign{i}"] = rng.choice(list("abcd")[: i + 2], rows)
    return table


def complete(rng, patients, rate=0.3):
    return noise(rng, patients).assign(y=rng.permutation(patients) < rate * patients)


def with_gaps(rng, table, if_ill, if_well, panel=False):
    """Each measurement is taken with these chances, or as a `panel` all at once."""
    chance = np.where(table.y, if_ill, if_well)[:, None]
    taken = rng.random((len(table), 1 if panel else 4)) < chance
    for i in range(4):
        table[f"lab{i}"] = table[f"lab{i}"].where(taken[:, 0 if panel else i])
    return table


def visits(rng, patients):
    """The ill have six visits on average, and the others three."""
    ill = rng.permutation(patients) < 0.4 * patients
    bag = np.arange(patients).repeat(1 + rng.poisson(np.where(ill, 5, 2)))
    return noise(rng, len(bag)).assign(bag=bag, y=ill[bag])


def equal_visits(rng, patients, rate=0.4):
    ill = rng.permutation(patients) < rate * patients
    bag = np.arange(patients).repeat(5)
    return noise(rng, len(bag)).assign(bag=bag, y=ill[bag])


NULLS = {
    "no gaps": complete,
    "random gaps": lambda rng, n: with_gaps(rng, complete(rng, n), 0.8, 0.8),
    "rare outcome, tests mostly for the ill": lambda rng, n: with_gaps(
        rng, complete(rng, n, 0.1), 0.95, 0.15
    ),
    "rare outcome, a panel mostly for the ill": lambda rng, n: with_gaps(
        rng, complete(rng, n, 0.1), 0.95, 0.1, panel=True
    ),
    "tests mostly for the well": lambda rng, n: with_gaps(rng, complete(rng, n, 0.5), 0.3, 0.9),
    "bags of unequal size": visits,
    "bags, tests mostly for the ill": lambda rng, n: with_gaps(rng, visits(rng, n), 0.9, 0.4),
    "equal bags, tests mostly for the ill": lambda rng, n: with_gaps(
        rng, equal_visits(rng, n), 0.9, 0.4
    ),
    "equal bags, the same with a rare outcome": lambda rng, n: with_gaps(
        rng, equal_visits(rng, n, 0.1), 0.9, 0.4
    ),
}


def plan_for(cohort, settings):
    spaces = [chosen_space(cohort, name, settings) for name in cohort.analysable]
    min_tp = settings.min_tp_for(cohort.census)
    return make_plan(cohort, [s for s in spaces if len(s)], settings.depth, min_tp, Progress())


def any_rule_significant(cohort, settings, shuffles):
    """By the permutation p and by the adjusted p, of all the rules searched, listed or not.

    For bags with gaps the second errs towards yes: an exact test can still raise the adjusted p.
    """
    # Dealt in this order, the outcome is the real one.
    real = np.argsort(~cohort.positive)[None].astype(np.int32)
    best = list(enumerate(best_log_p(plan_for(cohort, settings), real, Progress())[0][:, 0], 1))
    calibration = shuffle_test(cohort, settings, shuffles).calibration
    writable, depth = cohort.writable_conditions, settings.depth
    return (
        min(calibration.p(log_p, k) for k, log_p in best) < LEVEL,
        min(log_p + log_rules_tried(writable, k, depth) for k, log_p in best) < np.log(LEVEL),
    )
