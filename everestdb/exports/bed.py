"""Domains as BED9 intervals on their proteins: from 0, with exclusive ends."""

from typing import IO

import polars as pl

from everestdb.exports import Selection
from everestdb.exports.drawing.colours import family_rgb
from everestdb.exports.text import not_a_comment

MAX_SCORE = 1000  # The format's limit.


def export(selection: Selection, handle: IO[str]) -> None:
    write_bed(selection.domains(), handle)


def write_bed(domains: pl.DataFrame, handle: IO[str]) -> None:
    """Write `protein`, `seq_start`, `seq_end` and `family`, scored by `bit_score` where present."""
    for domain in domains.iter_rows(named=True):
        interval = f"{domain['seq_start'] - 1}\t{domain['seq_end']}"
        score = min(MAX_SCORE, max(0, round(domain.get("bit_score") or 0)))
        colour = ",".join(map(str, family_rgb(domain["family"])))
        handle.write(
            f"{not_a_comment(domain['protein'])}\t{interval}\t{domain['family']}\t{score}\t.\t{interval}\t{colour}\n"
        )
