"""An ordered parallel map, on this machine's threads or on a Dask cluster."""

import hashlib
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from importlib.metadata import version
from typing import Any, Protocol, TypeVar

from everestdb.engine.machine import available_cores
from everestdb.errors import EverestError, InputError

Result = TypeVar("Result")

# Tasks in flight for each thread: enough to ride out a slow one, few enough to bound the results held.
LOOK_AHEAD = 4
CONNECT_SECONDS = 30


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
        return _in_order(lambda task: self._pool.submit(function, task, *shared), tasks, self._threads)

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
        self._sent: dict[str, Any] = {}

    def map(self, function: Callable[..., Result], tasks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        with _explaining_cluster_failures():
            self._client.wait_for_workers(1)  # The first may still be in a queue.
            arguments, threads = self._send(shared), max(1, sum(self._client.nthreads().values()))
            # A partial hides the task from Dask, which would otherwise search it for keys and rebuild its tuples.
            call = partial(_run_on_worker, _installed_version(), function)
            yield from _in_order(lambda task: self._submit(partial(call, task), *arguments), tasks, threads)

    def close(self) -> None:
        self._client.close()

    def _send(self, shared: tuple[Any, ...]) -> list[Any]:
        """A future for each argument. One whose content the last map also used is not sent again.

        They travel as tasks, not by scatter, so the scheduler can restore them even if every worker dies.
        """
        earlier, self._sent = self._sent, {}
        futures = []
        for argument in shared:
            data = pickle.dumps(argument, pickle.HIGHEST_PROTOCOL)
            digest = hashlib.sha256(data).hexdigest()
            self._sent[digest] = earlier[digest] if digest in earlier else self._submit(partial(pickle.loads, data))
            futures.append(self._sent[digest])
        return futures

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


def _run_on_worker(wanted_version: str, function: Callable[..., Result], task: Any, *shared: Any) -> Result:
    if _installed_version() != wanted_version:
        raise InputError(
            f"A Dask worker has everestdb {_installed_version()}, not {wanted_version}.",
            hint="Start the workers from the same installation.",
        )
    return function(task, *shared)


def _in_order(submit: Callable[[Any], Any], tasks: Iterable[Any], threads: int) -> Iterator[Any]:
    futures: deque[Any] = deque()
    try:
        for task in tasks:
            futures.append(submit(task))
            if len(futures) >= LOOK_AHEAD * threads:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()
    finally:
        for future in futures:
            future.cancel()
