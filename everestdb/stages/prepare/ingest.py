"""Store the proteins, and each distinct sequence once."""

from collections.abc import Iterator

import polars as pl

from everestdb.inputs.proteins import ProteinInput
from everestdb.staging.contract import Output, Step, stage


@stage(
    reads=["sequences"],
    writes=["sequences", "protein_records", "gene_records", "input_files", "input_issues"],
    stores_input=True,
)
def ingest(step: Step, given: ProteinInput) -> Iterator[Output]:
    distinct = given.proteins.select("residues").unique()
    stored = step.read("ingest_stored", incoming=distinct)
    # Numbering by content makes every later id independent of the order of the input.
    new = (
        distinct.join(stored, on="residues", how="anti")
        .with_columns(length=pl.col("residues").str.len_bytes())
        .sort("length", "residues")
        .with_row_index("sequence_id", offset=step.read("ingest_count").item())
        .cast({"sequence_id": pl.Int32})
    )
    ids = pl.concat([stored, new.select(stored.columns)])
    yield "sequences", new
    yield "protein_records", given.proteins.join(ids, on="residues").drop("residues").sort("source", "protein")
    yield "gene_records", given.genes.sort("source", "protein", maintain_order=True)
    yield "input_files", given.files.with_columns(kind=pl.lit("sequences"))
    yield "input_issues", given.issues
