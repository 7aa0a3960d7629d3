"""Changes that can be taken back. Each is kept as the rows that it removed from a table and those that it added."""

import io
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from everestdb.database import store
from everestdb.database.migration import quoted
from everestdb.errors import InputError


class Entry(NamedTuple):
    """A row of `edits`."""

    edit: int
    release: int
    action: str
    arguments: str

    def __str__(self) -> str:
        return f"{self.action} {self.arguments}"


class Journal:
    """One action's changes, inside the caller's transaction. An action that changes nothing leaves no entry."""

    def __init__(self, connection: store.Connection, action: str, arguments: str) -> None:
        self._connection = connection
        [(number, release)] = connection.execute(
            "SELECT (SELECT coalesce(max(edit), 0) + 1 FROM edits), max(release) FROM releases"
        ).fetchall()
        self.entry = Entry(number, release, action, arguments)
        self._is_listed = False

    def replace(self, table: str, column: str, keys: Iterable[object], rows: pl.DataFrame) -> None:
        """Put `rows` in the place of the table's rows that have one of `keys` in `column`. They must have one too."""
        scope, values = f"FROM {table} WHERE {column} IN (SELECT unnest(?))", [list(keys)]
        before = self._connection.sql(scope, params=values).pl()
        self._connection.execute(f"DELETE {scope}", values)
        _insert(self._connection, table, rows)
        after = self._connection.sql(scope, params=values).pl()  # With every column, in the table's own types.
        removed, added = _without(before, after), _without(after, before)
        if removed.is_empty() and added.is_empty():
            return
        if not self._is_listed:
            self._connection.execute("INSERT INTO edits VALUES (?, ?, ?, ?)", self.entry)
            self._is_listed = True
        record = [self.entry.edit, table, _packed(removed), _packed(added)]
        self._connection.execute("INSERT INTO undo_records VALUES (?, ?, ?, ?)", record)


def last_entry(connection: store.Connection) -> Entry:
    """The action that `take_back` would undo."""
    entries = [Entry(*row) for row in connection.execute("FROM edits ORDER BY edit DESC LIMIT 1").fetchall()]
    if not entries:
        raise InputError("There is nothing to undo.")
    if not connection.execute("FROM undo_records WHERE edit = ? LIMIT 1", [entries[0].edit]).fetchall():
        raise InputError(f"There is nothing to undo: proteins were added after `{entries[0]}`, and build on it.")
    return entries[0]


def take_back(connection: store.Connection) -> Entry:
    """Undo the last action, and forget it. The summaries are the caller's to work out again."""
    entry = last_entry(connection)
    records = connection.execute("SELECT table_name, removed, added FROM undo_records WHERE edit = ?", [entry.edit])
    for table, removed, added in records.fetchall():
        _delete(connection, table, pl.read_parquet(added))
        _insert(connection, table, pl.read_parquet(removed))
    for table in ("undo_records", "edits"):
        connection.execute(f"DELETE FROM {table} WHERE edit = ?", [entry.edit])
    return entry


def _without(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    return rows.join(others, rows.columns, "anti", nulls_equal=True, maintain_order="left")


def _packed(rows: pl.DataFrame) -> bytes:
    rows.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def _insert(connection: store.Connection, table: str, rows: pl.DataFrame) -> None:
    if len(rows):
        connection.register("new_rows", rows)
        connection.execute(f"INSERT INTO {quoted(table)} BY NAME FROM new_rows")
        connection.unregister("new_rows")


def _delete(connection: store.Connection, table: str, rows: pl.DataFrame) -> None:
    same = " AND ".join(f"stored.{name} IS NOT DISTINCT FROM old_rows.{name}" for name in map(quoted, rows.columns))
    connection.register("old_rows", rows)
    connection.execute(f"DELETE FROM {quoted(table)} AS stored USING old_rows WHERE {same}")
    connection.unregister("old_rows")
