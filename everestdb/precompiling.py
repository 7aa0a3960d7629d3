"""Spare cores compile a build's later kernels into the cache while the build compiles its first.

numba compiles one function at a time, so the helpers are processes. They follow a list of the signatures that the demo
uses, which benchmarks/kernel_signatures.py writes. An entry that is out of date costs only time.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from everestdb.events import Event, Listener
from everestdb.kernel_cache import COMPILING

SIGNATURES = Path(__file__).parent / "kernels" / "signatures.json"
MAX_HELPERS = 5  # Each compiles the shared callees again, so more gain little.
BYTES_PER_PROCESS = 2**30


@contextmanager
def helping_to_compile(listener: Listener, threads: int | None) -> Iterator[Listener]:
    """A listener like this one, which also starts the helpers on word that a kernel has to be compiled."""
    helpers: list[subprocess.Popen] = []

    def listen(event: Event) -> None:
        listener(event)
        if event is COMPILING:
            count = _n_helpers(threads)
            for share in range(count):
                command = [sys.executable, "-P", "-m", __name__, str(share), str(count)]
                helpers.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        yield listen
    finally:
        for helper in helpers:
            helper.kill()  # What it had not saved is compiled when it is needed.
            helper.wait()


def listed() -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Kernels with the types of their arguments, in the order in which a build first calls them."""
    for name, arguments in json.loads(SIGNATURES.read_text()).items():
        with suppress(ImportError, AttributeError):
            yield resolve_name(name), tuple(map(_numba_type, arguments))


def described(kind: Any) -> Any:
    """A numba type as the list has it."""
    from numba import types

    if isinstance(kind, types.Array):
        return [str(kind.dtype), kind.ndim, kind.layout, not kind.mutable]
    if isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", tuple)
        return {f"{named.__module__}:{named.__name__}": list(map(described, kind))}  # type: ignore[call-overload]
    return str(kind)


def _numba_type(description: Any) -> Any:
    from numba import from_dtype, types
    from numpy import dtype

    if isinstance(description, list):
        return types.Array(_numba_type(description[0]), *description[1:])
    if isinstance(description, dict):
        [(name, fields)] = description.items()
        return types.BaseTuple.from_types(list(map(_numba_type, fields)), resolve_name(name))
    return from_dtype(dtype(description))


def _n_helpers(threads: int | None) -> int:
    from everestdb.engine.machine import allotted_cores, available_memory

    return min(threads or allotted_cores(), available_memory() // BYTES_PER_PROCESS, MAX_HELPERS + 1) - 1


def _compile(share: int, n_shares: int) -> None:
    """From the last, so as to meet the build part of the way."""
    from numba.core.errors import NumbaError

    for kernel, arguments in list(listed())[::-1][share::n_shares]:
        with suppress(NumbaError, TypeError):
            kernel.compile(arguments)


if __name__ == "__main__":
    _compile(*map(int, sys.argv[1:]))
