"""What became of each family id between two releases."""

import polars as pl


def history(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """From two sets of domains. A family has merged or split off when one other family has or had most of it."""
    return pl.concat(
        [_changes(before, after, "merged_into", "retired"), _changes(after, before, "split_from", "created")]
    )


def _changes(own: pl.DataFrame, other: pl.DataFrame, with_partner: str, without: str) -> pl.DataFrame:
    """A row for each family that is in `own` alone."""
    members = own.join(other, "family", "anti").select(
        "family", "sequence_id", middle=(pl.col("start") + pl.col("stop")) // 2, size=pl.len().over("family")
    )
    partners = (
        members.join(other.select("sequence_id", "start", "stop", other_family="family"), "sequence_id")
        .filter(pl.col("middle").is_between("start", "stop"))
        .group_by("family", "other_family", "size")
        .agg(shared=pl.struct("sequence_id", "middle").n_unique())
        .filter(2 * pl.col("shared") > pl.col("size"))
        .group_by("family")
        .agg(pl.col("other_family").min())
    )
    event = pl.when(pl.col("other_family").is_null()).then(pl.lit(without)).otherwise(pl.lit(with_partner))
    return members.select("family").unique().join(partners, "family", "left").with_columns(event=event).sort("family")
