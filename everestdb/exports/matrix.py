"""Families by sources: how many domains each source has, or whether it has any. A gene's isoforms count once."""

from typing import IO

import polars as pl

from everestdb.exports import Selection
from everestdb.exports.delimited import write_delimited


def export(selection: Selection, handle: IO[str]) -> str | None:
    sources = [row["source"] for row in selection.database.rows("sources")]
    on_proteins = selection.domains().group_by("family", "source", "protein").agg(n=pl.len())
    with_genes = on_proteins.join(selection.database.frame("protein_genes"), on="protein")
    in_sources = with_genes.group_by("family", "source", "gene").agg(pl.max("n")).group_by("family", "source")
    counts = {(family, source): n for family, source, n in in_sources.agg(pl.sum("n")).iter_rows()}
    unsure = set(selection.database.frame("near_misses").rows())

    def cell(family: str, source: str) -> str:
        if selection.near_misses and (family, source) in unsure:
            return "NA"
        n = counts.get((family, source), 0)
        return str(min(1, n) if selection.presence else n)

    families = (selection.is_narrowed and selection.families) or sorted({family for family, _ in counts})
    rows = ([family, *(cell(family, source) for source in sources)] for family in families)
    write_delimited(["family", *sources], rows, handle)
    chosen = set() if selection.near_misses else set(families)
    n_unsure = sum(family in chosen for family, _ in unsure)
    return f"Zeros that are near misses: {n_unsure:,}. --near-misses writes them as NA." if n_unsure else None
