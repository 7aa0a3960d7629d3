"""The models of a library that a database's families resemble, profile against profile."""

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from everestdb.engine import context, relating, search
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.library.cache import Library

MAX_EVALUE = 1.0
PART_COLUMNS = 1_000_000


def relatives(leaders: pl.DataFrame, library: Library, mapping: Callable[..., Iterator[Any]]) -> pl.DataFrame:
    """Rows of `relative_records` for rows of family and profile. `mapping` is an executor's or a step's `map`."""
    lengths = library.models["length"].to_numpy()
    queries = context.of_own(Profiles.of([from_bytes(stored) for stored in leaders["profile"]]))
    tasks = search.tasks(lengths, PART_COLUMNS)
    parts = ((task.start, library.part(task)["profile"].to_pylist()) for task in tasks)
    found = pl.concat(mapping(in_part, parts, queries, len(lengths), int(lengths.sum())))
    models = library.models[found["target"]]
    return found.select(
        leaders["family"].gather(found["query"]),
        "evalue",
        shared="of_shorter",
        known_family=models["family"],
        known_name=models["name"],
        sha256=pl.lit(library.sha256),
    ).sort("family", "evalue", "known_family")


def in_part(part: tuple[int, list[bytes]], queries: context.Views, n_models: int, n_columns: int) -> pl.DataFrame:
    first, targets = part[0], Profiles.of([from_bytes(stored) for stored in part[1]])
    pairs = relating.candidates(queries.soft, targets, n_columns, relating.WITH_LIBRARY.effort)
    found = relating.related(pairs, queries, context.of_library(targets), relating.WITH_LIBRARY, n_models, MAX_EVALUE)
    return found.with_columns(pl.col("target") + first)
