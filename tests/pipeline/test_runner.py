"""The runner's side of the stage contract, with toy stages."""

import polars as pl
import pytest

from everestdb import store
from everestdb.events import StageAdvanced
from everestdb.executors import open_executor
from everestdb.parameters import Parameters
from everestdb.pipeline.resources import Resources
from everestdb.pipeline.runner import Planned, Run, run_plan


class Crash(Exception):
    pass


class Toy:
    """A plan that writes -2, -1, then 0 to 11 in blocks of one number a thread, then 12."""

    def __init__(self, path):
        self.path = path
        with store.create(path) as connection:
            connection.execute("CREATE TABLE numbers (release INTEGER, round INTEGER, n INTEGER)")
            connection.execute("CREATE TABLE stale AS SELECT 99 AS n")

    def run(self, crash_at=None, threads=2, memory=1):
        self.computed, self.events = [], []

        def rows(n):
            self.computed.append(n)
            if n == crash_at:
                raise Crash
            return pl.DataFrame({"n": [n]})

        def first(step):
            yield "numbers", rows(-2).with_columns(round=7)

        def second(step):
            step.clear("stale")
            yield "numbers", rows(-1)
            for start in step.blocks(range(0, 12, step.threads)):
                for found in step.map(rows, range(start, start + step.threads)):
                    yield "numbers", found
                    yield "stale", found
            yield "numbers", rows(12)

        with store.open_unfinished(self.path) as connection, open_executor(threads) as executor:
            run = Run(
                connection,
                executor,
                Resources(threads, memory, None, None, memory),
                Parameters(),
                1,
                self.events.append,
            )
            run_plan([Planned(first, 0, "First"), Planned(second, 2, "Second")], run)

    def query(self, sql):
        with store.open_unfinished(self.path) as connection:
            return connection.execute(sql).fetchall()

    def assert_whole(self):
        assert self.query("FROM numbers") == [(1, 7, -2), *((1, 2, n) for n in range(-1, 13))]
        assert self.query("FROM stale") == [(n,) for n in range(12)]
        steps = self.query("SELECT position, round, stage, n_rows FROM steps")
        assert steps == [(1, 0, "first", 1), (2, 2, "second", 26)]


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path / "toy.duckdb")


def test_rows_are_stamped_and_progress_only_grows(toy):
    toy.run()
    toy.assert_whole()
    fractions = [event.fraction for event in toy.events if isinstance(event, StageAdvanced)]
    assert [round(12 * fraction) for fraction in fractions[:4]] == [1, 2, 2, 3]
    assert fractions[-1] == 1


def test_a_failed_stage_leaves_nothing_of_its_own(toy):
    with pytest.raises(Crash):
        toy.run(crash_at=1)
    assert toy.query("SELECT n FROM numbers") == [(-2,)]
    assert toy.query("FROM stale") == [(99,)]


@pytest.mark.parametrize(
    ("crash_at", "change", "first_redone"),
    [(1, {}, 0), (7, {}, 6), (12, {}, 12), (7, {"threads": 3}, 6), (7, {"threads": 6}, 0), (7, {"memory": 2}, 0)],
)
def test_a_resumed_stage_redoes_only_what_it_must(toy, crash_at, change, first_redone):
    with pytest.raises(Crash):
        toy.run(crash_at)
    toy.run(**change)
    toy.assert_whole()
    assert sorted(toy.computed) == [-1, *range(first_redone, 13)]


def test_a_stage_may_read_more_than_duckdb_may_hold(toy, monkeypatch):
    def stage(step):
        monkeypatch.setattr(store, "sql_text", lambda _: "SELECT range AS n FROM range(10_000_000)")
        yield "numbers", step.read("many").tail(1)

    with store.open_unfinished(toy.path) as connection, open_executor(1) as executor:
        connection.execute("SET memory_limit = '30MB'; SET temp_directory = ''")
        run = Run(connection, executor, Resources(1, 1, None, None, 1), Parameters(), 1, lambda _: None)
        run_plan([Planned(stage, 0, "Many")], run)
    assert toy.query("SELECT n FROM numbers") == [(9_999_999,)]
