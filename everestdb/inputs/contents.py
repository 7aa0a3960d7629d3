"""What one file holds, told from its content."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import polars as pl

from everestdb.errors import InputError
from everestdb.inputs.accepting import accept
from everestdb.inputs.fasta_reader import COMMENT_MARKS, LEADING_BLANKS, read_fasta
from everestdb.inputs.genes import GENES, fitting
from everestdb.inputs.gff import FEATURE, Annotation, read_annotation
from everestdb.inputs.headers import genes_in_headers
from everestdb.inputs.lines import Lines, excerpt
from everestdb.inputs.records import Issue, Record, clean, looks_like_dna

Kind = Literal["proteins", "dna", "flat file", "annotation"]

_FLAT_FILE = ("LOCUS ", "ID   ")
_PROTEINS = pl.Schema(dict.fromkeys(["protein", "description", "residues"], pl.String()))


@dataclass
class Contents:
    files: list[Lines]  # The first gave the proteins, and the others their genome or their genes.
    proteins: pl.DataFrame  # protein, description, residues
    genes: pl.DataFrame  # As GENES.
    issues: list[Issue]


def kind_of(lines: Lines) -> Kind:
    """Whatever is not recognised counts as proteins, whose reader then says what is wrong."""
    texts = [text.lstrip(LEADING_BLANKS) for text in lines.head().split("\n")]
    first = next((text for text in texts if text.startswith("##gff") or text[:1] not in ("", *COMMENT_MARKS)), "")
    if FEATURE.match(first):
        return "annotation"
    if first.startswith(_FLAT_FILE):
        return "flat file"
    letters = clean("".join(text for text in texts if not text.startswith((">", *COMMENT_MARKS)))[:100_000])
    # A chromosome may begin with millions of unknown bases.
    is_dna = looks_like_dna(letters) or (len(letters) > 10_000 and not letters.strip("N"))
    return "dna" if first.startswith(">") and is_dna else "proteins"


def read_sequences(lines: Lines) -> Contents:
    """A FASTA or flat file."""
    records, genes, issues = accept(lines, _parse(lines))
    proteins = _frame(records)
    genes_given = pl.DataFrame(genes, GENES, orient="row") if genes else genes_in_headers(proteins)
    return Contents([lines], proteins, genes_given, issues)


def read_genome(annotation: Annotation, genome: Lines | None) -> Contents:
    """An annotation, translated from `genome` or else from its own FASTA section."""
    from everestdb.inputs.translation import translated  # Biopython is slow to import.

    fasta, name = (genome.blocks(), genome.name) if genome else (annotation.fasta or (), "its own FASTA section")
    records, _, issues = accept(annotation.lines, translated(annotation, fasta, name), from_genome=True)
    proteins = _frame(records)
    # A protein that had to be renamed is found by its line.
    names = pl.DataFrame([record[:2] for record in records], {"line": pl.UInt32, "renamed": pl.String}, orient="row")
    renamed = names.join(annotation.genes, "line").filter(pl.col("renamed").str.starts_with(pl.col("protein") + "_"))
    genes = annotation.genes.filter(~pl.col("is_pseudo")).join(
        renamed.select("line", "protein", "renamed"), ["line", "protein"], "left", maintain_order="left"
    )
    genes = fitting(genes.with_columns(protein=pl.coalesce("renamed", "protein")), proteins)
    return Contents([annotation.lines, *filter(None, [genome])], proteins, genes, issues)


def read_genes(lines: Lines) -> pl.DataFrame:
    """The genes of a GFF3, GTF, GenBank or EMBL file, as GENES."""
    kind = kind_of(lines)
    if kind == "flat file":
        return read_sequences(lines).genes
    if kind != "annotation":
        raise InputError(f"{lines.name} is not a GFF3, GTF, GenBank or EMBL file.")
    return without_genome(read_annotation(lines))


def without_genome(annotation: Annotation) -> pl.DataFrame:
    for _ in annotation.fasta or ():  # The checksum is of the whole file.
        pass
    return annotation.genes.filter(~pl.col("is_pseudo")).select(GENES.names())


def _frame(records: Iterable[Record]) -> pl.DataFrame:
    return pl.DataFrame(list(zip(*records, strict=True))[1:4], _PROTEINS, orient="col")


def _parse(lines: Lines) -> Iterator[Record | Issue]:
    rest = iter(lines)
    for number, text in rest:
        text = text.lstrip(LEADING_BLANKS)
        if not text or text.startswith(COMMENT_MARKS):
            continue
        body = itertools.chain([(number, text)], rest)
        if text.startswith(">"):
            return read_fasta(lines, body)
        if text.startswith(_FLAT_FILE):
            from everestdb.inputs.flat_files import read_flat_file  # Biopython is slow to import.

            return read_flat_file(lines, body)
        raise lines.error(
            number,
            f"not a FASTA, GenBank, EMBL, UniProt, GFF3 or GTF file: it starts with {excerpt(text)}.",
            hint="FASTQ holds DNA reads: assemble them and run a gene caller first."
            if text.startswith("@")
            else "A FASTA file starts with a header line such as '>name description'.",
        )
    raise InputError(f"{lines.name} is empty.")
