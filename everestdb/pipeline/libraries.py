"""The libraries that a build runs on."""

import importlib
import platform
from importlib.metadata import PackageNotFoundError, version

from everestdb.errors import EverestError

# Those that can shape a result. XGBoost is distributed under two names.
_DISTRIBUTIONS = ("duckdb", "numba", "numpy", "polars", "pyarrow", "pyhmmer", "scikit-learn", "xgboost", "xgboost-cpu")


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in _DISTRIBUTIONS:
        try:
            found[name.removesuffix("-cpu")] = version(name)
        except PackageNotFoundError:
            continue
    return found


def require_xgboost() -> None:
    try:
        importlib.import_module("xgboost")
    except ValueError as error:  # Its own error cannot be imported when it does not load.
        if "libomp" not in str(error) or platform.system() != "Darwin":
            raise
        raise EverestError("XGBoost needs the OpenMP library on macOS. Install it with: brew install libomp") from error
