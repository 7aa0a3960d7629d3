"""Runs a plan: one transaction for each stage or block, skipping what an interrupted run finished."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from everestdb import store
from everestdb.events import Listener, Notice, StageAdvanced, StageFinished, StageStarted
from everestdb.executors import Executor
from everestdb.parameters import Parameters
from everestdb.pipeline.resources import Resources
from everestdb.stages.contract import Result, Stage, Task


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
    resources: Resources
    parameters: Parameters
    release: int
    listener: Listener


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
    """What a stage has committed so far. A stage may cut its blocks by memory and threads, so they are noted too."""

    memory: int
    threads: int
    n_blocks: int = 0
    n_rows: int = 0
    wall_seconds: float = 0
    cpu_seconds: float = 0
    rows_before: dict[str, int] = field(default_factory=dict)  # For each table it wrote: the rows that are not its own.


class _Step:
    """The Step of stages/contract.py.

    A resumed stage runs again from its top, and whatever it writes before its first unfinished block is dropped as
    already committed. So a stage with blocks must not choose them from a table that it also writes or clears.
    """

    def __init__(self, run: Run, round: int) -> None:
        self.parameters = run.parameters
        self.release = run.release
        self.round = round
        self.memory = run.resources.memory
        self.threads = run.executor.width()
        self._run = run
        self._connection = run.connection
        self._progress = self._earlier_progress()
        self._blocks_to_skip = self._progress.n_blocks
        self._share = (0.0, 1.0)  # Where the current block starts on the progress bar, and its width.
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
        text = store.sql_text(f"stages/{query}")
        # DuckDB refuses a value that the query does not use.
        used = set(re.findall(r"\$(\w+)", re.sub("--.*", "", text)))
        bound = {"round": self.round, "release": self.release, **values}
        with self._connection.cursor() as cursor:
            for name, value in values.items():
                if isinstance(value, pl.DataFrame):
                    cursor.register(name, value.to_arrow())
            result = cursor.sql(text, params={name: bound[name] for name in bound if name in used})
            # Streamed, because a result that DuckDB holds whole counts against its memory limit and cannot spill.
            return pl.DataFrame(result.to_arrow_reader().read_all()).rechunk()

    def map(self, function: Callable[..., Result], tasks: Sequence[Task], *shared: Any) -> Iterator[Result]:
        start, width = self._share
        for n_done, result in enumerate(self._run.executor.map(function, tasks, *shared), 1):
            self._run.listener(StageAdvanced(start + width * n_done / len(tasks)))
            yield result

    def blocks(self, tasks: Sequence[Task]) -> Iterator[Task]:
        for index, task in enumerate(tasks):
            if self._blocks_to_skip:
                self._blocks_to_skip -= 1
                continue
            self._share = (index / len(tasks), 1 / len(tasks))
            yield task
            self._commit_block()
            self._run.listener(StageAdvanced((index + 1) / len(tasks)))
        self._share = (0.0, 1.0)

    def clear(self, table: str) -> None:
        if not self._blocks_to_skip:
            self._connection.execute(f"DELETE FROM {table}")
            self._progress.rows_before[table] = 0

    def _insert(self, table: str, rows: pl.DataFrame) -> None:
        if self._blocks_to_skip or rows.is_empty():
            return
        if table not in self._progress.rows_before:
            [(self._progress.rows_before[table],)] = self._connection.execute(
                f"SELECT count(*) FROM {table}"
            ).fetchall()
        lacking = set(self._connection.table(table).columns) - set(rows.columns)
        stamps = {"round": self.round, "release": self.release}
        constants = "".join(f", {value} AS {name}" for name, value in stamps.items() if name in lacking)
        self._connection.register("stage_output", rows.to_arrow())
        self._connection.execute(f"INSERT INTO {table} BY NAME SELECT *{constants} FROM stage_output")
        self._connection.unregister("stage_output")
        self._progress.n_rows += rows.height

    def _commit_block(self) -> None:
        self._progress.n_blocks += 1
        self._connection.execute("DELETE FROM stage_checkpoint")
        self._connection.execute(
            "INSERT INTO stage_checkpoint VALUES (?)", [json.dumps(asdict(self._timed_progress()))]
        )
        self._connection.commit()
        self._connection.begin()

    def _timed_progress(self) -> _Progress:
        wall, cpu = time.perf_counter(), time.process_time()
        self._progress.wall_seconds += wall - self._clocks[0]
        self._progress.cpu_seconds += cpu - self._clocks[1]
        self._clocks = (wall, cpu)
        return self._progress

    def _earlier_progress(self) -> _Progress:
        for (text,) in self._connection.execute("SELECT progress FROM stage_checkpoint").fetchall():
            earlier = _Progress(**json.loads(text))
            # The blocks must be cut as they were. That is worth it unless they would leave many threads idle.
            if earlier.memory == self.memory and 2 * earlier.threads >= self.threads:
                self.threads = earlier.threads
                self._run.listener(Notice(f"Resuming this stage after block {earlier.n_blocks}."))
                return earlier
            self._run.listener(Notice("Starting this stage again, to suit the new memory or threads."))
            self._undo(earlier)
        return _Progress(self.memory, self.threads)

    def _undo(self, progress: _Progress) -> None:
        self._connection.begin()
        for table, n_kept in progress.rows_before.items():
            first_own = f"SELECT rowid FROM {table} ORDER BY rowid LIMIT 1 OFFSET {n_kept}"
            self._connection.execute(f"DELETE FROM {table} WHERE rowid >= ({first_own})")
        self._connection.execute("DELETE FROM stage_checkpoint")
        self._connection.commit()
