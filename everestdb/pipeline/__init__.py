"""Runs the stages, and keeps their work safe until the database is whole."""

from everestdb.kernel_cache import ensure_kernel_cache

ensure_kernel_cache()

from everestdb.pipeline.jobs import add, build  # noqa: E402 - The stages import the kernels, which need the cache.
from everestdb.pipeline.summary import Summary  # noqa: E402

__all__ = ["Summary", "add", "build"]
