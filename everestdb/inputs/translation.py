"""An annotation's proteins, from its genome. Only the coding bases are held in memory."""

import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
import polars as pl
from Bio import BiopythonWarning
from Bio.Data import CodonTable, IUPACData
from Bio.Seq import translate

from everestdb.errors import InputError
from everestdb.inputs.gff import Annotation
from everestdb.inputs.lines import excerpt
from everestdb.inputs.records import Issue, Record

MAX_BROKEN_SHARE = 0.25  # With stops inside more of the proteins, the genome or the genetic code is the wrong one.

_BASES = "NACGTRYSWKMBDHV"
_NUMBERS = bytes(max(0, _BASES.find(chr(byte).upper().replace("U", "T"))) for byte in range(128)).ljust(256, b"\0")
_COMPLEMENT = bytes(_BASES.index(IUPACData.ambiguous_dna_complement[base]) for base in _BASES).ljust(256, b"\0")
_MITOCHONDRION = r"(?i)^(?:chr)?(?:MT?|mito\w*|MtDNA)$"
_EXCEPTION = re.compile(r"pos:\D*(\d+)(?:[^:]*\D(\d+))?\)*,aa:(\w+)")
_SAMPLE = 500  # Proteins that a genetic code is tried on.


def translated(annotation: Annotation, fasta: Iterable[str], fasta_name: str) -> Iterator[Record | Issue]:
    """A record for each coding sequence. `fasta` is the genome's text, in blocks."""
    genes = annotation.genes
    for line, protein in genes.filter("is_pseudo").select("line", "protein").rows():
        yield Issue(line, protein, "no_translation", "skipped", "The CDS of a pseudogene.")
    genes = genes.filter(~pl.col("is_pseudo"))
    bases, offsets = _coding_bases(annotation, genes, fasta, fasta_name)
    genes = genes.with_columns(offsets, is_mitochondrial=pl.col("contig").str.contains(_MITOCHONDRION))
    is_spliced = (genes["starts"].list.len() > 1).sum() > 0.1 * len(genes)
    usual, codes = "1" if is_spliced else "11", {}
    for (is_mitochondrial,), unstated in genes.filter(pl.col("code").is_null()).group_by("is_mitochondrial"):
        # Prokka's and Ensembl's files name no code. In those that differ from the usual one, TGA is tryptophan.
        options = [usual, "2", "4"] if is_mitochondrial else [usual, "4"]
        sample = unstated.gather_every(1 + len(unstated) // _SAMPLE)
        codes[is_mitochondrial] = min(options, key=lambda code: max(_broken_share(sample, bases, code), 0.05))
        if codes[is_mitochondrial] != usual:
            detail = f"No transl_table is given. Genetic code {codes[is_mitochondrial]} leaves the fewest stops."
            yield Issue(unstated["line"][0], None, "genetic_code", "kept", detail)
    n_broken = 0
    for gene in _rows(genes):
        code = gene["code"] or codes[gene["is_mitochondrial"]]
        if not (code.isascii() and code.isdigit() and int(code) in CodonTable.ambiguous_dna_by_id):
            raise annotation.lines.error(gene["line"], f"transl_table {excerpt(code)} is not a genetic code.")
        residues = _protein(gene, _spliced(gene, bases), code, is_spliced)
        n_broken += "*" in residues
        yield Record(gene["line"], gene["protein"], gene["description"], residues)
    if n_broken > MAX_BROKEN_SHARE * len(genes):
        raise _mismatch(annotation, fasta_name, f"{n_broken:,} of {len(genes):,} proteins would have a stop inside")


def _rows(genes: pl.DataFrame) -> Iterator[dict]:
    return genes.drop("other_names", "gene").iter_rows(named=True)


def _broken_share(genes: pl.DataFrame, bases: bytes, code: str) -> float:
    return sum("*" in _residues(_spliced(gene, bases), code)[:-1] for gene in _rows(genes)) / len(genes)


def _spliced(gene: dict, bases: bytes) -> bytes:
    stretches = zip(gene["offsets"], gene["starts"], gene["ends"], strict=True)
    return b"".join([bases[offset : offset + end - start + 1] for offset, start, end in stretches])[gene["phase"] :]


def _protein(gene: dict, dna: bytes, code: str, is_spliced: bool) -> str:
    residues = _residues(dna, code)
    is_ensembls = gene["protein"].startswith("ENS")
    if len(dna) % 3 == 2 and gene["is_marked"]:  # NCBI keeps a last residue that two bases decide.
        residues += _residues(dna[-2:] + b"\0", code).strip("X")
    codon = "".join(_BASES[base] for base in dna[:3])
    # Where nothing says that a gene is whole, only the codons that gene callers start at are taken for starts.
    is_likely_start = gene["partial_start"] is None and not is_spliced and codon in ("GTG", "TTG")
    if (gene["partial_start"] is False or is_likely_start) and codon in _start_codons(code):
        residues = f"M{residues[1:]}"
    for first, last, name in _EXCEPTION.findall(gene["transl_except"] or ""):
        at = _residue_at(gene, int(first), int(last or first))
        letter = "*" if name == "TERM" else IUPACData.protein_letters_3to1_extended.get(name.title(), "X")
        if at is not None:
            residues = residues[:at] + ("U" if name == "Sec" else letter) + residues[at + 1 :]
    return "X" * (is_ensembls and gene["phase"] > 0) + residues.removesuffix("*")


def _residue_at(gene: dict, first: int, last: int) -> int | None:
    """The index of the residue whose codon begins at one of these two bases."""
    before, places = -gene["phase"], []
    for start, end, strand in zip(gene["starts"], gene["ends"], gene["strands"], strict=True):
        inside = [base for base in (first, last) if start <= base <= end]
        places += [before + (base - start if strand == "+" else end - base) for base in inside]
        before += end - start + 1
    return max(0, min(places)) // 3 if places else None


def _residues(dna: bytes, code: str) -> str:
    codons = np.frombuffer(dna, np.uint8, len(dna) // 3 * 3).astype(np.uint16)
    return _meanings(code).take(codons[::3] << 8 | codons[1::3] << 4 | codons[2::3]).tobytes().decode()


@cache
def _meanings(code: str) -> np.ndarray:
    """Biopython's residue for every codon, ambiguous ones too, so that a whole genome is only looked up."""
    codons = "".join(map("".join, itertools.product(f"{_BASES}N", repeat=3)))
    with warnings.catch_warnings(action="ignore", category=BiopythonWarning):
        return np.frombuffer(translate(codons, int(code)).encode(), np.uint8)


@cache
def _start_codons(code: str) -> set[str]:
    return set(CodonTable.unambiguous_dna_by_id[int(code)].start_codons)


def _coding_bases(
    annotation: Annotation, genes: pl.DataFrame, fasta: Iterable[str], fasta_name: str
) -> tuple[bytes, pl.Series]:
    """The coding bases as numbers, followed by their reverse complement, and where each stretch begins in that."""
    start, end = pl.col("starts"), pl.col("ends")
    stretches = genes.select("contig", start - 1, end, "strands").with_row_index("gene")
    stretches = stretches.explode("starts", "ends", "strands").with_row_index("row").sort("contig", "starts")
    is_apart = (start > end.cum_max().shift().over("contig")).fill_null(True)
    stretches = stretches.with_columns(run=is_apart.cum_sum())
    runs = stretches.group_by("run", maintain_order=True).agg(pl.col("contig").first(), start.min(), end.max())
    wanted = dict(runs.drop("run").rows_by_key("contig"))
    kept, lengths = _read_stretches(fasta, fasta_name, wanted)
    for contig, rows in wanted.items():
        if contig not in lengths:
            example = f", only the like of {excerpt(next(iter(lengths)))}" if lengths else ""
            raise _mismatch(annotation, fasta_name, f"there is no sequence {excerpt(contig)}{example}")
        if rows[-1][1] > lengths[contig]:
            problem = f"a CDS reaches base {rows[-1][1]:,} of {excerpt(contig)}, which has {lengths[contig]:,}"
            raise _mismatch(annotation, fasta_name, problem)
    forward = b"".join(kept[contig] for contig in wanted).translate(_NUMBERS)
    shifts = runs.select("run", shift=(end - start).cum_sum() - end)
    offset = pl.when(strands="+").then(start + pl.col("shift")).otherwise(2 * len(forward) - end - pl.col("shift"))
    offsets = stretches.join(shifts, "run").sort("row").group_by("gene", maintain_order=True).agg(offsets=offset)
    return forward + forward[::-1].translate(_COMPLEMENT), offsets["offsets"]


def _read_stretches(
    fasta: Iterable[str], fasta_name: str, wanted: dict[str, list[tuple[int, int]]]
) -> tuple[dict[str, bytearray], dict[str, int]]:
    """For each contig, the bases of its wanted stretches, which are in order and apart, and its length."""
    kept: dict[str, bytearray] = {}
    lengths: dict[str, int] = {}
    contig, left = None, []
    for block in fasta:
        for number, piece in enumerate(f"\n{block}".split("\n>") if ">" in block else [block]):
            if number:
                header, _, piece = piece.partition("\n")
                contig = "".join(header.split()[:1])
                contig = contig if contig in wanted else contig.rstrip("|").rpartition("|")[2]  # As in gnl|X|name.
                if contig in lengths and contig in wanted:
                    raise InputError(f"{fasta_name} has two sequences called {excerpt(contig)}.", hint="Rename one.")
                kept[contig], lengths[contig], left = bytearray(), 0, wanted.get(contig, [])[::-1]
            if contig is None:
                continue
            bases, position = piece.encode().translate(None, b"\n \t0123456789\xc2\xa0"), lengths[contig]
            lengths[contig] += len(bases)
            while left and left[-1][0] < lengths[contig]:
                start, end = left[-1]
                kept[contig] += bases[max(0, start - position) : end - position]
                if end > lengths[contig]:
                    break
                left.pop()
    return kept, lengths


def _mismatch(annotation: Annotation, fasta_name: str, problem: str) -> InputError:
    return InputError(
        f"{annotation.lines.name} does not fit {fasta_name}: {problem}.",
        hint="Give the whole FASTA file of the assembly that was annotated, with the same names for its sequences.",
    )
