"""The rules that the proteins of every format must meet."""

import itertools
import re
from collections.abc import Iterable

from everestdb.errors import InputError
from everestdb.inputs.genes import Gene
from everestdb.inputs.lines import Lines, excerpt
from everestdb.inputs.records import MAX_RESIDUES, Issue, Record, dna_error, looks_like_dna, too_long_error

_NOT_A_RESIDUE = re.compile(r"[^A-Z*]")
_LONGEST_PEPTIDE = 60  # Anything shorter may be made of A, C, G and T by design.
_EARLY_VERDICT = 1000  # Records after which a file of reads is refused without reading the rest.


def accept(
    lines: Lines, parsed: Iterable[Record | Issue], from_genome: bool = False
) -> tuple[list[Record], list[Gene], list[Issue]]:
    """Each protein once, with a gene for each of its loci. In a genome, a name may be that of several loci."""
    records: dict[str, Record] = {}
    genes: list[Gene] = []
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
            continue
        first = records.get(record.protein)
        if first and first.residues != record.residues:
            if not (record.is_aligned or from_genome):
                raise lines.error(
                    record.line,
                    f"{excerpt(record.protein)} already names a different sequence (line {first.line}).",
                    hint="A protein's name is the first word of its header. Rename one and run again.",
                )
            names = (f"{record.protein}_{n}" for n in itertools.count(2))
            name = next(name for name in names if records.get(name, record).residues == record.residues)
            note(record, "repeated_name", "kept", f"Another sequence has it (line {first.line}), so this is {name}.")
            record, first = record._replace(protein=name), records.get(name)
        is_new_locus = record.gene and not (first and first.gene and first.gene[1:] == record.gene[1:])
        if record.gene and is_new_locus:
            genes.append(record.gene._replace(protein=record.protein))
        if first:
            if not (is_new_locus or from_genome):
                note(record, "repeated_record", "skipped", f"The same name and sequence as on line {first.line}.")
            continue
        records[record.protein] = record
        if "*" in record.residues:
            note(record, "internal_stop", "kept", f"The first stop is at position {record.residues.index('*') + 1}.")
        if len(record.residues) > _LONGEST_PEPTIDE and looks_like_dna(record.residues):
            note(record, "looks_like_dna", "kept", "Nearly all of it is A, C, G and T.")
        if len(records) == _EARLY_VERDICT:
            _refuse_dna(lines, list(records.values()))
    if not records:
        raise InputError(f"{lines.name} has headers but no sequences.")
    _refuse_dna(lines, list(records.values()))
    return list(records.values()), genes, issues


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
