"""What DuckDB's errors mean to a user, in one line each."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from everestdb.errors import DatabaseError

_DAMAGE = re.compile("Corrupt database|Could not read (enough|all) bytes|Serialization Error|Data Corruption")
_NO_SPACE = re.compile("No space left on device|Disk quota exceeded|File too large")


@contextmanager
def explaining_damage(path: str | Path) -> Iterator[None]:
    """Explain an error that a damaged file caused, even one that was already reworded, or that a lack of room did."""
    try:
        yield
    except Exception as error:
        cause = error.__cause__ or error
        if isinstance(cause, duckdb.Error | OSError) and _DAMAGE.search(str(cause)):
            raise damaged(path) from cause
        if isinstance(error, duckdb.OutOfMemoryException) or (
            isinstance(error, duckdb.Error) and _NO_SPACE.search(str(error))
        ):
            raise DatabaseError(f"There is no room to work on {path} ({_reason(error)}).") from error
        raise


def unopenable(path: Path, error: duckdb.Error) -> DatabaseError:
    reason = str(error)
    if "lock on file" in reason or "different configuration" in reason:
        holder = re.search(r"\(PID \d+\)", reason)
        return DatabaseError(
            f"{path} is locked by another connection{f' {holder[0]}' if holder else ''}.",
            hint="DuckDB allows one writer or many readers. Close the other program and try again.",
        )
    if _DAMAGE.search(reason):
        return damaged(path)
    # DuckDB tries to open SQLite files with an extension, and CSV or Parquet files as a database in memory.
    if re.search("not a valid DuckDB|external extensions|in-memory database", reason):
        return foreign(path)
    return DatabaseError(f"{path} cannot be opened: {_reason(error)}")


def unwritable(path: str | Path, error: duckdb.Error) -> DatabaseError:
    hint = "Free some space and try again." if _NO_SPACE.search(str(error)) else ""
    return DatabaseError(f"{path} cannot be written ({_reason(error)}), and was left as it is.", hint)


def damaged(path: str | Path) -> DatabaseError:
    return DatabaseError(f"{path} is damaged or was cut off.", hint="Copy it again from its source, or build it again.")


def being_built(path: Path) -> DatabaseError:
    return DatabaseError(f"{path} is being built by another process.", hint="Wait for that build or add to finish.")


def unfinished(path: Path) -> DatabaseError:
    return DatabaseError(
        f"{path} is unfinished: its build was interrupted.", hint="Run the same build again to resume."
    )


def foreign(path: Path) -> DatabaseError:
    return DatabaseError(f"{path} is not an everestdb database.", hint="Give a file made by `everestdb build`.")


def _reason(error: Exception) -> str:
    return found[0] if (found := _NO_SPACE.search(str(error))) else str(error).splitlines()[0]
