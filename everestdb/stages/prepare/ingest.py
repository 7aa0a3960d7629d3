"""Store the proteins, and each distinct sequence once."""

from collections.abc import Iterator

import polars as pl

from everestdb.inputs.proteins import ProteinInput
from everestdb.staging.contract import Output, Step, stage


@stage(
    reads=["sequences", "protein_records", "gene_records"],
    writes=["sequences", "protein_records", "gene_records", "loci", "input_files", "input_issues"],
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
    records = given.proteins.join(ids, on="residues").drop("residues").sort("source", "protein")
    earlier = step.read("ingest_loci")
    loci = pl.concat([earlier, records.join(given.genes, ["source", "protein"], "left").select(earlier.columns)])
    yield "sequences", new
    yield "protein_records", records
    yield "loci", _without_names(loci)
    yield "gene_records", given.genes.sort("source", "protein", maintain_order=True)
    yield "input_files", given.files.with_columns(kind=pl.lit("sequences"))
    yield "input_issues", given.issues


def _without_names(loci: pl.DataFrame) -> pl.DataFrame:
    """Sources and genes are numbered by their first sequences."""

    def number(*names: str) -> pl.Expr:
        return pl.struct(pl.col("sequence_id").min().over(names), *names).rank("dense").cast(pl.Int32) - 1

    named_id = pl.when(pl.col("gene").is_not_null()).then(number("source", "gene"))
    numbered = loci.with_columns(source_id=number("source"), named_id=named_id).drop("source", "gene")
    return numbered.unique().sort(pl.all())
