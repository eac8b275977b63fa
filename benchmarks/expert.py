"""Time the expert's loop on a made-up table of 30 attributes: `python benchmarks/expert.py [ROWS]`.

Each figure is the median of five calls on a ready cohort, after one call that loads the kernels.
"""

import statistics
import sys
import timeit

import numpy as np
import pandas as pd

from sdviz.analysis.cases import RETRIEVALS, cases
from sdviz.analysis.contributions import contributions, cut_off_curve
from sdviz.analysis.covering import coverage, weighted_covering
from sdviz.analysis.factors import factors
from sdviz.analysis.members import members
from sdviz.analysis.scoring.mistakes import error_cohort, firings
from sdviz.analysis.scoring.running import run_score
from sdviz.analysis.scoring.score import Score, ScoreRule
from sdviz.core.cohort import make_cohort
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.search.methods import run
from sdviz.search.settings import Settings
from sdviz.tables.export import csv_bytes
from sdviz.tables.frames import as_table

RULE = "lab_0 > 90 AND lab_1 > 85 AND sign_0 != a"


def patients(rows: int) -> pd.DataFrame:
    """22 measurements with gaps that all rise with the illness, and 8 categories."""
    random = np.random.default_rng(0)
    ill = random.random(rows) < 0.4
    columns = {"ill": np.where(ill, "ill", "well")}
    for number in range(22):
        values = random.normal(100 + 5 * ill, 20).round(number % 3)
        columns[f"lab_{number}"] = np.where(random.random(rows) < 0.05, np.nan, values)
    for number in range(8):
        columns[f"sign_{number}"] = random.choice(list("abcdefghij")[: number + 3], rows)
    return pd.DataFrame(columns)


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    cohort = make_cohort(as_table(patients(rows)), Question("ill", "ill"))
    rule = parse_rule(RULE, cohort.schema)
    query = factors(cohort, rule).query
    rules = [parse_rule(f"lab_{i} > 100 AND lab_{i + 1} > 90", cohort.schema) for i in range(20)]
    score = Score(tuple(ScoreRule("ill", f"{each} OR NOT sign_7 != b", 5) for each in rules))
    scored = run_score(cohort, score)
    errors = error_cohort(scored)
    steps = {
        "contributions": lambda: contributions(cohort, rule),
        "cut-off curve": lambda: cut_off_curve(cohort, rule, 1),
        "factors": lambda: factors(cohort, rule),
        **{
            f"cases, {name}": lambda name=name: cases(cohort, rule, query, 5, name)
            for name in RETRIEVALS
        },
        "members": lambda: members(cohort, rule),
        "covering, 3 of 20": lambda: weighted_covering(cohort, rules),
        "coverage of 5": lambda: coverage(cohort, rules[:5]),
        "search within": lambda: run(cohort, Settings(start=RULE)),
        "score of 20 rules": lambda: run_score(cohort, score),
        "error cohort": lambda: error_cohort(scored),
        "firings": lambda: firings(scored, errors, rule),
        "export of the table": lambda: csv_bytes(cohort.table.frame),
    }
    print(f"{rows:,} rows, {len(cohort.columns)} attributes, a query of {len(query)} factors")
    for name, step in steps.items():
        seconds = statistics.median(timeit.repeat(step, number=1, repeat=6)[1:])
        print(f"{name:<22}{seconds * 1000:>8.0f} ms")


if __name__ == "__main__":
    main()
