"""What a stage may ask of the runner, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import polars as pl

from everestdb.engine.spill import Spill
from everestdb.parameters import Parameters

Result = TypeVar("Result")

# Rows for a table, matched by column name. The runner adds `round` and `release` where the table has them
# and the rows do not.
Output = tuple[str, pl.DataFrame]


class Step(Protocol):
    """One run of one stage."""

    parameters: Parameters
    release: int
    round: int
    spill: Spill

    def read(self, query: str, **values: object) -> pl.DataFrame:
        """The result of sql/stages/QUERY.sql over committed rows. `$round` and `$release` are always bound.

        A DataFrame among the values is visible as a table of that name.
        """

    def stream(self, query: str, block_rows: int | None = None, **values: object) -> Iterator[pl.DataFrame]:
        """The same rows in blocks, of which there is at least one."""

    def once(self, function: Callable[["Step"], Result]) -> Result:
        """`function(self)`, kept for the later stages too. It must read nothing that they change."""

    def map(self, function: Callable[..., Result], tasks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        """`function(task, *shared)` for each task, in parallel, with the results in order."""

    def resumable_map(
        self, function: Callable[..., Result], tasks: Sequence[Any], *shared: Any, load: Callable[[Any], Any] = ...
    ) -> Iterator[Result]:
        """As `map`, but what the stage makes of each result is committed on the way, and not redone after a break.

        A stage has at most one, writes nothing before it, and must not choose its tasks from rows that it writes.
        `load` turns a task into the function's argument, just before it is needed.
        """

    def delete(self, table: str, families: pl.Series | None = None) -> None:
        """Remove a table's rows, or only these families', in the same transaction as this stage's output."""


Stage = Callable[[Step], Iterator[Output]]
