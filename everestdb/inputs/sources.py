"""Which files a list of paths stands for, and the source name of each."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from everestdb.errors import InputError
from everestdb.inputs.names import STDIN, plain

_COMPRESSED = {".gz", ".bgz", ".bz2", ".xz", ".zst"}
_FASTA = {".faa", ".fa", ".fasta", ".fas", ".pep", ".aa", ".afa", ".a2m", ".a3m"}
_FLAT_FILES = {".gb", ".gbk", ".gbff", ".genbank", ".gp", ".gpff", ".embl", ".dat"}


def expand(paths: Iterable[str | Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, each once, and the files passed over inside folders."""
    files: dict[str, Path] = {}
    others: list[Path] = []
    for path in map(Path, paths):
        chosen = [path]
        if path != STDIN and os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where access is denied.
            inside = _visible_files(path)
            chosen = [file for file in inside if _is_sequence_file(file)]
            others += [file for file in inside if not _is_sequence_file(file)]
            if not chosen:
                raise InputError(
                    f"{plain(str(path))} is a folder with no protein files.",
                    hint=f"In a folder, these are read, compressed or not: {' '.join(sorted(_FASTA | _FLAT_FILES))}",
                )
        for file in chosen:
            files.setdefault(os.path.normpath(file.absolute()), file)
    return list(files.values()), [file for file in others if os.path.normpath(file.absolute()) not in files]


def stem(file_name: str) -> str:
    """The name less its compression and format suffixes. The `.2` of `GCF_000005845.2` is not a format."""
    path = _uncompressed(Path(file_name))
    return path.name if path.suffix[1:].isdigit() else path.stem


def possible_names(path: Path) -> list[str]:
    """What a file's source could be called, shortest first: `protein`, `a/protein`, `genomes/a/protein`..."""
    return ["stdin"] if path == STDIN else _with_folders(path, stem(path.name))


def source_names(paths: list[Path]) -> list[str]:
    """For each file, the shortest name that no other could have."""
    options = [possible_names(path) for path in paths]
    # Files that differ only in their suffix keep it.
    longest = Counter(names[-1] for names in options)
    options = [
        names if longest[names[-1]] == 1 else _with_folders(path, path.name)
        for path, names in zip(paths, options, strict=True)
    ]
    uses = Counter(name for names in options for name in names)
    return [next((name for name in names if uses[name] == 1), names[-1]) for names in options]


def _with_folders(path: Path, name: str) -> list[str]:
    folders = Path(os.path.normpath(path.absolute())).parent.parts
    return [plain(Path(*folders[start:], name).as_posix()) for start in range(len(folders), -1, -1)]


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def _is_sequence_file(path: Path) -> bool:
    return _uncompressed(path).suffix.lower() in _FASTA | _FLAT_FILES


def _visible_files(folder: Path) -> list[Path]:
    """Everything below a folder except hidden files and everestdb's own."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{plain(error.filename)} cannot be read: {error.strerror}.") from error

    def is_visible(name: str) -> bool:
        return not name.startswith(".") and not name.endswith((".duckdb", ".partial"))

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A link back to a folder above would never end.
        above = {step.resolve() for step in (Path(parent), *Path(parent).parents)}
        folders[:] = [name for name in folders if is_visible(name) and Path(parent, name).resolve() not in above]
        files += [Path(parent, name) for name in names if is_visible(name)]
    return sorted(files)
