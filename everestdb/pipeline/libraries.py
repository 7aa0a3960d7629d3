"""The libraries that a build runs on."""

import importlib
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version

from everestdb.errors import EverestError

# Those that can shape a result. XGBoost is distributed under two names.
_DISTRIBUTIONS = ("duckdb", "numba", "numpy", "polars", "pyarrow", "pyhmmer", "scikit-learn", "xgboost", "xgboost-cpu")

_SKLEARN_INTERFACE = ("sklearn", "xgboost.sklearn")

_hides_sklearn = False


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in _DISTRIBUTIONS:
        try:
            found[name.removesuffix("-cpu")] = version(name)
        except PackageNotFoundError:
            continue
    return found


def do_without_xgboosts_sklearn_interface() -> None:
    """XGBoost imports scikit-learn if it can, which takes a third of a small build. We use none of what that adds.

    Only a command may ask for this: a Python program may want XGBClassifier for itself.
    """
    global _hides_sklearn
    _hides_sklearn = True


def require_xgboost() -> None:
    try:
        with _hidden(*_SKLEARN_INTERFACE if _hides_sklearn else ()):
            importlib.import_module("xgboost")
    except ValueError as error:  # Its own error cannot be imported when it does not load.
        if "libomp" not in str(error) or platform.system() != "Darwin":
            raise
        raise EverestError("XGBoost needs the OpenMP library on macOS. Install it with: brew install libomp") from error


@contextmanager
def _hidden(*modules: str) -> Iterator[None]:
    absent = [module for module in modules if module not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]  # None says that it cannot be imported.
    try:
        yield
    finally:
        for module in absent:
            del sys.modules[module]
