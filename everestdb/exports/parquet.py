"""Domains as a Parquet table."""

from typing import IO

import polars as pl

from everestdb.exports import Selection
from everestdb.exports.text import CONTROL_CHARACTERS, REPLACEMENT


def export(selection: Selection, handle: IO[bytes]) -> None:
    plain = pl.col(pl.String).str.replace_all(CONTROL_CHARACTERS, REPLACEMENT)
    selection.domains().with_columns(plain).write_parquet(handle)
