"""One query's hits, in the formats that other tools read."""

import io
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

import polars as pl

from everestdb.database.alignment import aligned, match_columns
from everestdb.database.queries import Row
from everestdb.exports.stockholm import write_family
from everestdb.exports.text import domain_name, not_a_comment


class Alignment(NamedTuple):
    """Each row has protein, seq_start, seq_end, residues and a cigar against the whole searched stretch."""

    query: Row
    members: list[Row]  # Of the alignment that the search started from, unless they are among the hits.
    hits: list[Row]

    def a3m_rows(self) -> Iterator[str]:
        return (aligned(row["residues"], row["cigar"]) for row in (self.query, *self.members, *self.hits))


def three_figures(column: str) -> pl.Expr:
    """By way of text, since rounding by arithmetic leaves long tails on very small numbers."""
    return pl.col(column).map_elements(lambda value: float(f"{value:.2e}"), pl.Float64)


def write_blast(alignment: Alignment, handle: IO[str]) -> None:
    """The twelve columns of BLAST's -outfmt 6."""
    query = alignment.query["residues"]
    for hit in alignment.hits:
        row = aligned(hit["residues"], hit["cigar"]).strip("-")
        facing = query[hit["query_start"] - alignment.query["seq_start"] :]
        same = [a == b for a, b in zip(facing, match_columns(row), strict=False) if b != "-"]
        fields = (
            *(not_a_comment(hit["query"]), hit["protein"], f"{100 * sum(same) / len(row):.3f}", len(row)),
            *(same.count(False), len(re.findall("[a-z]+|-+", row))),
            *(hit[name] for name in ("query_start", "query_end", "seq_start", "seq_end", "evalue", "bit_score")),
        )
        print(*fields, sep="\t", file=handle)


def write_a3m(alignment: Alignment, handle: IO[str]) -> None:
    names = [alignment.query["protein"], *map(domain_name, alignment.members + alignment.hits)]
    handle.writelines(f">{name}\n{row}\n" for name, row in zip(names, alignment.a3m_rows(), strict=True))


def write_stockholm(alignment: Alignment, handle: IO[str]) -> None:
    name = alignment.query["protein"]
    # The query usually finds itself, and no two rows may share a name.
    query = alignment.query | {"protein": f"{name}-query", "family": name, "verdict": None, "note": None}
    rows = [query, *{domain_name(row): row for row in alignment.members + alignment.hits}.values()]
    write_family([row | {"aligned": aligned(row["residues"], row["cigar"])} for row in rows], handle)


def write_hmm(alignment: Alignment, handle: IO[str]) -> None:
    from everestdb.engine.hmmer import build_hmm

    model = build_hmm(list(alignment.a3m_rows()))
    model.name = alignment.query["protein"]
    text = io.BytesIO()
    model.write(text)
    handle.write(text.getvalue().decode())


WRITERS = {"blast": write_blast, "a3m": write_a3m, "stockholm": write_stockholm, "hmm": write_hmm}
