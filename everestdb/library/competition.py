"""Known domains that overlap: which are kept, and which are drawn."""

import numpy as np
import polars as pl

from everestdb.kernels.rivalry import unbeaten

# Of the shorter domain. Envelopes reach past their alignments, so neighbours often overlap a little.
RIVAL_OVERLAP, DRAWN_OVERLAP = 0.25, 0.5
BEST_FIRST = (pl.col("evalue"), -pl.col("bit_score"))  # E-values reach zero.
_SPAN = ("sequence_id", "start", "stop", "family")


def winners(hits: pl.DataFrame, within_clans: bool) -> pl.DataFrame:
    """The hits that no better one of another family overlaps: of any, or only of their own clan."""
    arena: list[str | pl.Expr] = [
        "sequence_id",
        *([pl.coalesce("clan", "family").alias("arena")] if within_clans else []),
    ]
    ranked = hits.sort(*arena, *BEST_FIRST, *_SPAN)
    groups = ranked.select(pl.struct(arena).rle_id()).to_series()
    return _unbeaten(ranked, groups, ranked["family"].rank("dense"), RIVAL_OVERLAP).sort(_SPAN)


def with_architecture(domains: pl.DataFrame, *rank: str | pl.Expr) -> pl.DataFrame:
    """By position, with `resolved_start` and `resolved_stop` for those that are drawn: the first by `rank`, wherever
    two overlap much. Those that overlap a little meet halfway.
    """
    ranked = domains.sort("sequence_id", *rank, *_SPAN[1:], nulls_last=True).with_row_index("row")
    start, stop = pl.col("start"), pl.col("stop")
    drawn = (
        _unbeaten(ranked, ranked["sequence_id"], ranked["row"], DRAWN_OVERLAP)
        .sort(_SPAN)
        .select(
            "row",
            resolved_start=pl.max_horizontal(start, (start + stop.shift().over("sequence_id")) // 2),
            resolved_stop=pl.min_horizontal(stop, (stop + start.shift(-1).over("sequence_id")) // 2),
        )
    )
    return ranked.join(drawn, "row", "left").sort(*_SPAN, "row").drop("row")


def _unbeaten(ranked: pl.DataFrame, groups: pl.Series, kinds: pl.Series, share: float) -> pl.DataFrame:
    columns = (column.to_numpy().astype(np.int64) for column in (groups, kinds, ranked["start"], ranked["stop"]))
    return ranked.filter(unbeaten(*columns, share))
