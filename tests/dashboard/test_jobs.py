import threading

import pytest
from flask import Flask

from sdviz.dashboard.service import jobs as jobs_module
from sdviz.dashboard.service.jobs import Jobs, Status
from sdviz.dashboard.service.results import result_cache
from sdviz.errors import SdvizError


@pytest.fixture
def jobs():
    running = Jobs(result_cache(Flask("test"), 10_000), at_once=2)
    yield running
    running.close()


class Endless:
    """A search that runs until it is let finish or is cancelled."""

    def __init__(self):
        self.started, self.finish, self.ended = (threading.Event() for _ in range(3))
        self.runs = 0

    def __call__(self, progress):
        self.runs += 1
        try:
            progress.report("Working", 0.5)
            self.started.set()
            while not self.finish.wait(0.002):
                progress.check()
            return "found"
        finally:
            self.ended.set()


def test_one_tab_cannot_cancel_anothers_search_and_the_result_is_cached(jobs):
    task = Endless()
    jobs.want("first", {"key": task})
    assert task.started.wait(30)
    assert jobs.want("second", {"key": task}) == Status("running", "Working", 0.5)
    jobs.want("first", {})
    task.finish.set()
    assert jobs.want("second", {"key": task}, patience=30).state == "done"
    assert jobs.want("third", {"key": task}).state == "done"
    assert (jobs.result("key"), task.runs) == ("found", 1)


def test_a_search_that_nobody_wants_stops(jobs):
    task = Endless()
    jobs.want("tab", {"old": task})
    assert task.started.wait(30)
    jobs.want("tab", {"new": lambda progress: "other"}, patience=30)
    assert task.ended.wait(30)
    assert (jobs.result("old"), jobs.result("new")) == (None, "other")


def test_a_closed_tabs_search_stops(jobs, monkeypatch):
    task = Endless()
    jobs.want("tab", {"key": task})
    assert task.started.wait(30)
    monkeypatch.setattr(jobs_module, "_ABANDONED_SECONDS", 0)
    assert task.ended.wait(30)
    assert jobs.result("key") is None


def test_bad_input_is_explained_and_a_fault_logs_no_value(jobs, caplog):
    def failing(error):
        def task(progress):
            raise error

        return jobs.want("tab", {repr(error): task}, patience=30)

    assert failing(SdvizError("Choose one.")) == Status("failed", "Choose one.")
    assert "Something went wrong" in failing(KeyError("patient 4711")).text
    assert "KeyError" in caplog.text
    assert "4711" not in caplog.text


def test_results_are_bounded_by_size_and_the_longest_unused_goes(jobs):
    for key in "abc":
        jobs.want("tab", {key: lambda progress: bytes(4_000)}, patience=30)
        jobs.result("a")
    assert [jobs.result(key) is not None for key in "abc"] == [True, False, True]
