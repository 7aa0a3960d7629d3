import os
import signal
import threading
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from everestdb.engine import executors, shards
from everestdb.engine.executors import open_executor
from everestdb.errors import EverestError, InputError


class Table(NamedTuple):
    values: np.ndarray
    label: str


@pytest.fixture(params=["threads", "dask"])
def executor(request):
    scheduler = request.getfixturevalue("cluster").scheduler_address if request.param == "dask" else None
    with open_executor(2, scheduler) as executor:
        yield executor


def test_results_come_in_order_with_arguments_intact(executor):
    def look_up(task, table):
        time.sleep(0.05 if task[0] == 0 else 0)
        return table.label, int(table.values[task[0]]), table.values.flags.writeable

    results = executor.map(look_up, [(n, "x") for n in range(40)], Table(np.arange(40) ** 2, "squares"))
    assert list(results) == [("squares", n**2, True) for n in range(40)]


def test_an_array_changed_between_maps_is_seen_changed(executor):
    values = np.zeros(3)
    for wanted in [0, 3, 3]:
        assert list(executor.map(lambda _, values: values.sum(), [0], values)) == [wanted]
        values[:] = 1


def test_a_failure_reaches_the_caller(executor):
    with pytest.raises(ZeroDivisionError):
        list(executor.map(lambda n: 1 / n, [2, 1, 0]))


def test_tasks_are_drawn_only_a_little_ahead(executor):
    tasks = iter(range(1000))
    next(executor.map(abs, tasks))
    assert next(tasks) == 2 * executors.LOOK_AHEAD


def test_threads_run_side_by_side():
    both = threading.Barrier(2, timeout=30)
    with open_executor(2) as executor:
        assert sorted(executor.map(lambda _: both.wait(), range(2))) == [0, 1]


@pytest.fixture
def tiny_shards(monkeypatch):
    monkeypatch.setattr(shards, "MIN_BYTES", 500)
    monkeypatch.setattr(shards, "SHARD_BYTES", 300)


def scratch_files(cluster):
    folders = [Path(worker["local_directory"]) for worker in cluster.scheduler_info["workers"].values()]
    return [file for folder in folders for file in folder.glob("everestdb-*/*")]


def test_workers_map_large_arrays_from_files_that_go_with_the_work(cluster, tiny_shards):
    def described(_, table, small):
        return table.values.tolist(), table.values.flags.writeable, small.tolist()

    with open_executor(scheduler=cluster.scheduler_address) as executor:
        for values in (np.arange(100).reshape(50, 2), np.arange(200).reshape(2, 100).T):
            results = list(executor.map(described, range(4), Table(values, "large"), np.arange(3)))
            assert results == [(values.tolist(), True, [0, 1, 2])] * 4
            assert [file.stat().st_size for file in scratch_files(cluster)] == [values.nbytes] * 2
    assert not scratch_files(cluster)


def test_a_worker_that_cannot_store_an_array_is_reported(cluster, tiny_shards):
    with open_executor(scheduler=cluster.scheduler_address) as executor:
        list(executor.map(lambda n, values: n, [0], np.arange(100)))
        folder = (file := scratch_files(cluster)[0]).parent
        file.unlink()
        folder.rmdir()
        folder.touch()
        with pytest.raises(EverestError, match="cannot write to its scratch folder"):
            list(executor.map(lambda n, values: n, [0], np.arange(100)))


def test_shared_arguments_survive_the_death_of_every_worker(cluster, tiny_shards):
    with open_executor(scheduler=cluster.scheduler_address) as executor:
        results = executor.map(lambda n, values: (values[n], os.getpid()), range(100), np.arange(100))
        first = next(results)
        killed = [worker.pid for worker in cluster.workers.values()]
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        values, pids = zip(first, *results, strict=True)
    assert list(values) == list(range(100))
    assert pids[0] in killed and pids[-1] not in killed


def test_workers_of_another_version_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(executors, "_installed_version", lambda: "99")
    with open_executor(scheduler=cluster.scheduler_address) as executor, pytest.raises(InputError, match="not 99"):
        list(executor.map(abs, [1]))


def test_a_scheduler_that_goes_away(start_cluster, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 1)
    with start_cluster(n_workers=1, processes=False) as cluster:
        address = cluster.scheduler_address
        with open_executor(scheduler=address) as executor:
            results = executor.map(abs, range(100))
            next(results)
            cluster.close()
            with pytest.raises(EverestError, match="cluster was lost"):
                list(results)
    with pytest.raises(InputError, match="No Dask scheduler answers"), open_executor(scheduler=address):
        pass
