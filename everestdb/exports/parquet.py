"""Domains as a Parquet table."""

from typing import IO

from everestdb.exports import Selection


def export(selection: Selection, handle: IO[bytes]) -> None:
    selection.domains().write_parquet(handle)
