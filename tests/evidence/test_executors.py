import pickle
import socket
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster

import sdviz
from sdviz.api.arguments import cohort_of
from sdviz.evidence import cluster as on_cluster
from sdviz.evidence.executors import Threads, executor_for
from sdviz.evidence.permutation import shuffle_test
from sdviz.search.settings import Settings
from sdviz.search.work import Progress

CHD = ("diagnosis", "CHD")
LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
# Even without a dashboard, a scheduler opens a web port, by default on every interface.
LOOPBACK["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def test_threads_keep_the_order_and_pass_on_a_failure():
    def share(whole, parts, progress):
        return whole / parts

    assert Threads(3).map(share, 6, [("", n) for n in (1, 2, 3)], Progress(), 1) == [6, 3, 2]
    with pytest.raises(ZeroDivisionError):
        Threads(3).map(share, 6, [("", n) for n in (1, 0, 3)], Progress(), 1)


def test_a_cohort_survives_pickling(heart):
    cohort = cohort_of(heart, *CHD, {})
    sent = pickle.loads(pickle.dumps(cohort))
    assert sent.schema == sent.table.frame.attrs["sdviz"] == cohort.schema
    assert sent.schema.column("age").unit == "years"


def test_a_cluster_gives_the_numbers_of_threads_even_if_a_worker_stops(heart):
    cohort, settings = cohort_of(heart, *CHD, {}), Settings(depth=2)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        address = cluster.scheduler_address
        # Or a worker that finishes early might fetch the data again, to take over a job.
        cluster.sync(cluster.scheduler.extensions["stealing"].stop)
        keywords = {"depth": 2, "folds": 4}
        there = sdviz.crossval(heart, "diagnosis", scheduler=address, **keywords)
        assert there == sdviz.crossval(heart, "diagnosis", **keywords)
        # One worker got the data from the scheduler, and the other from that worker.
        received = client.run(lambda dask_worker: len(dask_worker.transfer_incoming_log))
        assert sum(received.values()) <= 1
        with pytest.raises(sdviz.SdvizError, match="could take"):
            sdviz.crossval(heart, *CHD, method="sdmap", depth=9, scheduler=address)

        class Stopping(Progress):
            stopped_at = None

            def report(self, step, fraction):
                if "shuffles" in step and fraction > 0 and self.stopped_at is None:
                    self.stopped_at = fraction
                    nanny = cluster.workers[0]
                    nanny.status = type(nanny.status).closing_gracefully  # or it starts another
                    cluster.sync(nanny.process.process.kill)

        progress = Stopping()
        with executor_for(address) as executor:
            there = shuffle_test(cohort, settings, 8_000, progress, executor)
        assert progress.stopped_at < 1
        assert len(client.nthreads()) == 1
    here = shuffle_test(cohort, settings, 8_000)
    assert np.array_equal(there.calibration.best, here.calibration.best)
    assert there.region == here.region


def test_a_scheduler_without_workers(heart, monkeypatch):
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as cluster,
        executor_for(cluster.scheduler_address) as executor,
    ):
        monkeypatch.setattr(on_cluster, "PATIENCE_SECONDS", 0.1)
        with pytest.raises(sdviz.SdvizError, match="has no worker"):
            shuffle_test(cohort_of(heart, *CHD, {}), Settings(depth=1), 50, executor=executor)


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(on_cluster, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(sdviz.SdvizError, match="No Dask scheduler"), executor_for(address):
            pass
    with pytest.raises(sdviz.SdvizError, match="not the address"), executor_for(""):
        pass


def test_without_dask(monkeypatch):
    monkeypatch.delitem(sys.modules, "sdviz.evidence.cluster")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(sdviz.SdvizError, match=r"sdviz\[cluster\]"), executor_for("unused"):
        pass
