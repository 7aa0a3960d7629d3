"""What a stage declares, what it may ask of the runner, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar, dataclass_transform

import polars as pl

from everestdb.engine.spill import Spill

Result = TypeVar("Result")
Group = TypeVar("Group")

# Rows for a table, matched by column name. The runner adds `round` and `release` where the table has them
# and the rows do not, and turns the kernels' coordinates into the tables'.
Output = tuple[str, pl.DataFrame]


class Step(Protocol):
    """One run of one stage."""

    release: int
    round: int
    spill: Spill

    def read(self, query: str, **values: object) -> pl.DataFrame:
        """The result of sql/stages/QUERY.sql over committed rows, in the kernels' coordinates.

        `$round` and `$release` are always bound. A DataFrame among the values is visible as a table of that name.
        """

    def read_stored(self, query: str, **values: object) -> pl.DataFrame:
        """The same in the tables' coordinates, for rows that no kernel will see."""

    def stream(self, query: str, block_rows: int | None = None, **values: object) -> Iterator[pl.DataFrame]:
        """As `read`, in blocks, of which there is at least one."""

    def once(self, function: Callable[["Step"], Result]) -> Result:
        """`function(self)`, kept for the later stages too, until one of them writes a table that it read."""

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


@dataclass(frozen=True)
class Stage:
    function: Callable[..., Iterator[Output]]
    reads: frozenset[str]
    writes: frozenset[str]
    trained: Callable[[int], Iterable[Path]]
    stores_input: bool

    @property
    def name(self) -> str:
        return self.function.__name__


def stage(
    *,
    reads: Iterable[str],
    writes: Iterable[str],
    trained: Callable[[int], Iterable[Path]] = lambda round: (),
    stores_input: bool = False,
) -> Callable[[Callable[..., Iterator[Output]]], Stage]:
    """Declare a function of a Step, and of any groups of parameters, to be a stage. It can touch no other tables.

    `trained` gives the files, other than code and SQL, that it uses in a round. A stage that `stores_input` runs
    in every build, and what it wrote decides whether the later ones must.
    """
    return lambda function: Stage(function, frozenset(reads), frozenset(writes), trained, stores_input)


def parameter(default: Any, reason: str, least: float = 0, most: float = float("inf")) -> Any:
    return field(default=default, metadata={"reason": reason, "least": least, "most": most})


@dataclass_transform(frozen_default=True)
def parameters(prefix: str) -> Callable[[type[Group]], type[Group]]:
    """Declare a group of parameters, set as PREFIX.NAME. A stage gets one by having an argument of its type."""

    def declare(group: Any) -> Any:
        group.prefix = prefix
        return dataclass(frozen=True)(group)

    return declare
