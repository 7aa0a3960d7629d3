"""The only place that opens DuckDB. Light to import, because every quick command pays for it."""

import re
from pathlib import Path

import duckdb

from everestdb.errors import DatabaseError

FORMAT_VERSION = 1
STORAGE_VERSION = "v1.2.0"  # DuckDB's default would shut out older clients.
SQL = Path(__file__).parent.parent / "sql"

Connection = duckdb.DuckDBPyConnection
Error = duckdb.Error
OutOfMemory = duckdb.OutOfMemoryException
Settings = dict[str, str | bool | int | float | list[str]]

# Databases get passed around, and a view in one could otherwise read local files or fetch an extension.
_NO_EXTENSIONS: Settings = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_SEALED: Settings = {**_NO_EXTENSIONS, "enable_external_access": False, "lock_configuration": True}


def sql_text(name: str) -> str:
    """The text of sql/NAME.sql, for example `sql_text("queries/info")`."""
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")


def sql_names(folder: str) -> list[str]:
    """The names of a folder's SQL files, in order, as `sql_text` takes them."""
    return sorted(f"{folder}/{file.stem}" for file in (SQL / folder).glob("*.sql"))


def working_tables() -> list[str]:
    """The tables that no result depends on."""
    schemas = (sql_text(name) for name in sql_names("schema") if name.endswith("_working"))
    return re.findall(r"^CREATE TABLE (\w+)", "\n".join(schemas), re.MULTILINE)


def work_folder(path: str | Path) -> Path:
    """Where a build or an add of `path` keeps its work until it is whole."""
    path = Path(path).resolve()
    return path.with_name(f"{path.name}.partial")


def lock_file(path: str | Path) -> Path:
    """The file that a running build or add of `path` keeps locked."""
    return work_folder(path) / "lock"


def connect(path: str | Path, writable: bool = False) -> Connection:
    """Open a finished database, with no access to other files. Anything else raises DatabaseError."""
    path = Path(path)
    try:
        if not path.is_file():
            raise _absent(path)
    except OSError as error:
        raise DatabaseError(f"{path} cannot be opened: {error.strerror}.") from error
    # Read-only first: a writable connection could alter a file that turns out not to be ours.
    connection = _open(path, _SEALED, read_only=True)
    try:
        _require_finished(connection, path)
    except BaseException:
        connection.close()
        raise
    if not writable:
        return connection
    connection.close()
    connection = _open(path, _SEALED, read_only=False)
    if _is_being_built(path):  # The change would vanish when the new file takes this one's place.
        connection.close()
        raise being_built(path)
    return connection


def create(path: str | Path) -> Connection:
    """Make a database with the whole schema and no rows, and return a writable connection to it."""
    connection = open_unfinished(path)
    connection.begin()
    for name in sql_names("schema"):
        connection.execute(sql_text(name))
    connection.commit()
    return connection


def open_unfinished(path: str | Path) -> Connection:
    """A writable connection to a file that a build is working on."""
    return _open(Path(path), {**_NO_EXTENSIONS, "storage_compatibility_version": STORAGE_VERSION}, read_only=False)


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
        raise _unopenable(path, str(error)) from error


def _require_finished(connection: Connection, path: Path) -> None:
    try:
        meta = dict(connection.execute("SELECT key, value FROM meta").fetchall())
    except (duckdb.CatalogException, duckdb.BinderException):
        meta = {}
    except duckdb.Error as error:
        raise _unopenable(path, str(error)) from error
    if meta.get("application") != "everestdb":
        raise _foreign(path)
    if meta.get("format_version") != str(FORMAT_VERSION):
        raise DatabaseError(
            f"{path} has format version {meta.get('format_version')}, newer than the {FORMAT_VERSION} "
            "that this everestdb reads.",
            hint="Upgrade everestdb.",
        )
    [(finished,)] = connection.execute("SELECT bool_and(finished_at IS NOT NULL) FROM releases").fetchall()
    if not finished:
        raise _unfinished(path)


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
        return _unfinished(path)
    return DatabaseError(f"{path} does not exist.", hint="Make one with: everestdb build PROTEINS.fasta -o FILE")


def _unopenable(path: Path, reason: str) -> DatabaseError:
    if "lock on file" in reason or "different configuration" in reason:
        holder = re.search(r"\(PID \d+\)", reason)
        return DatabaseError(
            f"{path} is locked by another connection{f' {holder[0]}' if holder else ''}.",
            hint="DuckDB allows one writer or many readers. Close the other program and try again.",
        )
    # DuckDB tries to open SQLite files with an extension, and CSV or Parquet files as a database in memory.
    if re.search("not a valid DuckDB|external extensions|in-memory database", reason):
        return _foreign(path)
    return DatabaseError(f"{path} cannot be opened: {reason.splitlines()[0]}")


def being_built(path: Path) -> DatabaseError:
    return DatabaseError(f"{path} is being built by another process.", hint="Wait for that build or add to finish.")


def _unfinished(path: Path) -> DatabaseError:
    return DatabaseError(
        f"{path} is unfinished: its build was interrupted.", hint="Run the same build again to resume."
    )


def _foreign(path: Path) -> DatabaseError:
    return DatabaseError(f"{path} is not an everestdb database.", hint="Give a file made by `everestdb build`.")
