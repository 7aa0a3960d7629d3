"""A library of HMMER3 models on proteins, in files or in a database."""

from functools import partial

import polars as pl

from everestdb.database import store
from everestdb.database.protein_sets import ProteinSet
from everestdb.database.queries import Database
from everestdb.engine.executors import open_executor
from everestdb.errors import InputError
from everestdb.kernels.alphabet import encode
from everestdb.known.reference import attach
from everestdb.library import competition, hits, records
from everestdb.library.cache import Library
from everestdb.library.relatives import relatives
from everestdb.pipeline.resources import Request
from everestdb.scanning.rows import rows_by_protein


def scan(
    library: Library,
    given: ProteinSet,
    *,
    resolved: bool = False,
    compete: bool = True,
    threads: int | None = None,
    memory: int | str | None = None,
) -> pl.DataFrame:
    """Rows like those of `domains`, or of `resolved_domains`, with each family's name, label and clan."""
    distinct = given.proteins["residues"].unique(maintain_order=True)
    found = all_hits(library, distinct, threads, memory)
    domains = competition.with_architecture(competition.winners(found, library.has_clans), *competition.BEST_FIRST)
    if not compete:
        domains = found.join(domains, found.columns, "left", nulls_equal=True)
    columns = ["bit_score", "evalue", "name", "clan", "label"]
    return rows_by_protein(given.proteins, distinct, domains, columns, resolved)


def all_hits(library: Library, residues: pl.Series, threads: int | None, memory: int | str | None) -> pl.DataFrame:
    sequences = encode(residues)
    threads = Request(threads, memory, None, None).grant(int(sequences.lengths.sum())).threads
    with open_executor(threads) as executor:
        tasks = map(partial(hits.loaded, library), hits.tasks(library, threads))
        return hits.described(pl.concat(executor.map(hits.hits, tasks, sequences, len(library.models))), library)


def annotate(
    database: Database,
    library: Library,
    *,
    add: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
) -> int:
    """Attach the library's domains as the database's known domains. Returns how many there are."""
    proteins = database.frame("residues")
    found = all_hits(library, proteins.unique("sequence_id").sort("sequence_id")["residues"], threads, memory)
    domains = records.reference_rows(competition.winners(found, library.has_clans), proteins)
    if domains.is_empty():
        raise InputError(f"No model of {library.path} finds a domain on these proteins, so nothing was attached.")
    with database.connection() as connection:
        leaders = store.frame(connection, "stages/leading_models").filter(~pl.col("is_known"))
    with open_executor(Request(threads, memory, None, None).grant(0).threads) as executor:
        resembled = relatives(leaders, library, executor.map)
    with database.writing() as connection:  # These count only once the domains are attached too.
        others = connection.sql("FROM relative_records WHERE sha256 <> ?", params=[library.sha256]).pl()
        store.replace_rows(connection, "relative_records", pl.concat([others, resembled], how="diagonal_relaxed"))
        connection.execute("DELETE FROM libraries WHERE sha256 = ? AND NOT is_drawn", [library.sha256])
        connection.execute("INSERT INTO libraries VALUES (?, ?, ?, ?)", records.library_row(library, False).row(0))
    attach(database, domains, library.path, library.sha256, add=add)
    return len(domains)
