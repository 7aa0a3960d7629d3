"""Domains on the contigs that encode them, across introns and on both strands, as BED12 or GFF3."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import IO

import polars as pl

from everestdb.database.queries import Row
from everestdb.errors import InputError
from everestdb.exports import bed, gff3
from everestdb.exports.drawing.looks import Looks
from everestdb.exports.text import domain_name, not_a_comment

_PLACE = ["protein", "contig", "starts", "ends", "strands", "phase"]


def with_places(genes: pl.DataFrame) -> pl.DataFrame:
    """The genes that have a position. Raises unless there are some, and each contig's name means one contig."""
    placed = genes.drop_nulls("contig")
    if placed.is_empty():
        raise InputError(
            "No protein has a known position on a genome.",
            hint="Positions come with a GFF3, GTF, GenBank or EMBL file, and with Prodigal's headers. "
            "A database can also get them from: everestdb annotate FILE --genes GFF",
        )
    users = placed.group_by("contig").agg(pl.col("source").unique().sort()).sort("contig")
    for contig, (first, second, *_) in users.filter(pl.col("source").list.len() > 1).head(1).rows():
        raise InputError(
            f"Both {first} and {second} have a contig called {contig}, so one file would mix them up.",
            hint="Take one genome at a time. For export, choose it with --source.",
        )
    return placed


def write(format: str, domains: pl.DataFrame, placed: pl.DataFrame, handle: IO[str], looks: Looks) -> str | None:
    """Write `bed` or `gff3`, with a protein's domains at each of its loci. Returns word of any that have no place."""
    if format == "gff3":
        handle.write("##gff-version 3\n")
    for number, blocks in enumerate(_pieces(domains, placed), 1):
        handle.writelines(_gff3(blocks, f"domain{number}") if format == "gff3" else [_bed(blocks, looks)])
    n_left = domains.join(placed, "protein", "anti").height
    return f"Left out: {n_left:,} of {len(domains):,} domains, whose proteins have no position." if n_left else None


def _pieces(domains: pl.DataFrame, placed: pl.DataFrame) -> Iterator[list[Row]]:
    """Each domain at each locus, as rows with a `left` and a `right` that count as BED does, in order of position.

    It comes in several pieces where it does not run one way: over the origin, a frameshift or a trans-splice.
    """
    start, end, phase, size = pl.col("starts"), pl.col("ends"), pl.col("phase").fill_null(0), pl.col("size")
    first, last, offset, is_plus = pl.col("first"), pl.col("last"), pl.col("offset"), pl.col("strands") == "+"
    # Counted along the coding sequence. A codon that a contig's end cuts short is left out.
    n_bases = end.list.sum() - start.list.sum() + start.list.len()
    stretches = (
        domains.select("protein", "seq_start", "seq_end")
        .with_row_index("domain")
        .join(placed.select(_PLACE), "protein", maintain_order="left_right")
        .with_columns(
            first=pl.max_horizontal(phase + 3 * (pl.col("seq_start") - 1), phase % 3),
            last=phase + 3 * pl.min_horizontal("seq_end", (n_bases - phase) // 3),
        )
        .with_row_index("locus")
        .explode("starts", "ends", "strands")
        .with_columns(size=end - start + 1)
        .with_columns(offset=size.cum_sum().over("locus") - size)
    )
    low, high = (first - offset).clip(0), pl.min_horizontal(last - offset, size)
    left, right = pl.col("left"), pl.col("right")
    follows = pl.when(is_plus).then(left >= right.shift()).otherwise(right <= left.shift())
    runs_on = follows & (pl.struct("locus", "strands") == pl.struct("locus", "strands").shift())
    blocks = (
        stretches.filter(high > low)
        .with_columns(
            left=pl.when(is_plus).then(start - 1 + low).otherwise(end - high),
            right=pl.when(is_plus).then(start - 1 + high).otherwise(end - low),
            first_residue=(offset + low - phase) // 3 + 1,
            last_residue=(offset + high - phase + 2) // 3,
        )
        .with_columns(piece=(~runs_on).fill_null(True).cum_sum())
        .sort("contig", left.min().over("piece"), "piece", "left")
        .select("domain", "piece", "contig", "left", "right", "first_residue", "last_residue", strand="strands")
    )
    for _, piece in groupby(blocks.iter_rows(named=True), itemgetter("piece")):
        own = list(piece)
        domain = domains.row(own[0]["domain"], named=True)
        yield [domain | block for block in own]


def _bed(blocks: list[Row], looks: Looks) -> str:
    domain, left = blocks[0], blocks[0]["left"]
    place = not_a_comment(domain["contig"]), left, blocks[-1]["right"]
    columns = bed.nine_columns(domain, looks, *place, f"{domain['family']}:{domain_name(domain)}", domain["strand"])
    sizes = ",".join(str(block["right"] - block["left"]) for block in blocks)
    return f"{columns}\t{len(blocks)}\t{sizes}\t{','.join(str(block['left'] - left) for block in blocks)}\n"


def _gff3(blocks: list[Row], name: str) -> Iterator[str]:
    """A match with its parts. Target gives the residues that each encodes."""
    domain = blocks[0]

    def line(kind: str, parts: list[Row], attributes: str) -> str:
        residues = min(part["first_residue"] for part in parts), max(part["last_residue"] for part in parts)
        return (
            f"{gff3.seqid(domain['contig'])}\teverestdb\t{kind}\t{parts[0]['left'] + 1}\t{parts[-1]['right']}\t"
            f"{gff3.score(domain)}\t{domain['strand']}\t.\t{attributes};"
            f"Target={gff3.seqid(domain['protein'])} {residues[0]} {residues[1]}\n"
        )

    yield line("protein_match", blocks, f"ID={name};{gff3.attributes(domain)}")
    yield from (line("match_part", [block], f"Parent={name}") for block in blocks)
