"""How every kernel is compiled."""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from numba import types
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from everestdb.code_stamps import checksum, with_imports
from everestdb.kernels.linking import linking_callees


def kernel(function: Callable[..., Any], inline: bool = False) -> Any:
    """Kernels count from zero, with exclusive ends. nogil lets the executor's threads run them side by side."""
    options = {"nopython": True, "nogil": True, "error_model": "numpy", "forceinline": inline, "no_cfunc_wrapper": True}
    compiled = _Kernel(function, targetoptions=options)
    compiled.stamp = _stamp(inspect.getfile(function))
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    return kernel(function, inline=True)


class _Kernel(CPUDispatcher):
    """A kernel as Python calls it."""

    stamp: str

    def compile(self, signature: Any) -> Any:
        self._cache = _Cache(self.py_func, self.stamp)  # Not on import, since it tries writing to its folder.
        with linking_callees(), _collecting_no_garbage():
            return super().compile(signature)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._callee)

    @cached_property
    def _callee(self) -> "_Callee":
        callee = _Callee(self.py_func, targetoptions=self.targetoptions | {"no_cpython_wrapper": True})
        callee.for_python = self.overloads
        return callee


class _Callee(CPUDispatcher):
    """A kernel as other kernels call it."""

    for_python: dict[Any, Any]

    def get_call_template(self, arguments: Any, named: Any) -> Any:
        arguments = tuple(map(types.unliteral, arguments))  # Or it would be compiled again for each constant.
        ready = self.for_python.get(arguments)
        if ready and ready.metadata and arguments not in self.overloads:  # One from the cache has none, nor bitcode.
            self.add_overload(ready)
        return super().get_call_template(arguments, named)


class _Cache(FunctionCache):
    """numba's own looks only at the kernel's file, though callees and constants from others are compiled into it."""

    def __init__(self, function: Callable[..., Any], stamp: str) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Compiled code needs only the runtime. numba would first import its whole compiler, and SciPy with it."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _Files(IndexDataCacheFile):
    """numba saves its index before the code, so meanwhile another process would load whatever that file last held."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, ((self._version, self._source_stamp, key), data))

    def load(self, key: Any) -> Any:
        saved = super().load(key)
        return saved[1] if saved and saved[0] == (self._version, self._source_stamp, key) else None


@cache
def _stamp(file: str) -> str:
    return checksum(with_imports(Path(file)))


@contextmanager
def _collecting_no_garbage() -> Iterator[None]:
    """The compiler makes millions of objects, and Python would search those in use again and again."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
