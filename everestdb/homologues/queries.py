"""What a search starts from, and how queries of any number and length are shared out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.engine.executors import available_cores, open_executor
from everestdb.kernels.complexity import masked

TASK_COLUMNS = 100_000  # A third of the engine's usual, since no limit of depth bounds the hits.


class Query(NamedTuple):
    """The aligned rows that every profile of its search keeps, as `lay_out` gives them."""

    cells: np.ndarray
    inserted: np.ndarray

    @property
    def length(self) -> int:
        return int(self.cells.shape[1])

    def part(self, first: int, last: int) -> "Query":
        return Query(self.cells[:, first:last], self.inserted[:, first:last])


def of_sequences(residues: pl.Series) -> list[Query]:
    sequences = masked(residues)
    none = np.zeros((1, sequences.lengths.max(initial=0)), np.uint8)
    return [Query(sequences.codes(k)[None], none[:, :length]) for k, length in enumerate(sequences.lengths)]


def in_tasks(
    function: Callable[..., pl.DataFrame], queries: Sequence[Query], threads: int | None, *shared: Any
) -> pl.DataFrame:
    """`function(some queries, *shared)` over them all. Its column `profile` is a query's index."""
    threads = threads or available_cores()
    # Each task indexes the targets again, which only a second thread repays.
    tasks = search.tasks(np.array([query.length for query in queries]), TASK_COLUMNS, min(threads, 2))
    with open_executor(threads) as executor:
        parts = executor.map(function, (queries[task.start : task.stop] for task in tasks), *shared)
        return pl.concat(
            part.with_columns(pl.col("profile") + int(task.start)) for task, part in zip(tasks, parts, strict=True)
        )


def in_pieces(queries: Sequence[Query], function: Callable[..., pl.DataFrame], *shared: Any) -> pl.DataFrame:
    """The hits of `function(queries, *shared)`, where a query too long for the engine goes as overlapping pieces.

    Each piece is a search of its own, so memory grows only with a query's length; a hit may then come in parts.
    """
    pieces = search.pieces(np.array([query.length for query in queries]))
    hits = function([queries[owner].part(first, last) for owner, first, last in pieces.iter_rows()], *shared)
    # Two pieces share the hits in their overlap between them, by where a hit's middle lies.
    margin, offset, end = search.PIECE_OVERLAP // 2, pl.col("start"), pl.col("stop")
    pieces = pieces.select(
        owner="sequence_id",
        offset=offset,
        low=offset + margin * (offset > 0),
        high=end - margin * (end < end.max().over("sequence_id")),
    )
    return (
        hits.hstack(pieces.cast(pl.Int32)[hits["profile"]])
        .with_columns(pl.col("first_column", "last_column") + pl.col("offset"), profile="owner")
        .filter(((pl.col("first_column") + pl.col("last_column")) // 2).is_between("low", "high", closed="left"))
        .select(hits.columns)
    )
