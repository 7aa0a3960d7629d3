"""What no command writes over: a database, a file that it reads, or a file that its database was made from."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.errors import InputError

Named = str | Path | None


def refuse_to_destroy(outputs: Iterable[Named], inputs: Iterable[Named | Database] = ()) -> None:
    """Raise unless all of `outputs` can be written with nothing lost. None is skipped, and `-` is a standard stream.

    A database among `inputs` stands for the files that it was built from or annotated with too.
    """
    inputs = [source for source in inputs if source is not None]
    taken = set()
    for output in (str(output) for output in outputs if output is not None):
        is_file = output != "-" and os.path.isfile(output)  # noqa: PTH113 (Path's raises where it may not look)
        if output != "-" and not is_file and os.access(output, os.F_OK):
            continue  # A pipe or a device has nothing to lose.
        place = output if output == "-" else _identity(output) or os.path.realpath(output)
        if place in taken:
            raise InputError(f"Two outputs would be written to {output}.", hint="Give each a name of its own.")
        taken.add(place)
        if output.endswith(".wal") and _is_database(output.removesuffix(".wal"), inputs):
            raise _refusal(output, "the log of a database")
        if is_file and _is_database(output, inputs):
            raise _refusal(output, "a database")
        if is_file and any(_is_from(output, source) for source in inputs):
            raise _refusal(output, "an input")


def _is_database(path: str, inputs: list) -> bool:
    # One of ours may be open, and reading it would drop its lock.
    ours = {_identity(source.path) for source in inputs if isinstance(source, Database)} - {None}
    return _identity(path) in ours or store.is_database(path)


def _is_from(output: str, source: str | Path | Database) -> bool:
    if not isinstance(source, Database):
        if not store.is_database(source):
            return _identity(output) == _identity("/dev/stdin" if source == "-" else source)
        source = Database(source)
    files = source.rows("input_files")
    # Files get moved, and earlier releases stored relative paths, so the content is compared too.
    paths = [folder / file["path"] for folder in (Path(), source.path.parent) for file in files]
    places = {place for path in paths for place in (path, *path.parents)}  # A parent may be an archive.
    return _identity(output) in map(_identity, places) or _checksum(output) in {file["sha256"] for file in files}


def _identity(path: str | Path) -> tuple[int, int] | None:
    """The same for every name of one file. None if there is no such file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _checksum(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path} cannot be read, so it will not be overwritten: {error.strerror}.") from error


def _refusal(output: str, what: str) -> InputError:
    return InputError(f"{output} is {what}, so it will not be overwritten.", hint="Choose another name.")
