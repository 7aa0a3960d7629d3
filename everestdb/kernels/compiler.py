"""How every kernel is compiled."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from everestdb.code_stamps import checksum, with_imports


class _Cache(FunctionCache):
    """numba's own looks only at the kernel's file, though callees and constants from others are compiled into it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = checksum(with_imports(Path(inspect.getfile(function))))
        self._cache_file = IndexDataCacheFile(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Compiled code needs only the runtime. numba would first import its whole compiler, and SciPy with it."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Callable[..., Any], inline: bool = False) -> Any:
    """Kernels count from zero, with exclusive ends. nogil lets the executor's threads run them side by side."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "forceinline": inline, "no_cfunc_wrapper": True}
    compiled: Any = njit(**options)(function)
    compiled._cache = _Cache(function)
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    return kernel(function, inline=True)
