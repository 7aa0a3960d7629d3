"""Protein domain families from sequences alone, in one DuckDB file.

import everestdb

database = everestdb.build("proteins.fasta", "proteins.duckdb")  # Or everestdb.open("proteins.duckdb")
database.sql("SELECT * FROM families ORDER BY n_domains DESC LIMIT 10")
"""

import importlib
from typing import TYPE_CHECKING, Any

from everestdb.errors import DatabaseError, EverestError, InputError

if TYPE_CHECKING:
    from everestdb.api import FamilyDatabase, boundaries, build, open, scan, search

__all__ = [
    "DatabaseError",
    "EverestError",
    "FamilyDatabase",
    "InputError",
    "boundaries",
    "build",
    "open",
    "scan",
    "search",
]


def __getattr__(name: str) -> Any:
    # Every command imports this package, and most must not wait for Polars.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("everestdb.api"), name)


def __dir__() -> list[str]:
    return __all__
