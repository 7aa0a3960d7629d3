"""Runs a plan: one transaction for each stage or checkpoint, skipping what an interrupted run finished."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import astuple, dataclass, field
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from everestdb.database import store
from everestdb.engine.executors import Executor
from everestdb.engine.spill import Spill
from everestdb.events import Listener, Notice, StageAdvanced, StageFinished, StageStarted
from everestdb.parameters import Parameters
from everestdb.stages.contract import Result, Stage

CHECKPOINT_SECONDS = 10
BLOCK_ROWS = 250_000


class Planned(NamedTuple):
    stage: Stage
    round: int  # 0 outside the rounds.
    title: str

    @property
    def name(self) -> str:
        return (self.stage.func if isinstance(self.stage, partial) else self.stage).__name__


@dataclass(frozen=True)
class Run:
    """What all the stages of one build or add share."""

    connection: store.Connection
    executor: Executor
    spill: Spill
    parameters: Parameters
    release: int
    listener: Listener
    kept: dict[Any, Any] = field(default_factory=dict)


def run_plan(plan: Sequence[Planned], run: Run) -> None:
    connection = run.connection
    connection.execute(store.sql_text("pipeline/create_checkpoint"))
    [(n_done,)] = connection.execute("SELECT count(*) FROM steps WHERE release = ?", [run.release]).fetchall()
    if n_done:
        run.listener(Notice(f"Resuming: {n_done} of {len(plan)} stages are already finished."))
    for position, planned in enumerate(plan[n_done:], n_done + 1):
        run.listener(StageStarted(planned.title, position, len(plan)))
        wall_seconds = _Step(run, planned.round).run(planned, position)
        run.listener(StageFinished(wall_seconds))
    connection.execute("DROP TABLE stage_checkpoint")


@dataclass
class _Progress:
    """What a stage has done so far: a row of stage_checkpoint."""

    n_tasks: int = 0
    n_rows: int = 0
    wall_seconds: float = 0
    cpu_seconds: float = 0


class _Step:
    """The Step of stages/contract.py."""

    def __init__(self, run: Run, round: int) -> None:
        self.parameters = run.parameters
        self.release = run.release
        self.round = round
        self.spill = run.spill
        self._run = run
        self._connection = run.connection
        self._progress = _Progress(*self._connection.execute("FROM stage_checkpoint").fetchone() or ())
        self._clocks = (time.perf_counter(), time.process_time())

    def run(self, planned: Planned, position: int) -> float:
        self._connection.begin()
        for table, rows in planned.stage(self):
            self._insert(table, rows)
        progress = self._timed_progress()
        row = [self.release, position, self.round, planned.name]
        row += [progress.n_rows, progress.wall_seconds, progress.cpu_seconds]
        self._connection.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self._connection.execute("DELETE FROM stage_checkpoint")
        self._connection.commit()
        return progress.wall_seconds

    def read(self, query: str, **values: object) -> pl.DataFrame:
        # Streamed, because a result that DuckDB holds whole counts against its memory limit and cannot spill.
        return pl.concat(self.stream(query, None, **values)).rechunk()

    def stream(self, query: str, block_rows: int | None = None, **values: object) -> Iterator[pl.DataFrame]:
        text = store.sql_text(f"stages/{query}")
        # DuckDB refuses a value that the query does not use.
        used = set(re.findall(r"\$(\w+)", re.sub("--.*", "", text)))
        bound = {"round": self.round, "release": self.release, **values}
        with self._connection.cursor() as cursor:
            for name, value in values.items():
                if isinstance(value, pl.DataFrame):
                    cursor.register(name, value.to_arrow())
            result = cursor.sql(text, params={name: bound[name] for name in bound if name in used})
            blocks = result.to_arrow_reader(block_rows or BLOCK_ROWS)
            yield pl.DataFrame(next(blocks, blocks.schema.empty_table()))
            yield from map(pl.DataFrame, blocks)

    def once(self, function: Callable[[Any], Result]) -> Result:
        if function not in self._run.kept:
            self._run.kept[function] = function(self)
        return self._run.kept[function]

    def map(self, function: Callable[..., Result], tasks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        for n_done, result in enumerate(self._run.executor.map(function, tasks, *shared), 1):
            if isinstance(tasks, Sized):
                self._run.listener(StageAdvanced(n_done / len(tasks)))
            yield result

    def resumable_map(
        self,
        function: Callable[..., Result],
        tasks: Sequence[Any],
        *shared: Any,
        load: Callable[[Any], Any] = lambda task: task,
    ) -> Iterator[Result]:
        progress = self._progress
        if progress.n_tasks:
            self._run.listener(Notice(f"Resuming this stage after task {progress.n_tasks} of {len(tasks)}."))
        for result in self.map(function, map(load, tasks[progress.n_tasks :]), *shared):
            yield result
            progress.n_tasks += 1
            # The workers go on meanwhile with the tasks that they have been given.
            if time.perf_counter() - self._clocks[0] >= CHECKPOINT_SECONDS:
                self._checkpoint()
            self._run.listener(StageAdvanced(progress.n_tasks / len(tasks)))

    def delete(self, table: str, families: pl.Series | None = None) -> None:
        if families is None:
            self._connection.execute(f"DELETE FROM {table}")
        else:
            self._connection.execute(
                f"DELETE FROM {table} WHERE family IN (SELECT unnest(?::VARCHAR[]))", [families.to_list()]
            )

    def _insert(self, table: str, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        lacking = set(self._connection.table(table).columns) - set(rows.columns)
        stamps = {"round": self.round, "release": self.release}
        constants = "".join(f", {value} AS {name}" for name, value in stamps.items() if name in lacking)
        self._connection.register("stage_output", rows.to_arrow())
        self._connection.execute(f"INSERT INTO {table} BY NAME SELECT *{constants} FROM stage_output")
        self._connection.unregister("stage_output")
        self._progress.n_rows += rows.height

    def _checkpoint(self) -> None:
        self._connection.execute("DELETE FROM stage_checkpoint")
        self._connection.execute("INSERT INTO stage_checkpoint VALUES (?, ?, ?, ?)", astuple(self._timed_progress()))
        self._connection.commit()
        self._connection.begin()

    def _timed_progress(self) -> _Progress:
        wall, cpu = time.perf_counter(), time.process_time()
        self._progress.wall_seconds += wall - self._clocks[0]
        self._progress.cpu_seconds += cpu - self._clocks[1]
        self._clocks = (wall, cpu)
        return self._progress
