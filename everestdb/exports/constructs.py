"""Constructs to order, as FASTA."""

import textwrap
from typing import IO

import polars as pl

from everestdb.exports.fasta import LINE_LENGTH
from everestdb.exports.text import domain_name

_FIELDS = ("domain", "rank", "start_uncertainty", "end_uncertainty")


def write_constructs(constructs: pl.DataFrame, handle: IO[str]) -> None:
    for construct in constructs.iter_rows(named=True):
        description = " ".join(f"{field}={construct[field]}" for field in _FIELDS)
        handle.write(f">{domain_name(construct)} {description}\n{textwrap.fill(construct['residues'], LINE_LENGTH)}\n")
