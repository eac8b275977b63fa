"""Reading a points score and running it on a table."""

from os import PathLike
from pathlib import Path
from typing import Unpack

import pandas as pd

from sdviz.analysis.scoring import mistakes, running
from sdviz.analysis.scoring.files import parse_score
from sdviz.analysis.scoring.score import Score
from sdviz.api.arguments import Asked, RuleLike, cohort_of, rule_of
from sdviz.api.shown.scores import FiringsTable, ScoreRunTable
from sdviz.api.shown.wrapping import widened
from sdviz.errors import SdvizError


def read_score(path: str | PathLike[str]) -> Score:
    """Read a CSV file of diagnosis, condition and points. `parse_score` reads the text itself."""
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise SdvizError(
            f"{path}: It cannot be opened ({error.strerror}). Check its name and folder."
        ) from None
    return parse_score(content)


def run_score(
    table: pd.DataFrame,
    score: Score,
    target: str,
    positive: str | float | None = None,
    *,
    diagnosis: str | None = None,
    **asked: Unpack[Asked],
) -> ScoreRunTable:
    """Count the score's false alarms and misses for a diagnosis: by default, the positive class."""
    cohort = cohort_of(table, target, positive, asked)
    return widened(ScoreRunTable, running.run_score(cohort, score, diagnosis))


def firings(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    *,
    errors: mistakes.ScoreErrors,
    **asked: Unpack[Asked],
) -> FiringsTable:
    """How often each of the score's rules fires among the errors in a group."""
    run = errors.run(cohort_of(table, target, positive, asked))
    cohort = mistakes.error_cohort(run, errors.kind, errors.restricted)
    return FiringsTable.of(mistakes.firings(run, cohort, rule_of(cohort, rule)), cohort.census)
