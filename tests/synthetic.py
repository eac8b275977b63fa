"""Seeded tables whose truth is known."""

import numpy as np
import pandas as pd

PLANTED = (
    {("age", ">"), ("smoker", "=")},
    {("bmi", ">"), ("glucose", ">")},
    {("hdl", "<="), ("sex", "="), ("pressure", ">")},
)


def planted_cohort(seed, rows):
    """Patients at 8% risk, with three groups at 75% and ten columns of noise."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(30, 86, rows),
            "smoker": rng.choice(["no", "yes"], rows, p=[0.7, 0.3]),
            "bmi": rng.normal(27, 4, rows).round(1),
            "glucose": rng.lognormal(4.6, 0.2, rows).round(),
            "hdl": rng.normal(50, 12, rows).round(),
            "sex": rng.choice(["female", "male"], rows),
            "pressure": rng.normal(130, 18, rows).round(),
        }
    )
    for i in range(6):
        table[f"lab{i}"] = np.where(
            rng.random(rows) < 0.05, np.nan, rng.normal(5, 1, rows).round(2)
        )
    for i in range(4):
        table[f"sign{i}"] = rng.choice(list("abcde")[: i + 2], rows)
    groups = [
        (table.age > 65) & (table.smoker == "yes"),
        (table.bmi > 29) & (table.glucose > 108),
        (table.hdl <= 48) & (table.sex == "male") & (table.pressure > 132),
    ]
    table["ill"] = rng.random(rows) < np.where(np.any(groups, axis=0), 0.75, 0.08)
    return table, groups


def small_table(seed):
    """A few rows with ties and gaps everywhere, small enough for brute force."""
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([12, 40, 150]))
    table = pd.DataFrame(
        {
            "a": rng.integers(0, 5, rows).astype(float),
            "b": rng.choice([-1.5, 0.001, 0.002, 7.25], rows),
            "c": pd.Categorical(rng.choice(list("pqrs"), rows)),
            "d": pd.Categorical(rng.choice(["no", "yes"], rows)),
            "e": rng.integers(0, 2, rows).astype(float),
        }
    )
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.15]))
    table["y"] = np.r_[0, 1, rng.random(rows - 2) < rng.uniform(0.2, 0.7)].astype(int)
    return table


def small_bags(seed):
    """The same, with rows dealt into bags, one of which spans several 64-bit words."""
    rng = np.random.default_rng(seed)
    table = pd.concat([small_table(seed + 100 * i) for i in range(3)], ignore_index=True)
    bag = np.r_[0, 1, rng.integers(0, 20, len(table) - 2)]
    table["bag"] = np.where(rng.random(len(table)) < 0.45, 5, bag)
    table.loc[:1, "bag"] = [0, 1]
    table["y"] = table.bag % 2
    return table.astype({"c": "category", "d": "category"})
