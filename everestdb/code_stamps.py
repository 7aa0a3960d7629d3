"""Checksums of a module together with all that it imports from this package, to tell when its results are stale."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

# Imports within the package are all of this form. Parsing the files would slow every command that has a kernel.
_IMPORT = re.compile(rb"^ *from everestdb([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def content(file: Path) -> bytes:
    """As it was first seen, which is what this process runs."""
    return file.read_bytes()


def with_imports(module: Path) -> list[Path]:
    """A module's file, and those of the package that it imports, directly or not."""
    files, seen = [module], {module}
    for file in files:
        files += [imported for imported in _imports(file) if imported not in seen]
        seen.update(_imports(file))
    return files


def checksum(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(_digest, map(content, files)))).hexdigest()


@cache
def _digest(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()


@cache
def _imports(file: Path) -> list[Path]:
    return sorted({found for source, names in _IMPORT.findall(content(file)) for found in _files_of(source, names)})


@cache
def _files_of(source: bytes, names: bytes) -> list[Path]:
    place = PACKAGE.joinpath(*source.decode().split("."))
    if not place.is_dir():
        return [place.with_suffix(".py")]
    imported = re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", names.decode()))
    options = ((place / f"{name}.py", place / name / "__init__.py", place / "__init__.py") for name in imported)
    return [next(filter(Path.is_file, files)) for files in options]
