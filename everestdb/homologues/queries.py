"""Queries as the kernels take them, and how any number of any length are shared out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.engine.executors import available_cores, open_executor
from everestdb.kernels.alphabet import END
from everestdb.kernels.complexity import masked
from everestdb.kernels.profiles import ABSENT, DELETED

TASK_COLUMNS = 100_000  # A third of the engine's usual, since no limit of depth bounds the hits.


class Query(NamedTuple):
    """The aligned rows that every profile of its search keeps, as `lay_out` gives them."""

    cells: np.ndarray
    inserted: np.ndarray
    model: np.ndarray | None = None  # A profile to begin with, in place of the one that the rows make.

    @classmethod
    def of(cls, a3m_rows: Sequence[str], model: np.ndarray | None = None) -> "Query":
        """A protein is an alignment of one row."""
        letters = np.frombuffer("".join(a3m_rows).encode(), np.uint8)
        is_residue, is_column = letters != ord("-"), letters < ord("a")
        sequences = masked(pl.Series([row.replace("-", "").upper() for row in a3m_rows]))
        codes = np.full(len(letters), DELETED, np.int8)
        codes[is_residue] = sequences.residues[sequences.residues != END]
        cells = codes[is_column].reshape(len(a3m_rows), -1)
        filled = cells != DELETED
        begun, unfinished = np.maximum.accumulate(filled, 1), np.maximum.accumulate(filled[:, ::-1], 1)[:, ::-1]
        cells[~(begun & unfinished)] = ABSENT
        inserted = np.append(~is_column[1:], False)[is_column].reshape(cells.shape) & begun
        inserted &= np.pad(unfinished[:, 1:], ((0, 0), (0, 1)))
        return cls(cells, inserted.astype(np.uint8), model)

    @property
    def length(self) -> int:
        return int(self.cells.shape[1])

    def part(self, first: int, last: int) -> "Query":
        model = None if self.model is None else self.model[first:last]
        return Query(self.cells[:, first:last], self.inserted[:, first:last], model)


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
