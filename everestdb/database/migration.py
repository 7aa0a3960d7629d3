"""Give a file of an earlier schema the present one: for one connection, or for good.

The difference is worked out from sql/schema, so a new table, nullable column or view needs no code here: the table
comes empty and the column NULL. Values that need more than that are in format_1.py. Working tables are left as they
are, and so is whatever a user has added to the file; where the schema now has the same name, theirs becomes own_NAME.
"""

from collections.abc import Collection

from duckdb import DuckDBPyConnection as Connection

from everestdb.database import format_1, schema


def is_current(meta: dict[str, str]) -> bool:
    return schema.stamp().items() <= meta.items()


def overlay(connection: Connection, meta: dict[str, str]) -> None:
    """Hide what is out of date behind temporary views, which only this connection sees. The file is not touched."""
    namesakes = _users_namesakes(connection, meta)
    for name in namesakes:
        connection.execute(f"CREATE TEMP VIEW own_{name} AS FROM {_in_file(connection)}.{name}")
    tables = _overlay(connection, meta, hidden=namesakes)
    connection.execute(
        schema.comments([*tables, *schema.definitions("VIEW")]).replace("COMMENT ON TABLE", "COMMENT ON VIEW")
    )
    connection.execute(f"SET VARIABLE overlaid_tables = {tables}::VARCHAR[]")  # For queries/schema.sql.


def migrate(connection: Connection, meta: dict[str, str]) -> None:
    """Store what `overlay` shows. The caller's transaction makes it all or nothing."""
    for name, kind in _users_namesakes(connection, meta).items():
        connection.execute(f"ALTER {kind} {name} RENAME TO own_{name}")
    tables, views = _overlay(connection, meta), schema.definitions("VIEW")
    for name in tables:  # All before any is replaced, because one's rows may come from another's.
        connection.execute(f"CREATE TEMP TABLE migrated_{name} AS FROM {name}")
    for name in tables:
        connection.execute(f"DROP VIEW temp.{name}; DROP TABLE IF EXISTS {name}")
        connection.execute(schema.definitions("TABLE")[name])
        rows, defined = connection.table(f"migrated_{name}"), connection.table(name).columns
        for column, data_type in zip(rows.columns, rows.types, strict=True):
            if column not in defined:
                connection.execute(f"ALTER TABLE {name} ADD COLUMN {quoted(column)} {data_type}")
        connection.execute(f"INSERT INTO {name} BY NAME FROM migrated_{name}; DROP TABLE migrated_{name}")
    for name, statement in views.items():
        connection.execute(f"DROP VIEW temp.{name}; DROP VIEW IF EXISTS {name}; {statement}")
    connection.execute(schema.comments([*schema.definitions("TABLE"), *views]))
    write_stamp(connection)


def write_stamp(connection: Connection) -> None:
    for key, value in schema.stamp().items():
        connection.execute("DELETE FROM meta WHERE key = ?", [key])
        connection.execute("INSERT INTO meta VALUES (?, ?)", [key, value])


def renew_working_tables(connection: Connection) -> None:
    """Replace a file's working tables, whichever release made them, with empty ones of this release."""
    working = {*format_1.WORKING_TABLES, *schema.definitions("TABLE", working=True)}
    for name in sorted(working - set(schema.definitions("TABLE"))):
        connection.execute(f"DROP TABLE IF EXISTS {name}")
    connection.execute(schema.text(working=True))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _users_namesakes(connection: Connection, meta: dict[str, str]) -> dict[str, str]:
    """Whether it is a TABLE or a VIEW, for each of the user's own whose name the schema has taken since."""
    if meta["format_version"] != "1":
        return {}
    ours = {*schema.definitions("TABLE"), *schema.definitions("VIEW"), *schema.definitions("TABLE", working=True)}
    stored = connection.execute(
        "SELECT lower(table_name), 'TABLE' FROM duckdb_tables() WHERE schema_name = 'main' "
        "UNION ALL SELECT lower(view_name), 'VIEW' FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal"
    ).fetchall()
    return {name: kind for name, kind in stored if name in ours and name not in format_1.NAMES}


def _in_file(connection: Connection) -> str:
    """The prefix that reaches past a temporary view."""
    [(catalog,)] = connection.execute("SELECT current_database()").fetchall()
    return f"{quoted(catalog)}.main"


def _overlay(connection: Connection, meta: dict[str, str], hidden: Collection[str] = ()) -> list[str]:
    """Put a temporary view in the place of each view, and of each table that differs. Returns those tables."""
    in_file = _in_file(connection)
    conversions = format_1.conversions(connection) if meta["format_version"] == "1" else {}
    blanks, filled = {}, {}
    for name, (columns, is_stored, is_same) in _compare_tables(connection).items():
        if is_same and name not in conversions:
            continue
        blanks[name] = f"CREATE OR REPLACE TEMP VIEW {name} AS SELECT {columns} WHERE false"
        stored = f"FROM {in_file}.{name}"
        if name in conversions:
            filled[name] = f"WITH stored AS ({stored if is_stored else 'SELECT NULL'}) FROM ({conversions[name]})"
        elif is_stored and name not in hidden:
            filled[name] = stored
    # A view needs those that it names to exist, and a conversion may name a view of the schema.
    statements = [*blanks.values(), *map(_temporary, schema.definitions("VIEW").values())]
    statements += [f"{blanks[name]} UNION ALL BY NAME ({rows})" for name, rows in filled.items()]
    for statement in statements:
        connection.execute(statement)
    return list(blanks)


def _compare_tables(connection: Connection) -> dict[str, tuple[str, bool, bool]]:
    """For each table of the schema: its columns as typed NULLs, whether the file has it, and whether exactly so.

    Making each for a moment has DuckDB spell both definitions alike.
    """
    tables = schema.definitions("TABLE")
    connection.execute("\n".join(map(_temporary, tables.values())))
    listed = connection.execute("SELECT table_name, sql FROM duckdb_tables() WHERE schema_name = 'main'").fetchall()
    comparison = {}
    for name in tables:
        spellings = [sql.replace("CREATE TEMP", "CREATE", 1) for table, sql in listed if table == name]
        blank = connection.table(name)
        columns = (f"NULL::{kind} AS {quoted(column)}" for column, kind in zip(blank.columns, blank.types, strict=True))
        comparison[name] = (", ".join(columns), len(spellings) == 2, spellings[:1] == spellings[1:])
    connection.execute("\n".join(f"DROP TABLE temp.{name};" for name in tables))
    return comparison


def _temporary(statement: str) -> str:
    return statement.replace("CREATE", "CREATE TEMP", 1)
