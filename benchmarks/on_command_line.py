"""The commands, each in a fresh process: Python's start, the imports and reading are included."""

import sys
from collections.abc import Callable
from functools import partial

from benchmarks.case import Case, Feature
from benchmarks.in_python import depth_for
from benchmarks.timing import Timing, run_command
from sdviz.search.methods import METHODS

TITLE = "Command line"

_SEARCH_AND_HULLS = """
import sys, sdviz
from concurrent.futures import ThreadPoolExecutor
table, pool = sdviz.read_table(sys.argv[1]), ThreadPoolExecutor()
for job in [pool.submit(call, table, *sys.argv[2:]) for call in (sdviz.mine, sdviz.hull)]:
    job.result()
"""


def _python(*arguments: object) -> Timing:
    return run_command(sys.executable, *arguments)[0]


def _sdviz(*arguments: object) -> Timing:
    return _python("-m", "sdviz", *arguments)


def _at_once(case: Case) -> Callable[[], Timing]:
    """As the server runs them, for the peak memory."""
    return partial(_python, "-c", _SEARCH_AND_HULLS, case.source.path, *case.question.values())


def command(name: str, *options: object) -> Feature:
    """A command that takes the table's file and its question."""

    def prepare(case: Case) -> Callable[[], Timing]:
        question = [f"--{key}={value}" for key, value in case.question.items() if value is not None]
        return partial(_sdviz, name, case.source.path, *question, *options)

    return prepare


def in_series(feature: Feature) -> Feature:
    """Only on the tables that differ in length: on the others it would add nothing to Python's."""
    return lambda case: feature(case) if case.source.rows else None


def _searching(method: str) -> Feature:
    return lambda c: command("mine", f"--method={method}", f"--depth={depth_for(c, method)}")(c)


def _report(case: Case) -> Callable[[], Timing]:
    study, file, output = case.report_files
    return partial(_sdviz, "report", study, file, "-o", output)


FEATURES: dict[str, Feature] = {
    "--help": lambda case: partial(_sdviz, "--help") if case.source.name == "heart" else None,
    "inspect": in_series(lambda case: partial(_sdviz, "inspect", case.source.path)),
    "mine, guided": command("mine"),
    **{f"mine, {name}": in_series(_searching(name)) for name in METHODS if name != "guided"},
    "hull": in_series(command("hull")),
    "check": in_series(lambda case: command("check", f"--rule={case.rule}")(case)),
    "search within": in_series(lambda case: command("mine", f"--start={case.rule}")(case)),
    "crossval, 3 folds": in_series(command("crossval", "--folds=3")),
    "100 shuffles, depth 1": in_series(command("mine", "--depth=1", "--permutations=100")),
    "report": in_series(_report),
    "a script: search and hulls at once": in_series(_at_once),
}
