"""A zip file as a folder: its members have paths such as genomes.zip/data/protein.faa."""

import os
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import IO

from everestdb.errors import InputError
from everestdb.inputs.names import plain


def is_zip(path: Path) -> bool:
    if not (os.access(path, os.R_OK) and path.is_file()):
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4"


def members(archive: Path) -> list[Path]:
    names = (name for name in _opened(archive, archive.stat()).namelist() if not name.endswith("/"))
    return [archive / name for name in names if not name.startswith("/")]


def open_member(path: Path) -> IO[bytes] | None:
    """None if `path` does not lead into a zip file."""
    archive = next(filter(is_zip, path.parents), None)
    if archive is None:
        return None
    try:
        return _opened(archive, archive.stat()).open(path.relative_to(archive).as_posix())
    except (KeyError, RuntimeError, zipfile.BadZipFile) as error:  # RuntimeError: a password, or an unknown method.
        raise InputError(f"{plain(str(path))} cannot be read: {plain(str(error))}.", "Unpack the zip file.") from error


@lru_cache(maxsize=1)
def _opened(archive: Path, _version: os.stat_result) -> zipfile.ZipFile:
    """Kept, because reading the list of members again for each of thousands would take minutes."""
    try:
        return zipfile.ZipFile(archive)
    except zipfile.BadZipFile as error:
        raise InputError(
            f"{plain(str(archive))} is a cut-off or damaged zip file.", hint="Download or copy it again."
        ) from error
