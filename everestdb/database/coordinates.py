"""Tables count from one, with inclusive ends. Kernels count from zero, with exclusive ends. Frames cross here."""

import polars as pl

# A stretch's first and last place, as the tables and as the kernels name them.
_SPANS = (
    (("seq_start", "seq_end"), ("start", "stop")),
    (("resolved_start", "resolved_end"), ("resolved_start", "resolved_stop")),
    (("aligned_start", "aligned_end"), ("aligned_start", "aligned_stop")),
    (("first_column", "last_column"), ("first_column", "last_column")),
)


def for_kernels(rows: pl.DataFrame) -> pl.DataFrame:
    for in_tables, in_kernels in _SPANS:
        rows = _shifted(rows, in_tables, in_kernels, -1)
    return rows


def for_tables(rows: pl.DataFrame) -> pl.DataFrame:
    for in_tables, in_kernels in _SPANS:
        rows = _shifted(rows, in_kernels, in_tables, 1)
    return rows


def _shifted(rows: pl.DataFrame, old: tuple[str, str], new: tuple[str, str], shift: int) -> pl.DataFrame:
    if not set(old) <= set(rows.columns):
        return rows
    return rows.with_columns(pl.col(old[0]) + shift).rename(dict(zip(old, new, strict=True)))
