"""Runs a plan: one transaction for each stage or checkpoint, skipping the steps that are already done."""

import json
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import astuple, dataclass, field
from itertools import islice
from typing import Any

import polars as pl

from everestdb.database import schema, store
from everestdb.database.coordinates import for_kernels, for_tables
from everestdb.engine.executors import Executor
from everestdb.engine.spill import Spill
from everestdb.events import Listener, Notice, StageAdvanced, StageFinished, StageStarted
from everestdb.pipeline import reuse
from everestdb.pipeline.fingerprints import Planned, fingerprints, queries_of
from everestdb.pipeline.settings import values_in
from everestdb.staging.contract import Result, Step

CHECKPOINT_SECONDS = 10
BLOCK_ROWS = 250_000


def _schema_names() -> set[str]:
    return {*schema.definitions("TABLE"), *schema.definitions("VIEW"), *store.working_tables()}


@dataclass(frozen=True)
class Run:
    """What all the stages of one build or add share."""

    connection: store.Connection
    executor: Executor
    spill: Spill
    release: int
    listener: Listener
    tables: set[str] = field(default_factory=_schema_names)
    kept: dict[Any, tuple[Any, set[str]]] = field(default_factory=dict)  # With the tables that each came from.


def is_under_way(plan: Sequence[Planned], connection: store.Connection, release: int) -> bool:
    """Whether every step begun in this file is still what the plan would do."""
    begun = [step.fingerprint for step in reuse.recorded_steps(connection, release)]
    return begun == list(islice(fingerprints(plan, connection, release), len(begun)))


def run_plan(plan: Sequence[Planned], run: Run) -> None:
    connection = run.connection
    connection.execute(store.sql_text("pipeline/create_checkpoint"))
    [(n_done,)] = connection.execute("SELECT count(*) FROM steps WHERE release = ?", [run.release]).fetchall()
    if n_done:
        run.listener(Notice(f"Resuming: {n_done} of {len(plan)} stages are already finished."))
    n_inputs = sum(planned.stage.stores_input for planned in plan)
    for position, fingerprint in enumerate(fingerprints(plan, connection, run.release), 1):
        if position == n_inputs + 1:
            # The last stage always runs, because `annotate` may have rewritten its tables.
            wanted = islice(fingerprints(plan, connection, run.release), n_inputs, len(plan) - 1)
            if (n_taken := reuse.take_over(connection, wanted, position)) is not None:
                run.listener(Notice(f"Stages reused, with unchanged code, parameters and inputs: {n_taken}."))
                n_done = n_inputs + n_taken
        if position > n_done:
            planned = plan[position - 1]
            run.listener(StageStarted(planned.title, position, len(plan)))
            run.listener(StageFinished(_Step(run, planned).run(position, fingerprint)))
    connection.execute("DROP TABLE stage_checkpoint")


def step_of(planned: Planned, run: Run) -> Step:
    """What a stage would read from a finished build, which may be open read-only."""
    run.connection.execute(store.sql_text("pipeline/create_checkpoint").replace("CREATE", "CREATE TEMPORARY"))
    return _Step(run, planned)


@dataclass
class _Progress:
    """What a stage has done so far: a row of stage_checkpoint."""

    n_tasks: int = 0
    n_rows: int = 0
    wall_seconds: float = 0
    cpu_seconds: float = 0


