"""Takes over the steps of an earlier build. The work starts as a copy of its file, so no row has to be moved."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from everestdb.database import store
from everestdb.database.migration import quoted

_ASIDE = "earlier_"


class Recorded(NamedTuple):
    position: int
    round: int
    fingerprint: str
    writes: list[str]
    is_finished: bool


def recorded_steps(connection: store.Connection, release: int, prefix: str = "") -> list[Recorded]:
    if f"{prefix}fingerprints" not in _tables(connection):
        return []
    finished = f"position IN (SELECT position FROM {prefix}steps WHERE release = ?)"
    rows = connection.execute(f"SELECT *, {finished} FROM {prefix}fingerprints ORDER BY position", [release])
    return [Recorded(*row) for row in rows.fetchall()]


def set_aside(connection: store.Connection) -> None:
    """Make room for a new schema: what the steps wrote gets other names, and all else goes."""
    kept = {table for step in recorded_steps(connection, 1) for table in (*step.writes, "steps", "fingerprints")}
    connection.begin()
    if kept and "undo_records" in _tables(connection):
        connection.execute(store.sql_text("pipeline/disown_edited"))
    for (statement,) in connection.execute(store.sql_text("pipeline/clearing"), {"kept": list(kept)}).fetchall():
        connection.execute(statement)
    for table in _tables(connection):
        connection.execute(f"ALTER TABLE {quoted(table)} RENAME TO {quoted(_ASIDE + table)}")
    connection.commit()


def take_over(connection: store.Connection, wanted: Iterable[str], first_position: int) -> int | None:
    """Make the first steps with these fingerprints ours, and drop the rest. Their number, if any were aside."""
    earlier = recorded_steps(connection, 1, _ASIDE)
    if not earlier:
        return None
    taken = _separable(_matching(earlier, wanted), earlier)
    connection.begin()
    for position, step in enumerate(taken, first_position):
        for table, own in (("steps", " AND release = 1"), ("fingerprints", "")):
            rows = f"SELECT * REPLACE (? AS position) FROM {_ASIDE}{table} WHERE position = ?{own}"
            connection.execute(f"INSERT INTO {table} BY NAME {rows}", [position, step.position])
    tables = {table for step in taken for table in step.writes}
    for table in tables:
        connection.execute(f"DROP TABLE {quoted(table)}")
        connection.execute(f"ALTER TABLE {quoted(_ASIDE + table)} RENAME TO {quoted(table)}")
        if later_rounds := _rounds(table, earlier) - _rounds(table, taken):
            connection.execute(f"DELETE FROM {quoted(table)} WHERE round IN ?", [list(later_rounds)])
    for table in _tables(connection):
        if table.startswith(_ASIDE):
            connection.execute(f"DROP TABLE {quoted(table)}")
    connection.commit()
    return len(taken)


def _matching(earlier: Sequence[Recorded], wanted: Iterable[str]) -> list[Recorded]:
    finished, taken = {step.fingerprint: step for step in earlier if step.is_finished}, []
    for fingerprint in wanted:
        if fingerprint not in finished:
            break
        taken.append(finished[fingerprint])
    return taken


def _separable(taken: list[Recorded], earlier: Sequence[Recorded]) -> list[Recorded]:
    """Where another step also wrote to a table, only the round tells their rows apart. If it cannot, take fewer."""
    left = [step for step in earlier if step not in taken]
    for index, step in enumerate(taken):
        if any(step.round in _rounds(table, left) for table in step.writes):
            return _separable(taken[:index], earlier)
    return taken


def _rounds(table: str, steps: Iterable[Recorded]) -> set[int]:
    return {step.round for step in steps if table in step.writes}


def _tables(connection: store.Connection) -> list[str]:
    return [name for (name,) in connection.execute("SELECT table_name FROM duckdb_tables()").fetchall()]
