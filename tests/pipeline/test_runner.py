"""The runner's side of the stage contract, with toy stages."""

import polars as pl
import pytest

from everestdb.database import store
from everestdb.engine.executors import open_executor
from everestdb.engine.spill import Spill
from everestdb.events import StageAdvanced
from everestdb.pipeline import runner
from everestdb.pipeline.runner import Planned, Run, run_plan
from everestdb.staging.contract import stage


class Crash(Exception):
    pass


class Toy:
    """A plan that writes -1, then 0 to 11 in resumable tasks, then 12."""

    def __init__(self, path):
        self.path = path
        with store.create(path) as connection:
            connection.execute("CREATE TABLE numbers (release INTEGER, round INTEGER, n INTEGER)")
            connection.execute("CREATE TABLE stale AS SELECT 99 AS n")

    def run(self, crash_at=None, threads=2):
        self.computed, self.events = [], []

        def rows(n):
            self.computed.append(n)
            if n == crash_at:
                raise Crash
            return pl.DataFrame({"n": [n]})

        @stage(reads=[], writes=["numbers"])
        def first(step):
            yield "numbers", rows(-1).with_columns(round=7)

        @stage(reads=[], writes=["numbers", "stale"])
        def second(step):
            for found in step.resumable_map(rows, range(-12, 0), load=lambda task: task + 12):
                yield "numbers", found
            step.delete("stale")
            yield "numbers", rows(12)

        with store.open_unfinished(self.path) as connection, open_executor(threads) as executor:
            run = Run(connection, executor, Spill(None), 1, self.events.append)
            run_plan([Planned(first, 0, "First", {}), Planned(second, 2, "Second", {})], run)

    def query(self, sql):
        with store.open_unfinished(self.path) as connection:
            return connection.execute(sql).fetchall()

    def assert_whole(self):
        assert self.query("FROM numbers") == [(1, 7, -1), *((1, 2, n) for n in range(13))]
        assert self.query("FROM stale") == []
        steps = self.query("SELECT position, round, stage, n_rows FROM steps")
        assert steps == [(1, 0, "first", 1), (2, 2, "second", 13)]


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path / "toy.duckdb")


def test_rows_are_stamped_and_progress_only_grows(toy):
    toy.run()
    toy.assert_whole()
    fractions = [event.fraction for event in toy.events if isinstance(event, StageAdvanced)]
    assert fractions == [n / 12 for n in range(1, 13)]


def test_a_stage_that_fails_before_a_checkpoint_leaves_nothing_of_its_own(toy):
    with pytest.raises(Crash):
        toy.run(crash_at=12)
    assert toy.query("SELECT n FROM numbers") == [(-1,)]
    assert toy.query("FROM stale") == [(99,)]


@pytest.mark.parametrize(("crash_at", "threads"), [(0, 2), (7, 1), (7, 6), (12, 2)])
def test_a_resumed_stage_redoes_only_what_it_must(toy, monkeypatch, crash_at, threads):
    monkeypatch.setattr(runner, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(Crash):
        toy.run(crash_at)
    toy.run(threads=threads)
    toy.assert_whole()
    assert sorted(toy.computed) == list(range(crash_at, 13))


@pytest.mark.parametrize(
    ("misdeed", "message"),
    [
        (lambda step: step.read("all_sequences"), "reads \\['sequences'\\]"),
        (lambda step: step.delete("stale"), "writes stale"),
        (lambda step: step.read("_".join(["search", "space"])), "misses search_space"),
    ],
)
def test_a_stage_can_touch_only_what_its_fingerprint_covers(toy, misdeed, message):
    @stage(reads=[], writes=["numbers"])
    def stray(step):
        yield "numbers", misdeed(step)

    with store.open_unfinished(toy.path) as connection, pytest.raises(ValueError, match=message):
        run_plan([Planned(stray, 0, "Stray", {})], Run(connection, None, Spill(None), 1, lambda _: None))


def test_what_is_read_once_is_read_again_after_its_table_is_written(toy):
    seen = []

    def count(step):
        seen.append(len(step.read("all_sequences")))

    @stage(reads=["sequences"], writes=[])
    def look(step):
        step.once(count)
        yield from ()

    @stage(reads=[], writes=["sequences"])
    def write(step):
        yield "sequences", pl.DataFrame({"sequence_id": [0], "length": 1, "residues": "M"})

    with store.open_unfinished(toy.path) as connection:
        plan = [Planned(one, 0, "", {}) for one in (look, look, write, look)]
        run_plan(plan, Run(connection, None, Spill(None), 1, lambda _: None))
    assert seen == [0, 1]


def test_a_stage_may_read_more_than_duckdb_may_hold(toy, monkeypatch):
    @stage(reads=[], writes=["numbers"])
    def many(step):
        monkeypatch.setattr(store, "sql_text", lambda _: "SELECT range AS n FROM range(10_000_000)")
        yield "numbers", step.read("all_sequences").tail(1)

    with store.open_unfinished(toy.path) as connection, open_executor(1) as executor:
        connection.execute("SET memory_limit = '30MB'; SET temp_directory = ''")
        run = Run(connection, executor, Spill(None), 1, lambda _: None)
        run_plan([Planned(many, 0, "Many", {})], run)
    assert toy.query("SELECT n FROM numbers") == [(9_999_999,)]
