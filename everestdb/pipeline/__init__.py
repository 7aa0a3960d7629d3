"""Runs the stages, and keeps their work safe until the database is whole."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from everestdb.pipeline.jobs import add, all_parameters, build

__all__ = ["add", "all_parameters", "build"]


def __getattr__(name: str) -> Any:
    # `scan` and `curate` use small modules of this package, and must not wait for the rest.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("everestdb.pipeline.jobs"), name)
