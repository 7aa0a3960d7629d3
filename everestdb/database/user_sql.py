"""Run a user's own SQL, with their own tables, and explain what goes wrong."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.errors import InputError

Cells = tuple[str | None, ...]

_BATCH_ROWS = 2048


class Answer:
    """The result of a query, not yet fetched."""

    def __init__(self, connection: store.Connection, relation: duckdb.DuckDBPyRelation) -> None:
        self._connection = connection
        self.relation = relation
        self.columns: list[str] = relation.columns

    def text_rows(self) -> Iterator[Cells]:
        """The rows as they come, in DuckDB's own spelling."""
        return self._stream("COLUMNS(*)::VARCHAR")

    def json_rows(self) -> Iterator[str]:
        return (row[0] for row in self._stream("to_json(struct_pack(*COLUMNS(*)))::VARCHAR"))

    def _stream(self, projection: str) -> Iterator[Any]:
        # Started here rather than in the generator, so that a failing query fails before anything is written.
        result = self._connection.execute(self.relation.select(projection).sql_query())
        return (row for batch in iter(lambda: result.fetchmany(_BATCH_ROWS), []) for row in batch)


@contextmanager
def ask(
    database: Database, query: str, tables: Mapping[str, Any] | None = None, values: Any = None
) -> Iterator[Answer]:
    """Run `query` read-only. `tables` names files or frames that it may use, and `values` fills its `?` or `$name`."""
    with database.connection() as connection:
        for name, table in (tables or {}).items():
            if name.lower() in {row["relation"] for row in database.rows("schema")}:
                raise InputError(f"The database already has a table called {name}.", hint="Give yours another name.")
            connection.register(name, _frame(table))
        try:
            relation = connection.sql(_without_final_semicolon(query), params=values)
            if relation is None:
                raise InputError("The query asks for no rows.", hint="Try: SELECT * FROM families LIMIT 10")
            yield Answer(connection, relation)
        except store.Error as error:
            raise InputError(str(error), hint=_hint(database, error)) from error


def _frame(table: Any) -> Any:
    if not isinstance(table, str | Path):
        return table
    from everestdb.inputs.user_tables import read_table  # It brings in Polars.

    return read_table(Path(table))


def _without_final_semicolon(query: str) -> str:
    """A query is wrapped in another to be streamed, which fails if a comment follows its semicolon."""
    text = query.encode()  # Tokens are placed in bytes.
    for start, _ in reversed(duckdb.tokenize(query)):
        if text[start : start + 1] == b";":
            text = text[:start]
        elif not text[start:].startswith((b"--", b"/*")):
            break
    return text.decode()


def _hint(database: Database, error: Exception) -> str:
    if isinstance(error, duckdb.PermissionException):
        return "SQL reaches no other file. Use --table NAME=FILE to bring one in, and -o to write one."
    if "read-only" in str(error):
        return "Queries cannot change the database."
    views = dict.fromkeys(row["relation"] for row in database.rows("schema") if row["kind"] == "view")
    return f"The views are {', '.join(views)}. `everestdb schema` lists their columns."
