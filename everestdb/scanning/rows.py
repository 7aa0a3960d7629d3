"""The table that a scan gives, whatever found the domains."""

import polars as pl

from everestdb.database.coordinates import for_tables
from everestdb.database.protein_sets import ProteinSet

AT_THE_END = 3  # Residues, as in the domains view.


def rows_by_protein(
    proteins: pl.DataFrame, distinct: pl.Series, domains: pl.DataFrame, columns: list[str], resolved: bool
) -> pl.DataFrame:
    """Like `domains` or `resolved_domains`, in the order of the proteins. A `sequence_id` is a place in `distinct`."""
    is_drawn = pl.col("resolved_start").is_not_null()
    if resolved:
        domains = domains.filter(is_drawn).with_columns(start="resolved_start", stop="resolved_stop")
    last = (
        pl.int_range(1, pl.len() + 1).over("protein").alias("ordinal")
        if resolved
        else is_drawn.alias("in_architecture")
    )
    numbered = distinct.to_frame("residues").with_row_index("sequence_id").cast({"sequence_id": pl.Int32})
    return for_tables(
        proteins.join(numbered, "residues", maintain_order="left")
        .join(domains.sort("start", "family", "stop"), "sequence_id", maintain_order="left_right")
        .select(
            "protein",
            "source",
            "start",
            "stop",
            "family",
            (pl.col("stop") - pl.col("start")).alias("length"),
            *columns,
            last,
        )
    )


def with_partial_ends(domains: pl.DataFrame, given: ProteinSet) -> pl.DataFrame:
    """Whether each domain reaches an end that its protein is marked as lacking."""
    start, end = pl.col("partial_start"), pl.col("partial_end")
    marks = given.genes.group_by("protein").agg(start.min(), end.min()).join(given.proteins, "protein")
    marks = marks.select("protein", start, end, last=pl.col("residues").str.len_bytes().cast(pl.Int64))
    return (
        domains.join(marks, "protein", "left", maintain_order="left")
        .with_columns(
            (start & (pl.col("seq_start") <= AT_THE_END)).fill_null(False),
            (end & (pl.col("seq_end") > pl.col("last") - AT_THE_END)).fill_null(False),
        )
        .drop("last")
    )
