"""numba kernels, and the packed arrays that they work on."""

from everestdb.kernel_cache import ensure_kernel_cache

ensure_kernel_cache()
