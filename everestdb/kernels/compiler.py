"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit

# nogil lets the executor's threads run kernels side by side. Kernels count from zero, with exclusive ends.
kernel: Callable[[Callable[..., Any]], Any] = njit(nogil=True, cache=True, error_model="numpy")
inlined: Callable[[Callable[..., Any]], Any] = njit(nogil=True, cache=True, error_model="numpy", forceinline=True)
