"""Where output goes: standard output, or a file that appears whole or not at all."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from everestdb.database.queries import Database
from everestdb.errors import InputError


@contextmanager
def output_file(
    path: str | Path | None, database: Database | None = None, binary: bool = False, inputs: Sequence[str] = ()
) -> Iterator[IO[Any]]:
    """A handle on `path`, or on standard output for None or `-`. An older file is replaced only on success,
    and never if it is a database, one of `inputs` or one that `database` was built from.
    """
    refuse_to_overwrite(path, *inputs)
    to_stdout = path is None or str(path) == "-"
    try:
        if to_stdout:
            if binary and sys.stdout.isatty():
                raise InputError("This format is not text.", hint="Name a file with -o.")
            yield sys.stdout.buffer if binary else sys.stdout
            sys.stdout.flush()
            return
        target = Path(str(path))
        if target.exists() and not target.is_file():  # A pipe or a device is written to, never replaced.
            with _open(target, binary) as handle:
                yield handle
            return
        _refuse_to_destroy(target, database)
        target = target.resolve()
        unfinished = target.with_name(f".everestdb-{os.urandom(6).hex()}.tmp")
        try:
            with _open(unfinished, binary) as handle:
                yield handle
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except BrokenPipeError:  # The reader has seen enough, as `head` does; click then leaves quietly.
        raise
    except OSError as error:
        name = "Standard output" if to_stdout else path
        raise InputError(f"{name} cannot be written: {error.strerror or error}.") from error


def refuse_to_overwrite(path: str | Path | None, *inputs: str | Path | None) -> None:
    """Raise if `path` is one of the files that are being read."""
    if path is not None and Path(path).is_file():
        for source in inputs:
            if source is not None and os.path.exists(source) and Path(path).samefile(source):  # noqa: PTH110
                raise InputError(f"{path} is an input, so it will not be overwritten.", hint="Choose another name.")


def _refuse_to_destroy(target: Path, database: Database | None) -> None:
    if target.exists():
        if target.suffix == ".duckdb" or (database and target.samefile(database.path)):
            raise InputError(f"{target} is a database, so it will not be overwritten.", hint="Choose another name.")
        if database:
            refuse_to_overwrite(target, *(file["path"] for file in database.rows("input_files")))


def _open(path: Path, binary: bool) -> IO[Any]:
    return path.open("wb") if binary else path.open("w", encoding="utf-8", newline="")
