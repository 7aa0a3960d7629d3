"""Stretches among known domains: what is free of them, and what lies on or beside them."""

import polars as pl

_FAR = 2**31 - 1
_START, _STOP = pl.col("start"), pl.col("stop")


def free_runs(stretches: pl.DataFrame, taken: pl.DataFrame) -> pl.DataFrame:
    """Every part of a stretch that is not `taken`: its `row`, sequence_id, start and stop, in that order."""
    ends = stretches.select(pl.col("sequence_id").unique()).with_columns(start=_FAR, stop=_FAR)
    gaps = (
        pl.concat([taken.select(ends.columns), ends], how="vertical_relaxed")
        .sort("sequence_id", "start")
        .select("sequence_id", free_start=_STOP.cum_max().shift(fill_value=0).over("sequence_id"), free_stop="start")
    )
    start, stop = pl.max_horizontal("free_start", _START), pl.min_horizontal("free_stop", _STOP)
    return (
        stretches.with_row_index("row")
        .join(gaps, "sequence_id")
        .select("row", "sequence_id", start=start, stop=stop)
        .filter(_STOP > _START)
        .sort("row", "start")
    )


def free_parts(stretches: pl.DataFrame, taken: pl.DataFrame) -> pl.DataFrame:
    """Each stretch with `free_start` and `free_stop`: its longest part that is not `taken`, if it has one."""
    longest = (
        free_runs(stretches, taken)
        .sort(_START - _STOP, "start")
        .unique("row", keep="first")
        .select("row", free_start="start", free_stop="stop")
    )
    return stretches.with_row_index("row").join(longest, "row", "left", maintain_order="left").drop("row")


def free_length() -> pl.Expr:
    return (pl.col("free_stop") - pl.col("free_start")).fill_null(0)


def mostly_free(stretches: pl.DataFrame, taken: pl.DataFrame) -> pl.DataFrame:
    return free_parts(stretches, taken).filter(2 * free_length() >= _STOP - _START).select(stretches.columns)


def resolved_around(domains: pl.DataFrame, taken: pl.DataFrame) -> pl.DataFrame:
    """The domains, with their resolved ends drawn in to what is free."""
    room = free_parts(domains.select("sequence_id", start="resolved_start", stop="resolved_stop").fill_null(0), taken)
    return domains.with_columns(resolved_start=room["free_start"], resolved_stop=room["free_stop"])


def cut_to_free(stretches: pl.DataFrame, taken: pl.DataFrame, least: int) -> pl.DataFrame:
    """The free part of each in its place, if that has `least` residues."""
    long_enough = free_parts(stretches, taken).filter(free_length() >= least)
    return long_enough.with_columns(start="free_start", stop="free_stop").select(stretches.columns)


def meetings(stretches: pl.DataFrame, known: pl.DataFrame, max_gap: int) -> pl.DataFrame:
    """Each stretch with each known domain on or near it: `row`, `known_family`, `known_length`, whether the stretch
    `follows` it, and the residues `shared`, which are negative across a gap.
    """
    others = known.select("sequence_id", known_family="family", known_start="start", known_stop="stop")
    return (
        stretches.with_row_index("row")
        .join(others, "sequence_id")
        .with_columns(
            shared=pl.min_horizontal(_STOP, "known_stop") - pl.max_horizontal(_START, "known_start"),
            known_length=pl.col("known_stop") - pl.col("known_start"),
            follows=pl.col("known_start") + pl.col("known_stop") < _START + _STOP,
        )
        .filter(pl.col("shared") >= -max_gap)
    )


def neighbours(stretches: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """As `meetings`, with only the nearest known domain on each side of a stretch, however far."""
    nearest = meetings(stretches.drop("row", strict=False), known, _FAR).sort("shared", "known_family")
    return nearest.unique(["row", "follows"], keep="last", maintain_order=True)
