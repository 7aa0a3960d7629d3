"""What a stage may ask of the runner, and what it gives back."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import polars as pl

from everestdb.parameters import Parameters

Task = TypeVar("Task")
Result = TypeVar("Result")

# Rows for a table, matched by column name. The runner adds `round` and `release` where the table has them
# and the rows do not.
Output = tuple[str, pl.DataFrame]


class Step(Protocol):
    """One run of one stage."""

    parameters: Parameters
    release: int
    round: int
    memory: int  # Bytes that the whole build may use. It may size blocks, but must never change a result.
    threads: int

    def read(self, query: str, **values: object) -> pl.DataFrame:
        """The result of sql/stages/QUERY.sql over committed rows. `$round` and `$release` are always bound.

        A DataFrame among the values is visible as a table of that name.
        """

    def map(self, function: Callable[..., Result], tasks: Sequence[Task], *shared: Any) -> Iterator[Result]:
        """`function(task, *shared)` for each task, in parallel, with the results in order."""

    def blocks(self, tasks: Sequence[Task]) -> Iterator[Task]:
        """The tasks that an earlier, interrupted run has not finished. Each one's output is committed on its own."""

    def clear(self, table: str) -> None:
        """Empty a table, in the same transaction as this stage's output."""


Stage = Callable[[Step], Iterator[Output]]
