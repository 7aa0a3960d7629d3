"""Domains as a tab-separated table."""

from typing import IO

import polars as pl

from everestdb.exports import Selection
from everestdb.exports.delimited import write_delimited


def export(selection: Selection, handle: IO[str]) -> None:
    write_tsv(selection.domains(), handle)


def write_tsv(table: pl.DataFrame, handle: IO[str]) -> None:
    """Write any frame of plain values."""
    write_delimited(table.columns, table.cast(pl.String).iter_rows(), handle)
