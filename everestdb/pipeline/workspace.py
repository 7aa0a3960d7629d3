"""The folder in which a database is made. The output is touched only once, by a rename, when the work is whole."""

import errno
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from everestdb.database import store
from everestdb.errors import DatabaseError, EverestError

Purpose = dict[str, str]  # For each thing that the work depends on, a checksum or the value itself.

_WRITE_FAILURE = re.compile(
    r"No space left on device|Disk quota exceeded|File too large|Read-only file system|IO Error.*"
)
_RESUME = "run the same command again: the finished stages are kept."


class Workspace:
    def __init__(self, output: Path) -> None:
        self.output = output.resolve()
        self.folder = store.work_folder(output)
        self.database = self.folder / "work.duckdb"
        self._purpose_file = self.folder / "purpose.json"

    def purpose(self) -> Purpose | None:
        """That of the work here, if there is any to resume."""
        if not (self._purpose_file.exists() and self.database.exists()):
            return None
        return json.loads(self._purpose_file.read_text())["purpose"]

    def began_as_copy(self) -> bool:
        return json.loads(self._purpose_file.read_text())["is_copy"]

    def restart_from(self, source: Path | None) -> bool:
        """Leave a copy of `source` to work on; failing that, any unfinished build; or nothing. Whether there is one."""
        is_kept = source is None and (self.purpose() or {}).get("command") == "build"
        self._purpose_file.unlink(missing_ok=True)
        if not is_kept:
            _remove_database(self.database)
        if source:
            shutil.copyfile(source, self.database)
            if _log_of(source).exists():  # A writer was killed, and its last changes are only in the log.
                shutil.copyfile(_log_of(source), _log_of(self.database))
        return self.database.exists()

    def mark_resumable(self, purpose: Purpose, is_copy: bool) -> None:
        draft = self._purpose_file.with_suffix(".new")
        draft.write_text(json.dumps({"purpose": purpose, "is_copy": is_copy}))
        _replace(draft, self._purpose_file)

    @contextmanager
    def spill_folder(self, temp_dir: Path | None) -> Iterator[Path]:
        """The name is the same on every run, so a resumed build clears what a killed one left."""
        name = f"everestdb-{hashlib.sha256(bytes(self.output)).hexdigest()[:16]}"
        folder = (temp_dir or self.folder) / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700, parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def compact(self, connection: store.Connection) -> None:
        """Close the connection, and shrink the database to the space it uses."""
        copy = self.folder / "compact.duckdb"
        _remove_database(copy)
        store.write_compact_copy(connection, copy)
        connection.close()
        _replace(copy, self.database)

    def publish(self) -> None:
        if self.output.exists():
            shutil.copymode(self.output, self.database)
        _log_of(self.output).unlink(missing_ok=True)  # DuckDB would replay the old file's log into the new one.
        _replace(self.database, self.output)


@contextmanager
def claim(output: Path) -> Iterator[Workspace]:
    """The workspace of `output`, for this process alone. Failures of the disk or of memory become our own errors."""
    with _explaining_failures(output):
        if output.exists() and not output.is_file():
            raise DatabaseError(f"{output} is a folder or a device.", hint="Name a file, such as proteins.duckdb.")
        workspace = Workspace(output)
        if not workspace.output.parent.is_dir():
            raise DatabaseError(f"{output} cannot be written: the folder {output.parent} does not exist.")
        _refuse_strangers(workspace.folder, output)
        workspace.folder.mkdir(exist_ok=True)
        try:
            # The wait outlasts a reader that is only testing the lock.
            lock = filelock.FileLock(store.lock_file(output)).acquire(timeout=0.5)
        except filelock.Timeout as error:
            raise store.being_built(output) from error
        with lock:
            try:
                yield workspace
            finally:
                if not workspace.purpose():
                    shutil.rmtree(workspace.folder, ignore_errors=True)
        with suppress(OSError):  # NFS keeps a folder until the lock in it is closed.
            workspace.folder.rmdir()


def _refuse_strangers(folder: Path, output: Path) -> None:
    """The work folder is deleted afterwards, so it must be one that we made."""
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir()) and not store.lock_file(output).exists()):
        raise DatabaseError(f"{folder} is in the way: {output} is built in a folder of that name.", hint="Move it.")


@contextmanager
def _explaining_failures(output: Path) -> Iterator[None]:
    try:
        yield
    except (MemoryError, store.OutOfMemory) as error:
        raise EverestError(f"{output} ran out of memory.", hint=f"Allow more with --memory and {_RESUME}") from error
    except OSError as error:
        if error.errno in (None, errno.ENOENT):  # Not about the disk.
            raise
        raise _unwritable(output, f"{error.strerror}: {error.filename}" if error.filename else str(error)) from error
    except store.Error as error:
        if reasons := _WRITE_FAILURE.findall(str(error)):
            raise _unwritable(output, reasons[0]) from error
        raise


def _unwritable(output: Path, reason: str) -> DatabaseError:
    return DatabaseError(
        f"{output} cannot be written ({reason}).", hint=f"Free some space or fix the permissions, then {_RESUME}"
    )


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _remove_database(database: Path) -> None:
    _log_of(database).unlink(missing_ok=True)
    database.unlink(missing_ok=True)


def _replace(source: Path, target: Path) -> None:
    """Rename only once the content is on disk, or a power cut could leave an empty file under the name."""
    with source.open("rb") as file:
        os.fsync(file.fileno())
    source.replace(target)
