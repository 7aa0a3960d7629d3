"""The one way in for protein sequences."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from everestdb.errors import InputError
from everestdb.inputs import sources
from everestdb.inputs.fasta_reader import COMMENT_MARKS, LEADING_BLANKS, read_fasta
from everestdb.inputs.lines import Lines, excerpt
from everestdb.inputs.names import plain, stored_path
from everestdb.inputs.records import MAX_RESIDUES, Issue, Record, dna_error, looks_like_dna, too_long_error

_PROTEINS = pl.Schema(dict.fromkeys(["source", "protein", "description", "residues"], pl.String()))
_ISSUES = pl.Schema(
    {"source": pl.String(), "line": pl.Int64(), **dict.fromkeys(["protein", "issue", "action", "detail"], pl.String())}
)
_FILES = pl.Schema({"source": pl.String(), "path": pl.String(), "sha256": pl.String(), "n_records": pl.Int64()})

_NOT_A_RESIDUE = re.compile(r"[^A-Z*]")
_LONGEST_PEPTIDE = 60  # Anything shorter may be made of A, C, G and T by design.
_EARLY_VERDICT = 1000  # Records after which a file of reads is refused without reading the rest.


class ProteinInput(NamedTuple):
    proteins: pl.DataFrame  # source, protein, description, residues; in the order given.
    issues: pl.DataFrame  # source, line, protein, issue, action, detail
    files: pl.DataFrame  # source, path, sha256, n_records


def read_proteins(paths: str | Path | Iterable[str | Path]) -> ProteinInput:
    """Read files, folders and `-` (standard input). Raises InputError for anything that cannot be used."""
    files, passed_over = sources.expand([paths] if isinstance(paths, str | Path) else paths)
    if not files:
        raise InputError("No protein files were given.")
    proteins, issues, summaries = [], [], []
    for path, source in zip(files, sources.source_names(files), strict=True):
        lines = Lines(path)
        records, found = _accept(lines, _parse(lines))
        columns = [[source] * len(records), *list(zip(*records, strict=True))[1:]]
        proteins.append(pl.DataFrame(columns, schema=_PROTEINS, orient="col"))
        issues += [(source, *issue) for issue in found]
        summaries.append((source, stored_path(path), lines.sha256, len(records)))
    not_read = Issue(None, None, "other_file", "skipped", "In a folder, without the suffix of a protein file.")
    issues += [(plain(str(path)), *not_read) for path in passed_over]
    return ProteinInput(
        pl.concat(proteins),
        pl.DataFrame(issues, schema=_ISSUES, orient="row"),
        pl.DataFrame(summaries, schema=_FILES, orient="row"),
    )


def _parse(lines: Lines) -> Iterator[Record | Issue]:
    rest = iter(lines)
    for number, text in rest:
        text = text.lstrip(LEADING_BLANKS)
        if not text or text.startswith(COMMENT_MARKS):
            continue
        body = itertools.chain([(number, text)], rest)
        if text.startswith(">"):
            return read_fasta(lines, body)
        if text.startswith(("LOCUS ", "ID   ")):
            from everestdb.inputs.flat_files import read_flat_file  # Biopython is slow to import.

            return read_flat_file(lines, body)
        raise lines.error(
            number,
            f"not a FASTA, GenBank, EMBL or UniProt file: it starts with {excerpt(text)}.",
            hint="FASTQ holds DNA reads: assemble them and run a gene caller first."
            if text.startswith("@")
            else "A FASTA file starts with a header line such as '>name description'.",
        )
    raise InputError(f"{lines.name} is empty.")


def _accept(lines: Lines, parsed: Iterable[Record | Issue]) -> tuple[list[Record], list[Issue]]:
    """Apply the rules that all formats share."""
    records: dict[str, Record] = {}
    issues: list[Issue] = []

    def note(record: Record, issue: str, action: str, detail: str) -> None:
        issues.append(Issue(record.line, record.protein, issue, action, detail))

    for record in parsed:
        if isinstance(record, Issue):
            issues.append(record)
            continue
        if record.residues.endswith("*"):
            record = record._replace(residues=record.residues.rstrip("*"))
        _check_residues(lines, record)
        if not record.residues:
            note(record, "empty_sequence", "skipped", "The record has no residues.")
        elif first := records.get(record.protein):
            if first.residues != record.residues:
                raise lines.error(
                    record.line,
                    f"{excerpt(record.protein)} already names a different sequence (line {first.line}).",
                    hint="A protein's name is the first word of its header. Rename one and run again.",
                )
            note(record, "repeated_record", "skipped", f"The same name and sequence as on line {first.line}.")
        else:
            records[record.protein] = record
            if "*" in record.residues:
                note(
                    record, "internal_stop", "kept", f"The first stop is at position {record.residues.index('*') + 1}."
                )
            if len(record.residues) > _LONGEST_PEPTIDE and looks_like_dna(record.residues):
                note(record, "looks_like_dna", "kept", "Nearly all of it is A, C, G and T.")
            if len(records) == _EARLY_VERDICT:
                _refuse_dna(lines, list(records.values()))
    if not records:
        raise InputError(f"{lines.name} has headers but no sequences.")
    _refuse_dna(lines, list(records.values()))
    return list(records.values()), issues


def _check_residues(lines: Lines, record: Record) -> None:
    if len(record.residues) > MAX_RESIDUES:
        raise too_long_error(lines, record)
    if stray := _NOT_A_RESIDUE.search(record.residues):
        raise lines.error(
            record.line,
            f"the sequence of {excerpt(record.protein)} has {stray[0]!r} at position {stray.start() + 1}, "
            "which is not a residue.",
            hint="Write an unknown residue as X.",
        )


def _refuse_dna(lines: Lines, records: list[Record]) -> None:
    dna = [len(record.residues) for record in records if looks_like_dna(record.residues)]
    is_mostly_dna = 2 * sum(dna) > sum(len(record.residues) for record in records)
    if is_mostly_dna and (max(dna) > _LONGEST_PEPTIDE or sum(dna) > 20 * _LONGEST_PEPTIDE):
        raise dna_error(lines)
