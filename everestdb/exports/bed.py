"""Domains as BED9 intervals on their proteins: from 0, with exclusive ends."""

from typing import IO

import polars as pl

from everestdb.database.queries import Row
from everestdb.exports import Selection
from everestdb.exports.drawing.colours import rgb
from everestdb.exports.drawing.looks import Looks
from everestdb.exports.text import not_a_comment

MAX_SCORE = 1000  # The format's limit.


def export(selection: Selection, handle: IO[str]) -> None:
    write_bed(selection.domains(), handle, selection.looks)


def write_bed(domains: pl.DataFrame, handle: IO[str], looks: Looks | None = None) -> None:
    """Write `protein`, `seq_start`, `seq_end` and `family`, scored by `bit_score` where present."""
    looks = looks or Looks()
    for domain in domains.iter_rows(named=True):
        place = not_a_comment(domain["protein"]), domain["seq_start"] - 1, domain["seq_end"]
        handle.write(nine_columns(domain, looks, *place, domain["family"]) + "\n")


def nine_columns(domain: Row, looks: Looks, contig: str, start: int, end: int, name: str, strand: str = ".") -> str:
    score = min(MAX_SCORE, max(0, round(domain.get("bit_score") or 0)))
    colour = ",".join(map(str, rgb(looks[domain["family"]].colour)))
    return f"{contig}\t{start}\t{end}\t{name}\t{score}\t{strand}\t{start}\t{end}\t{colour}"
