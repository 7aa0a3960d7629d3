"""Where output goes: standard output, or a file that appears whole or not at all."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from everestdb.database.guard import refuse_to_destroy
from everestdb.database.queries import Database
from everestdb.errors import InputError
from everestdb.exports.text import PlainText


@contextmanager
def output_file(
    path: str | Path | None, database: Database | None = None, binary: bool = False, inputs: Sequence[str] = ()
) -> Iterator[IO[Any]]:
    """A handle on `path`, or on standard output for None or `-`. An older file is replaced only on success,
    and only if `refuse_to_destroy` lets it be. Text loses its control characters.
    """
    refuse_to_destroy([path], [database, *inputs])
    to_stdout = path is None or str(path) == "-"
    try:
        if to_stdout:
            if binary and sys.stdout.isatty():
                raise InputError("This format is not text.", hint="Name a file with -o.")
            yield sys.stdout.buffer if binary else PlainText(sys.stdout)
            sys.stdout.flush()
            return
        target = Path(str(path))
        if target.exists() and not target.is_file():  # A pipe or a device is written to, never replaced.
            with _open(target, binary) as handle:
                yield handle
            return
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


@contextmanager
def _open(path: Path, binary: bool) -> Iterator[IO[Any]]:
    if binary:
        with path.open("wb") as handle:
            yield handle
    else:
        with path.open("w", encoding="utf-8", newline="") as text:
            yield PlainText(text)
