"""The units of a tandem repeat lie end to end, though only a part of each may be conserved enough to be cut out."""

import polars as pl

from everestdb.kernels.alphabet import Sequences

MAX_SPACING = 2.3  # In lengths of a member. Beyond that, another unit could lie between two.
SLACK = 0.15  # Of the period.
MIN_PAIRS = 4
MIN_MIXED, MIN_FOUND = 0.15, 0.6  # Of a family's domains: beside those of a larger one, and found by it too.


def whole_turns(seeds: pl.DataFrame, sequences: Sequences, min_share: float) -> pl.DataFrame:
    """Rows by model_id, sequence_id and start. Where this share recur at one period, a model's span it."""
    start, stop, spacing, period = pl.col("start"), pl.col("stop"), pl.col("spacing"), pl.col("period")
    length = (stop - start).median().over("model_id")
    recurs = ((spacing - period).abs() <= SLACK * period + 1).fill_null(False)
    is_tandem = ((recurs.mean() >= min_share) & (recurs.sum() >= MIN_PAIRS)).over("model_id")
    lacking = pl.when(is_tandem).then((period - length).clip(0)).otherwise(0).cast(pl.Int32)
    ends = pl.Series(sequences.lengths[seeds["sequence_id"].to_numpy()])
    return (
        seeds.with_columns(spacing=(start.shift(-1) - start).over("model_id", "sequence_id"))
        # Below the median, because linkers and missed units only ever add to the spacing.
        .with_columns(period=pl.when(spacing < MAX_SPACING * length).then(spacing).quantile(0.4).over("model_id"))
        .with_columns((start - lacking // 2).clip(0), stop=pl.min_horizontal(stop + (lacking + 1) // 2, ends))
        .select(seeds.columns)
    )


def second_families(won: pl.DataFrame, offered: pl.DataFrame) -> pl.Series:
    """Those that take turns with a larger family in its arrays, on units that it finds too. `won` is by position."""
    start, stop, family = pl.col("start"), pl.col("stop"), pl.col("family")
    adjoins = (pl.col("sequence_id").diff(-1) == 0) & (start.shift(-1) - stop < stop - start)
    joints = won.with_columns(size=pl.len().over("family")).select(
        "family", "size", other=family.shift(-1), other_size=pl.col("size").shift(-1), adjoins=adjoins
    )
    turned = joints.select(family="other", size="other_size", other="family", other_size="size", adjoins="adjoins")
    mixed = (
        pl.concat([joints, turned])
        .filter("adjoins", pl.col("size") < pl.col("other_size"))
        .group_by("family", "other", "size")
        .len()
        .filter(pl.col("len") >= MIN_MIXED * pl.col("size"))
    )
    theirs = offered.select("sequence_id", other="family", other_start="start", other_stop="stop")
    shared = (pl.min_horizontal(stop, "other_stop") - pl.max_horizontal(start, "other_start")).clip(0)
    return (
        won.select("family", "sequence_id", "start", "stop")
        .join(mixed, "family")
        .join(theirs, ["sequence_id", "other"])
        .group_by("family", "other")
        .agg(is_found=(shared / (stop - start)).sum() >= MIN_FOUND * pl.first("size"))
        .filter("is_found")["family"]
    )
