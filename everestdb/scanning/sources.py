"""A scan's families come from a database or from a library, told apart by content."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl

from everestdb.database import store
from everestdb.database.protein_sets import ProteinSet
from everestdb.errors import InputError
from everestdb.events import Listener, ignore
from everestdb.inputs.hmm_files import is_hmm_file
from everestdb.inputs.names import plain
from everestdb.scanning import families
from everestdb.scanning.rows import with_partial_ends

if TYPE_CHECKING:
    from everestdb.library.cache import Library

Source: TypeAlias = "families.Families | Library"


def open_families(path: str | Path, clans: str | Path | None = None, listener: Listener = ignore) -> Source:
    if not store.is_database(path):
        if is_hmm_file(path):
            from everestdb.library.cache import open_library  # It brings in HMMER.

            return open_library(path, clans, listener)
        if Path(path).is_file():
            raise InputError(
                f"{plain(str(path))} is not an everestdb database, nor a library of HMMER3 models.",
                hint="The families come first and the proteins second: everestdb scan Pfam-A.hmm.gz proteins.fasta",
            )
    own = families.Families.read(Path(path))
    if clans is not None:
        raise InputError("--clans applies to a library, not to a database.")
    return own


def scan(source: Source, given: ProteinSet, *, with_rejected: bool = False, **options: Any) -> pl.DataFrame:
    if isinstance(source, families.Families):
        return with_partial_ends(families.scan(source, given, with_rejected=with_rejected, **options), given)
    if with_rejected:
        raise InputError("--with-rejected applies to a database, not to a library.")
    from everestdb.scanning import library

    return with_partial_ends(library.scan(source, given, **options), given)
