"""Reads FASTA, aligned FASTA and A3M."""

from collections.abc import Iterable, Iterator

from everestdb.inputs.lines import Line, Lines, excerpt
from everestdb.inputs.names import plain
from everestdb.inputs.records import MAX_RESIDUES, Issue, Record, clean, too_long_error

COMMENT_MARKS = (";", "#")
LEADING_BLANKS = " \t\r\n\ufeff\N{NO-BREAK SPACE}"  # Joining files with cat leaves byte-order marks inside.

# HH-suite stores secondary structure in an A3M file as if it were sequences.
_ANNOTATIONS = {"ss_pred", "ss_conf", "ss_dssp", "sa_dssp", "aa_dssp", "aa_pred"}


def read_fasta(lines: Lines, body: Iterable[Line]) -> Iterator[Record | Issue]:
    """The records of `body`, which starts at a header."""
    start, header, length = 0, "", 0
    pieces: list[str] = []
    for number, text in body:
        text = text.lstrip(LEADING_BLANKS).removeprefix("\0")  # ColabFold ends each alignment with a NUL.
        if text.startswith(">"):
            if start:
                yield _finish(_record(lines, start, header, pieces))
            start, header, pieces, length = number, text, [], 0
        elif text and not text.startswith(COMMENT_MARKS):
            pieces.append(text)
            length += len(text)
            if length > 2 * MAX_RESIDUES:  # Stop before a huge record fills the memory. Gaps do not count.
                record = _record(lines, start, header, pieces)
                pieces, length = [record.residues], len(record.residues)
                if length > MAX_RESIDUES + 1:
                    raise too_long_error(lines, record)
    yield _finish(_record(lines, start, header, pieces))


def _record(lines: Lines, line: int, header: str, pieces: list[str]) -> Record:
    words = plain(header[1:].rstrip()).split(maxsplit=1)
    if not words:
        raise lines.error(line, "the header has no name.", hint="A protein's name is the first word after '>'.")
    residues = clean("".join(pieces))
    if ">" in residues:
        raise lines.error(
            line,
            f"the sequence of {excerpt(words[0])} runs into another header.",
            hint="Files joined with cat do this when one lacks a final newline. Give them as separate files.",
        )
    return Record(line, words[0], words[1].strip() if words[1:] else "", residues)


def _finish(record: Record) -> Record | Issue:
    if record.protein in _ANNOTATIONS:
        return Issue(record.line, record.protein, "annotation_record", "skipped", "An A3M annotation, not a protein.")
    return record
