"""The only place that opens DuckDB. Light to import, because every quick command pays for it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from everestdb.database import failures, migration, schema
from everestdb.database.failures import being_built as being_built
from everestdb.database.failures import explaining_damage as explaining_damage
from everestdb.database.migration import renew_working_tables as renew_working_tables
from everestdb.database.schema import sql_names as sql_names
from everestdb.database.schema import sql_text as sql_text
from everestdb.errors import DatabaseError

if TYPE_CHECKING:
    import polars as pl

STORAGE_VERSION = "v1.2.0"  # DuckDB's default would shut out older clients.

Connection = duckdb.DuckDBPyConnection
Error = duckdb.Error
OutOfMemory = duckdb.OutOfMemoryException
Settings = dict[str, str | bool | int | float | list[str]]

# Databases get passed around, and a view in one could otherwise read local files or fetch an extension.
_NO_EXTENSIONS: Settings = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_SEALED: Settings = {**_NO_EXTENSIONS, "enable_external_access": False, "lock_configuration": True}

_HEADER_BYTES = 3 * 4096


def working_tables() -> list[str]:
    """The tables that no result depends on."""
    return list(schema.definitions("TABLE", working=True))


def is_database(path: str | Path) -> bool:
    """Whether a file is DuckDB's, by its content. A pipe is not read.

    Ask before connecting: closing a file drops the locks that this process has on it.
    """
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file.read(12)[8:] == b"DUCK" and b"\0" in file.read(8)  # The version that follows is no text.
    except OSError:
        return False


def work_folder(path: str | Path) -> Path:
    """Where a build or an add of `path` keeps its work until it is whole."""
    path = Path(path).resolve()
    return path.with_name(f"{path.name}.partial")


def lock_file(path: str | Path) -> Path:
    """The file that a running build or add of `path` keeps locked."""
    return work_folder(path) / "lock"


def connect(path: str | Path, writable: bool = False) -> Connection:
    """Open a finished database, with no access to other files. Anything else raises DatabaseError.

    A reader sees a file of an earlier format as if it were of this one, but its cursors do not. Write with `writing`.
    """
    path = Path(path)
    try:
        if not path.is_file():
            raise _absent(path)
    except OSError as error:
        raise DatabaseError(f"{path} cannot be opened: {error.strerror}.") from error
    # Read-only first: a writable connection could alter a file that turns out not to be ours.
    connection = _open(path, _SEALED, read_only=True)
    try:
        _require_whole(connection, path)
        meta = _meta(connection)
        _require_finished(connection, meta, path)
        if not writable and not migration.is_current(meta):
            migration.overlay(connection, meta)
    except BaseException as error:
        connection.close()
        if isinstance(error, duckdb.Error):
            raise failures.unopenable(path, error) from error
        raise
    if not writable:
        return connection
    connection.close()
    connection = _open(path, _SEALED, read_only=False)
    if _is_being_built(path):  # The change would vanish when the new file takes this one's place.
        connection.close()
        raise being_built(path)
    return connection


@contextmanager
def writing(path: str | Path) -> Iterator[Connection]:
    """One transaction on a finished database, which also brings an earlier format up to date.

    Afterwards the file itself holds the change, or else nothing has changed.
    """
    with connect(path, writable=True) as connection, explaining_damage(path):
        log = None
        try:
            connection.execute("CHECKPOINT")  # Takes in what a killed writer left in the log.
            log = Path(f"{Path(path).resolve()}.wal")
            connection.begin()
            _bring_up_to_date(connection)
            yield connection
            connection.commit()
            connection.execute("CHECKPOINT")  # Closing would do it too, but would hide a full disk.
        except duckdb.Error as error:
            if log:  # A change that is only there would be missing from any copy of the file.
                log.unlink(missing_ok=True)
            raise failures.unwritable(path, error) from error


def create(path: str | Path) -> Connection:
    """Make a database with the whole schema and no rows, and return a writable connection to it."""
    connection = open_unfinished(path)
    connection.begin()
    for name in sql_names("schema"):
        connection.execute(sql_text(name))
    migration.write_stamp(connection)
    connection.commit()
    return connection


def open_unfinished(path: str | Path) -> Connection:
    """A writable connection to a file that a job is working on. An earlier format is brought up to date."""
    settings: Settings = {**_NO_EXTENSIONS, "storage_compatibility_version": STORAGE_VERSION}
    connection = _open(Path(path), settings, read_only=False)
    connection.begin()
    _bring_up_to_date(connection)
    connection.commit()
    return connection


def frame(connection: Connection, query: str, **values: object) -> "pl.DataFrame":
    """The result of sql/QUERY.sql. A frame among the values is a table of that name, and any other is its $name."""
    import polars as pl

    tables = {name: value for name, value in values.items() if isinstance(value, pl.DataFrame)}
    for name, rows in tables.items():
        connection.register(name, rows)
    result = connection.sql(sql_text(query), params={name: values[name] for name in values.keys() - tables}).pl()
    for name in tables:
        connection.unregister(name)
    return result


def dicts(relation: duckdb.DuckDBPyRelation) -> list[dict[str, Any]]:
    columns = relation.columns
    return [dict(zip(columns, row, strict=True)) for row in relation.fetchall()]


def replace_rows(connection: Connection, table: str, rows: "pl.DataFrame") -> None:
    connection.register("new_rows", rows)
    connection.execute(f"DELETE FROM {table}; INSERT INTO {table} BY NAME FROM new_rows")
    connection.unregister("new_rows")


def write_compact_copy(connection: Connection, target: Path) -> None:
    """Copy a database without its free blocks, which deleting rows leaves in the file."""
    [(name,)] = connection.execute("SELECT current_database()").fetchall()
    literal = str(target.resolve()).replace("'", "''")
    connection.execute(f"ATTACH '{literal}' AS compact_copy (STORAGE_VERSION '{STORAGE_VERSION}')")
    connection.execute(f'COPY FROM DATABASE "{name}" TO compact_copy')
    connection.execute("CHECKPOINT compact_copy")
    connection.execute("DETACH compact_copy")


def _open(path: Path, settings: Settings, read_only: bool) -> Connection:
    if re.search("[?\\ud800-\\udfff]", str(path.resolve())):
        raise DatabaseError(f"{path} cannot be used: DuckDB needs a path in UTF-8, with no '?'.", hint="Rename it.")
    try:
        # An absolute path keeps DuckDB from reading a name such as `md:x` or `:memory:` as a service.
        return duckdb.connect(path.resolve(), read_only=read_only, config=settings)
    except duckdb.Error as error:
        if "not a valid DuckDB" in str(error) and is_database(path):
            raise failures.damaged(path) from error
        raise failures.unopenable(path, error) from error


def _meta(connection: Connection) -> dict[str, str]:
    """Empty for a file that is not ours."""
    try:
        return dict(connection.execute("SELECT key, value FROM meta").fetchall())
    except (duckdb.CatalogException, duckdb.BinderException):
        return {}


def _bring_up_to_date(connection: Connection) -> None:
    if (meta := _meta(connection)) and not migration.is_current(meta):
        migration.migrate(connection, meta)


def _require_whole(connection: Connection, path: Path) -> None:
    """DuckDB reads a block only when it needs it, so a file that was cut off might answer some questions."""
    [(n_bytes,)] = connection.execute("SELECT max(used_blocks * block_size) FROM pragma_database_size()").fetchall()
    if n_bytes and path.stat().st_size < _HEADER_BYTES + n_bytes:
        raise failures.damaged(path)


def _require_finished(connection: Connection, meta: dict[str, str], path: Path) -> None:
    if meta.get("application") != "everestdb":
        raise failures.foreign(path)
    if meta.get("format_version") not in [str(number + 1) for number in range(schema.FORMAT_VERSION)]:
        raise DatabaseError(
            f"{path} has format version {meta.get('format_version')}, newer than the {schema.FORMAT_VERSION} "
            "that this everestdb reads.",
            hint="Upgrade everestdb.",
        )
    [(finished,)] = connection.execute("SELECT bool_and(finished_at IS NOT NULL) FROM releases").fetchall()
    if not finished:
        raise failures.unfinished(path)


def _is_being_built(path: Path) -> bool:
    if not lock_file(path).exists():
        return False
    import filelock  # Slow to import, and rarely needed.

    try:
        with filelock.FileLock(lock_file(path), blocking=False):
            return False
    except (filelock.Timeout, PermissionError):  # Another user's lock cannot be tried, so take it as held.
        return True


def _absent(path: Path) -> DatabaseError:
    if path.exists():
        return DatabaseError(f"{path} is a {'folder' if path.is_dir() else 'pipe or device'}, not a database.")
    if _is_being_built(path):
        return being_built(path)
    if work_folder(path).exists():
        return failures.unfinished(path)
    return DatabaseError(f"{path} does not exist.", hint="Make one with: everestdb build PROTEINS.fasta -o FILE")
