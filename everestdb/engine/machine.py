"""The cores and memory that this process may use, which in a container or a SLURM job is less than the machine has."""

from functools import cache

import duckdb
import polars as pl

_DUCKDB_MEMORY_SHARE = 0.8  # Its default limit is this much of what it finds.


def available_cores() -> int:
    """Polars also knows the cores that the process is bound to, and any limit that a command has set."""
    return min(allotted_cores(), pl.thread_pool_size())


def allotted_cores() -> int:
    """DuckDB knows SLURM's allocation and cgroups' quotas."""
    return _duckdb_defaults()[0]


def available_memory() -> int:
    return int(_duckdb_defaults()[1] / _DUCKDB_MEMORY_SHARE)


@cache
def _duckdb_defaults() -> tuple[int, int]:
    with duckdb.connect() as connection:
        query = "SELECT current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
        [(threads, memory)] = connection.execute(query).fetchall()
    return threads, memory
