"""Which files a list of paths stands for, and the source name of each."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from everestdb.errors import InputError
from everestdb.inputs.archives import is_zip, members
from everestdb.inputs.names import STDIN, plain
from everestdb.inputs.records import Issue

_COMPRESSED = {".gz", ".bgz", ".bz2", ".xz", ".zst"}
# Of two files that give the same thing about a genome, the one with the earlier suffix is read.
_SUFFIXES = [
    ".faa", ".fa", ".fasta", ".fas", ".pep", ".aa", ".afa", ".a2m", ".a3m",
    ".gbff", ".gbk", ".gb", ".genbank", ".embl", ".gpff", ".gp", ".dat",
    ".gff3", ".gff", ".gtf", ".fna",
]  # fmt: skip

_ASSEMBLY = re.compile(r"GC[AF]_\d{9}\.\d+")
# What NCBI, Bakta and Ensembl add to a genome's name. Derived files hold a part of it, or another form.
_DERIVED = r"hypotheticals|translated_cds|cds_from_genomic|rna_from_genomic|rna|(?:cds|cdna)(?:\.all)?|\w+\.abinitio"
_ROLE = re.compile(rf"(?:^|[._])(?:proteins?|genomic|genome|pep(?:\.all)?|(?P<derived>{_DERIVED}))$")

_OTHER_FILE = Issue(None, None, "other_file", "skipped", "In a folder, without the suffix of a file that is read.")
SAME_GENOME = Issue(None, None, "same_genome", "skipped", "Another file in the folder gives this genome.")


class Listing(NamedTuple):
    files: list[Path]  # Each once.
    named: set[Path]  # Those that were given themselves, rather than found in a folder.
    passed_over: list[tuple[Path, Issue]]


def expand(paths: Iterable[str | Path]) -> Listing:
    files: dict[str, Path] = {}
    named, passed_over = set(), []
    for path in map(Path, paths):
        if path != STDIN and (os.path.isdir(path) or is_zip(path)):  # noqa: PTH112 - Path's raises where access is denied.
            chosen, others = _in_folder(path)
            passed_over += others
        else:
            chosen = [path]
            named.add(files.get(_absolute(path), path))
        for file in chosen:
            files.setdefault(_absolute(file), file)
    return Listing(list(files.values()), named, [other for other in passed_over if _absolute(other[0]) not in files])


def genome_of(path: Path) -> tuple[str, str]:
    """The same for files that their names say are of one genome."""
    folder, name = Path(_absolute(path)).parent, _ROLE.sub("", stem(path.name))
    return str(folder), "" if _ASSEMBLY.fullmatch(folder.name) and name.startswith(folder.name) else name


def is_derived(path: Path) -> bool:
    role = _ROLE.search(stem(path.name))
    return bool(role and role["derived"])


def has_dna_suffix(path: Path) -> bool:
    return _suffix(path) == ".fna"


def preference(path: Path) -> tuple[bool, int]:
    return is_derived(path), [*_SUFFIXES, _suffix(path)].index(_suffix(path))


def stem(file_name: str) -> str:
    """The name less its compression and format suffixes. The `.2` of `GCF_000005845.2` is not a format."""
    path = _uncompressed(Path(file_name))
    return path.name if path.suffix[1:].isdigit() else path.stem


def possible_names(path: Path) -> list[str]:
    """What a file's source could be called, shortest first: `protein`, `a/protein`, `genomes/a/protein`..."""
    return ["stdin"] if path == STDIN else _with_folders(path, stem(path.name))


def source_names(paths: list[Path], named: set[Path]) -> list[str]:
    """For each file, the shortest name that no other could have. In NCBI's folders, that is the assembly's."""
    options = [possible_names(path) for path in paths]
    for path, names in zip(paths, options, strict=True):
        folder, genome = genome_of(path)
        if path not in named and _ASSEMBLY.fullmatch(Path(folder).name) and not genome:
            names.insert(0, Path(folder).name)
    # Files that differ only in their suffix keep it.
    longest = Counter(names[-1] for names in options)
    options = [
        names if longest[names[-1]] == 1 else _with_folders(path, path.name)
        for path, names in zip(paths, options, strict=True)
    ]
    uses = Counter(name for names in options for name in names)
    return [next((name for name in names if uses[name] == 1), names[-1]) for names in options]


def _with_folders(path: Path, name: str) -> list[str]:
    folders = Path(_absolute(path)).parent.parts
    return [plain(Path(*folders[start:], name).as_posix()) for start in range(len(folders), -1, -1)]


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def _absolute(path: Path) -> str:
    return os.path.normpath(path.absolute())


def _suffix(path: Path) -> str:
    return _uncompressed(path).suffix.lower()


def _in_folder(folder: Path) -> tuple[list[Path], list[tuple[Path, Issue]]]:
    """The files to read in a folder or a zip, and the others."""
    if is_zip(folder):
        inside = sorted(file for file in members(folder) if all(map(_is_visible, file.relative_to(folder).parts)))
    else:
        inside = _visible_files(folder)
    others = {file: _OTHER_FILE for file in inside if _suffix(file) not in _SUFFIXES}
    # NCBI gives many assemblies twice, as GenBank's GCA and RefSeq's GCF.
    annotated = {file.parent for file in inside if file not in others and not has_dna_suffix(file)}
    for file in inside:
        twin = file.parent.parent / file.parent.name.replace("GCA_", "GCF_")
        if _ASSEMBLY.fullmatch(twin.name) and twin != file.parent and twin in annotated:
            others[file] = SAME_GENOME
    if not annotated:
        raise InputError(
            f"{plain(str(folder))} is a {'zip' if is_zip(folder) else 'folder'} with no protein files.",
            hint=f"In a folder, these are read, compressed or not: {' '.join(_SUFFIXES)} (the last with a GFF3 or GTF)",
        )
    return [file for file in inside if file not in others], list(others.items())


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and not name.endswith((".duckdb", ".partial"))


def _visible_files(folder: Path) -> list[Path]:
    """Everything below a folder except hidden files and everestdb's own."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{plain(error.filename)} cannot be read: {error.strerror}.") from error

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A link back to a folder above would never end.
        above = {step.resolve() for step in (Path(parent), *Path(parent).parents)}
        folders[:] = [name for name in folders if _is_visible(name) and Path(parent, name).resolve() not in above]
        files += [Path(parent, name) for name in names if _is_visible(name)]
    return sorted(files)
