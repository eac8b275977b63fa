"""The server's kinds of job. Each has threads of its own, so that none holds up another."""

from flask import Flask

from sdviz.analysis.hulls import Hulls
from sdviz.dashboard.service.jobs import Jobs
from sdviz.dashboard.service.results import result_cache
from sdviz.evidence.executors import Executor
from sdviz.evidence.permutation import Chance
from sdviz.evidence.validation import CrossValidation
from sdviz.search.findings import Findings

_MB = 1_000_000


class Work:
    """Shuffles and folds run through `executor`, which is the local threads if None."""

    def __init__(self, server: Flask, executor: Executor | None) -> None:
        self.executor = executor
        self.searches: Jobs[Findings] = Jobs(result_cache(server, 200 * _MB), at_once=8)
        self.sweeps: Jobs[Hulls] = Jobs(result_cache(server, 20 * _MB), at_once=2)
        self.shuffles: Jobs[Chance] = Jobs(result_cache(server, 50 * _MB), at_once=2)
        self.folds: Jobs[CrossValidation] = Jobs(result_cache(server, 20 * _MB), at_once=2)
        self.reports: Jobs[bytes] = Jobs(result_cache(server, 50 * _MB), at_once=2)

    def close(self) -> None:
        for jobs in (self.searches, self.sweeps, self.shuffles, self.folds, self.reports):
            jobs.close()
