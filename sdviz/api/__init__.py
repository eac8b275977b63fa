"""The calls that notebooks and the commands make."""

from sdviz.api.estimating import estimates
from sdviz.api.groups import (
    cases,
    contributions,
    coverage,
    cut_off_curve,
    factors,
    members,
    weighted_covering,
)
from sdviz.api.mining import check, crossval, hull, mine
from sdviz.api.scores import firings, read_score, run_score

__all__ = [
    "cases",
    "check",
    "contributions",
    "coverage",
    "crossval",
    "cut_off_curve",
    "estimates",
    "factors",
    "firings",
    "hull",
    "members",
    "mine",
    "read_score",
    "run_score",
    "weighted_covering",
]