class _Step:
    """The Step of staging/contract.py."""

    def __init__(self, run: Run, planned: Planned) -> None:
        self.release = run.release
        self.round = planned.round
        self.spill = run.spill
        self._run = run
        self._stage, self._arguments = planned.stage, planned.arguments
        self._tables_read: list[str] = []
        self._connection = run.connection
        self._progress = _Progress(*self._connection.execute("FROM stage_checkpoint").fetchone() or ())
        self._clocks = (time.perf_counter(), time.process_time())

    def run(self, position: int, fingerprint: str) -> float:
        self._connection.begin()
        self._connection.execute("DELETE FROM fingerprints WHERE position = ?", [position])
        row = [position, self.round, fingerprint, sorted(self._stage.writes)]
        self._connection.execute("INSERT INTO fingerprints VALUES (?, ?, ?, ?)", row)
        for table, rows in self._stage.function(self, **self._arguments):
            self._insert(table, rows)
        progress = self._timed_progress()
        row = [self.release, position, self.round, self._stage.name, progress.n_rows]
        row += [progress.wall_seconds, progress.cpu_seconds, json.dumps(values_in(self._arguments))]
        self._connection.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._connection.execute("DELETE FROM stage_checkpoint")
        self._connection.commit()
        for function, (_, tables) in list(self._run.kept.items()):
            if tables & self._stage.writes:
                del self._run.kept[function]
        return progress.wall_seconds

    def read(self, query: str, **values: object) -> pl.DataFrame:
        return for_kernels(self.read_stored(query, **values))

    def read_stored(self, query: str, **values: object) -> pl.DataFrame:
        # Streamed, because a result that DuckDB holds whole counts against its memory limit and cannot spill.
        return pl.concat(self._blocks(query, BLOCK_ROWS, values)).rechunk()

    def stream(self, query: str, block_rows: int | None = None, **values: object) -> Iterator[pl.DataFrame]:
        return map(for_kernels, self._blocks(query, block_rows or BLOCK_ROWS, values))

    def _blocks(self, query: str, block_rows: int, values: dict[str, object]) -> Iterator[pl.DataFrame]:
        if query not in queries_of(self._stage):
            raise ValueError(f"The fingerprint of {self._stage.name} misses {query}: write that name out in its code.")
        text = re.sub("--.*", "", store.sql_text(f"stages/{query}"))
        own_names = {*values, *re.findall(r"(\w+) AS \(", text)}
        self._note_reading(set(re.findall(r"\b(?:FROM|JOIN)\s+(\w+)", text)) & self._run.tables - own_names)
        # DuckDB refuses a value that the query does not use.
        used = set(re.findall(r"\$(\w+)", text))
        bound = {"round": self.round, "release": self.release, **values}
        with self._connection.cursor() as cursor:
            for name, value in values.items():
                if isinstance(value, pl.DataFrame):
                    cursor.register(name, for_tables(value).to_arrow())
            result = cursor.sql(text, params={name: bound[name] for name in bound if name in used})
            blocks = result.to_arrow_reader(block_rows)
            yield pl.DataFrame(next(blocks, blocks.schema.empty_table()))
            yield from map(pl.DataFrame, blocks)

    def once(self, function: Callable[[Any], Result]) -> Result:
        if function not in self._run.kept:
            n_before = len(self._tables_read)
            self._run.kept[function] = function(self), set(self._tables_read[n_before:])
        result, tables = self._run.kept[function]
        self._note_reading(tables)
        return result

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
        self._require_writable(table)
        if families is None:
            self._connection.execute(f"DELETE FROM {table}")
        else:
            self._connection.execute(
                f"DELETE FROM {table} WHERE family IN (SELECT unnest(?::VARCHAR[]))", [families.to_list()]
            )

    def _note_reading(self, tables: set[str]) -> None:
        if undeclared := tables - self._stage.reads:
            raise ValueError(f"The stage {self._stage.name} does not declare that it reads {sorted(undeclared)}.")
        self._tables_read += tables

    def _require_writable(self, table: str) -> None:
        if table not in self._stage.writes:
            raise ValueError(f"The stage {self._stage.name} does not declare that it writes {table}.")

    def _insert(self, table: str, rows: pl.DataFrame) -> None:
        self._require_writable(table)
        if rows.is_empty():
            return
        lacking = set(self._connection.table(table).columns) - set(rows.columns)
        stamps = {"round": self.round, "release": self.release}
        constants = "".join(f", {value} AS {name}" for name, value in stamps.items() if name in lacking)
        stage_output = for_tables(rows).to_arrow()  # noqa: F841 - DuckDB finds it, in half the time of `register`.
        self._connection.execute(f"INSERT INTO {table} BY NAME SELECT *{constants} FROM stage_output")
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
