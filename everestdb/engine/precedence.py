"""Domains that the user has decided on do not compete: their rivals give way."""

import polars as pl

from everestdb.engine.tiling import MAX_OVERLAP


def meets(domains: pl.DataFrame, others: pl.DataFrame, *same: str) -> pl.Series:
    """For each domain, whether it shares too much with one of `others` for both to stand.

    Only those count that agree with it in the columns `same`.
    """
    start, stop, other_start, other_stop = map(pl.col, ("start", "stop", "other_start", "other_stop"))
    keys = ["sequence_id", *same]
    shared = pl.min_horizontal(stop, other_stop) - pl.max_horizontal(start, other_start)
    met = (
        domains.select(*keys, "start", "stop")
        .with_row_index()
        .join(others.select(*keys, other_start="start", other_stop="stop"), keys)
        .filter(shared > MAX_OVERLAP * pl.min_horizontal(stop - start, other_stop - other_start))
    )
    return pl.int_range(len(domains), dtype=pl.UInt32, eager=True).is_in(met["index"].implode())


def clear_of(domains: pl.DataFrame, others: pl.DataFrame, *same: str) -> pl.DataFrame:
    return domains.filter(~meets(domains, others, *same))
