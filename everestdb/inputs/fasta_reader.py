"""Reads FASTA, aligned FASTA and A3M."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from everestdb.inputs.lines import Line, Lines, excerpt
from everestdb.inputs.names import plain
from everestdb.inputs.records import MAX_RESIDUES, Issue, Record, clean, too_long_error

COMMENT_MARKS = (";", "#")
LEADING_BLANKS = " \t\r\n\ufeff\N{NO-BREAK SPACE}"  # Joining files with cat leaves byte-order marks inside.

# HH-suite stores secondary structure in an A3M file as if it were sequences.
ANNOTATIONS = {"ss_pred", "ss_conf", "ss_dssp", "sa_dssp", "aa_dssp", "aa_pred"}


def read_fasta(lines: Lines, body: Iterable[Line]) -> Iterator[Record | Issue]:
    """The records of `body`, which starts at a header."""
    shapes: Counter[tuple[int, bool]] = Counter()  # Each record's width, and whether it has dashes.
    held: list[Record] = []
    for start, header, text in entries(lines, body):
        record = record_of(lines, start, header, text)
        has_dashes = "-" in text or "~" in text
        shapes[len(record.residues) + text.count("-") + text.count("~"), has_dashes] += 1
        # What a dot or a repeated name means depends on whether the whole file is an alignment.
        if held or has_dashes or "." in record.residues:
            held.append(record)
        else:
            yield _unless_annotation(record)
    n_dashed = sum(count for (_, has_dashes), count in shapes.items() if has_dashes)
    is_rectangle = len({width for width, _ in shapes}) == 1 and shapes.total() > 1
    has_gaps = n_dashed or any("." in record.residues.rstrip(".") for record in held)
    is_alignment = 2 * n_dashed >= shapes.total() or (is_rectangle and has_gaps)
    for record in held:
        residues = record.residues.replace(".", "" if is_alignment else "*")  # gffread writes a stop as a dot.
        yield _unless_annotation(record._replace(residues=residues, is_aligned=bool(is_alignment)))


def entries(lines: Lines, body: Iterable[Line]) -> Iterator[tuple[int, str, str]]:
    """Each record's line, its header, and the text below that."""
    start, header, length = 0, "", 0
    pieces: list[str] = []
    for number, text in itertools.chain(body, [(0, ">")]):
        text = text.lstrip(LEADING_BLANKS).removeprefix("\0")  # ColabFold ends each alignment with a NUL.
        if text.startswith(">"):
            if start:
                yield start, header, "".join(pieces)
            start, header, pieces, length = number, text, [], 0
        elif text and not text.startswith(COMMENT_MARKS):
            pieces.append(text)
            length += len(text)
            if length > 2 * MAX_RESIDUES:  # Stop before a huge record fills the memory. Dashes do not count.
                record = record_of(lines, start, header, "".join(pieces))
                pieces, length = [record.residues], len(record.residues)
                if length > MAX_RESIDUES + 1:
                    raise too_long_error(lines, record)


def record_of(lines: Lines, line: int, header: str, text: str) -> Record:
    words = plain(header[1:].rstrip()).split(maxsplit=1)
    if not words:
        raise lines.error(line, "the header has no name.", hint="A protein's name is the first word after '>'.")
    residues = clean(text)
    if ">" in residues:
        raise lines.error(
            line,
            f"the sequence of {excerpt(words[0])} runs into another header.",
            hint="Files joined with cat do this when one lacks a final newline. Give them as separate files.",
        )
    return Record(line, words[0], words[1] if words[1:] else "", residues)


def _unless_annotation(record: Record) -> Record | Issue:
    if record.protein in ANNOTATIONS:
        return Issue(record.line, record.protein, "annotation_record", "skipped", "An A3M annotation, not a protein.")
    return record
