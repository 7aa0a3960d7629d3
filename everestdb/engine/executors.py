"""An ordered parallel map, on this machine's threads or on a Dask cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from typing import Any, Protocol, TypeVar

from everestdb.engine import shards
from everestdb.engine.machine import available_cores
from everestdb.errors import EverestError, InputError

Result = TypeVar("Result")

# Tasks in flight for each thread: enough to ride out a slow one, few enough to bound the results held.
LOOK_AHEAD = 4
CONNECT_SECONDS = 30
SUPPLY_SECONDS = 2  # A result that takes longer may be waiting on a worker that has just joined.


class Executor(Protocol):
    def map(self, function: Callable[..., Result], tasks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        """`function(task, *shared)` for each task, with the results in order."""


@contextmanager
def open_executor(threads: int | None = None, scheduler: str | None = None) -> Iterator[Executor]:
    """Threads (by default one a core), or the Dask cluster whose scheduler has this address."""
    executor = DaskExecutor(scheduler) if scheduler else ThreadExecutor(threads or available_cores())
    try:
        yield executor
    finally:
        executor.close()


class ThreadExecutor:
    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads)

    def map(self, function: Callable[..., Result], tasks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        if self._threads == 1:  # With a worker, the caller's own work would take a second core.
            return (function(task, *shared) for task in tasks)
        futures = _ahead(lambda task: self._pool.submit(function, task, *shared), tasks, self._threads)
        return (future.result() for future in futures)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class DaskExecutor:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError(
                "--scheduler needs Dask, which is not installed.", hint="Install everestdb with its `cluster` extra."
            ) from error
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}.",
                hint="Give the address that `dask scheduler` prints, such as tcp://HOST:8786.",
            ) from error

    def map(self, function: Callable[..., Result], tasks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        def result_of(future: Any) -> Result:
            while True:
                try:
                    return future.result(SUPPLY_SECONDS)
                except TimeoutError:
                    if future.done():  # Not a wait that ran out, or one that only just did.
                        return future.result()
                    shards.supply(self._client, arrays)

        with _explaining_cluster_failures():
            self._client.wait_for_workers(1)  # The first may still be in a queue.
            (parcel, arrays), threads = shards.packed(shared), max(1, sum(self._client.nthreads().values()))
            shards.supply(self._client, arrays)
            # As a task and not by scatter, so that the scheduler can restore it even if every worker dies.
            sent = self._submit(partial(tuple, parcel))
            # A partial hides the task from Dask, which would otherwise search it for keys and rebuild its tuples.
            call = partial(_run_on_worker, _installed_version(), self._client.id, function)
            yield from map(result_of, _ahead(lambda task: self._submit(partial(call, task), sent), tasks, threads))

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                shards.supply(self._client, {})
        self._client.close()

    def _submit(self, function: Callable[..., Any], *futures: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *futures, pure=False)


@contextmanager
def _explaining_cluster_failures() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    resume = "run the same command again to resume."
    try:
        yield
    except KilledWorker as error:
        raise EverestError(
            "One task killed several Dask workers in a row.", hint=f"Give each worker more memory, then {resume}"
        ) from error
    except (CancelledError, ClosedClientError, OSError) as error:
        raise EverestError(f"The Dask cluster was lost ({error}).", hint=f"Start it, then {resume}") from error


@cache
def _installed_version() -> str:
    return version("everestdb")


def _run_on_worker(wanted_version: str, owner: str, function: Callable[..., Result], task: Any, parcel: Any) -> Result:
    if _installed_version() != wanted_version:
        raise InputError(
            f"A Dask worker has everestdb {_installed_version()}, not {wanted_version}.",
            hint="Start the workers from the same installation.",
        )
    return function(task, *shards.unpacked(parcel, owner))


def _ahead(submit: Callable[[Any], Any], tasks: Iterable[Any], threads: int) -> Iterator[Any]:
    """The tasks' futures in order, each once enough later ones have been submitted."""
    futures: deque[Any] = deque()
    try:
        for task in tasks:
            futures.append(submit(task))
            if len(futures) >= LOOK_AHEAD * threads:
                yield futures.popleft()
        while futures:
            yield futures.popleft()
    finally:
        for future in futures:
            future.cancel()
