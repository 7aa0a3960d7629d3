"""Attach an annotation's genes to a database that was built from proteins."""

from pathlib import Path

import polars as pl

from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.errors import InputError
from everestdb.inputs import sources
from everestdb.inputs.contents import read_genes
from everestdb.inputs.genes import fitting
from everestdb.inputs.genomes import MIN_FIT, misfit
from everestdb.inputs.lines import Lines
from everestdb.inputs.names import stored_path
from everestdb.known.reference import summarising_after


def attach_genes(database: Database, path: str | Path) -> str:
    """To the source that it fits best, in place of what was known of those proteins. Returns a line that says so."""
    file, stored = Lines(Path(path)), database.frame("residues")
    source, found, n_proteins = _best_fit(file, read_genes(file), stored)
    found = found.with_columns(source=pl.lit(source))
    with database.writing() as connection, summarising_after(connection):
        others = connection.table("gene_records").pl().join(found, ["source", "protein"], "anti", maintain_order="left")
        store.replace_rows(connection, "gene_records", pl.concat([others, found], how="diagonal_relaxed"))
        store.replace_rows(connection, "fragment_records", store.frame(connection, "pipeline/marked_fragments"))
        values = {"source": source, "path": stored_path(file.path), "sha256": file.sha256}
        connection.execute(store.sql_text("pipeline/record_annotation"), values)
    n_found, n_genes = found["protein"].n_unique(), found.select(pl.coalesce("gene", "protein")).n_unique()
    return f"{file.name} has {n_found:,} of the {n_proteins:,} proteins of {source}, in {n_genes:,} genes."


def _best_fit(file: Lines, genes: pl.DataFrame, stored: pl.DataFrame) -> tuple[str, pl.DataFrame, int]:
    """Related strains share the names of their proteins, so it is the source with the least left over."""
    n_annotated, fits = genes["protein"].n_unique(), []
    for (source,), proteins in stored.group_by("source", maintain_order=True):
        found = fitting(genes, proteins)
        n_found = found["protein"].n_unique()
        is_namesake = sources.genome_of(Path(f"{source}.faa"))[1] == sources.genome_of(file.path)[1] != ""
        is_namesake |= Path(source).parts[0] in file.path.parent.parts[-1:]
        fits.append(((n_found / (len(proteins) + n_annotated - n_found), is_namesake), source, found, proteins))
    (fit, source, found, proteins), *others = sorted(fits, key=lambda each: each[0], reverse=True)
    if found["protein"].n_unique() < MIN_FIT * min(len(proteins), n_annotated):
        raise misfit(file, genes, source, proteins)
    if others and others[0][0] == fit:
        raise InputError(
            f"{file.name} fits {source} and {others[0][1]} equally well.",
            hint=f"Name it after the one that it describes, such as {Path(source).name}.gff.",
        )
    return source, found, len(proteins)
