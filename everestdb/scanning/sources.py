"""A scan's families come from a database or from a library, told apart by content."""

from pathlib import Path
from typing import Any

import polars as pl

from everestdb.database import store
from everestdb.database.protein_sets import ProteinSet
from everestdb.database.queries import Database
from everestdb.errors import InputError
from everestdb.events import Listener, ignore
from everestdb.inputs.hmm_files import is_hmm_file
from everestdb.inputs.names import plain
from everestdb.library.cache import Library, open_library
from everestdb.scanning import families, library
from everestdb.scanning.rows import with_partial_ends


def open_families(path: str | Path, clans: str | Path | None = None, listener: Listener = ignore) -> Database | Library:
    if not store.is_database(path):
        if is_hmm_file(path):
            return open_library(path, clans, listener)
        if Path(path).is_file():
            raise InputError(
                f"{plain(str(path))} is not an everestdb database, nor a library of HMMER3 models.",
                hint="The families come first and the proteins second: everestdb scan Pfam-A.hmm.gz proteins.fasta",
            )
    database = Database(Path(path))
    database.totals()
    if clans is not None:
        raise InputError("--clans applies to a library, not to a database.")
    return database


def scan(source: Database | Library, given: ProteinSet, *, with_rejected: bool = False, **options: Any) -> pl.DataFrame:
    if isinstance(source, Library):
        if with_rejected:
            raise InputError("--with-rejected applies to a database, not to a library.")
        return with_partial_ends(library.scan(source, given, **options), given)
    return with_partial_ends(families.scan(source, given, with_rejected=with_rejected, **options), given)
