"""Reads Stockholm, A3M and aligned FASTA as alignments.

Rows come as in A3M: a capital or a dash for each column, and insertions in lower case.
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from everestdb.errors import InputError
from everestdb.inputs import sources
from everestdb.inputs.fasta_reader import ANNOTATIONS, COMMENT_MARKS, LEADING_BLANKS, entries, record_of
from everestdb.inputs.lines import STDIN, Line, Lines, excerpt
from everestdb.inputs.names import plain
from everestdb.inputs.records import Record, clean, dna_error, looks_like_dna

_STOCKHOLM = re.compile(r"#\s*STOCKHOLM", re.IGNORECASE)
_GAPS = "-.~_"
_STRAY = re.compile(rf"[^A-Za-z*{re.escape(_GAPS)}]")
_NO_COLUMN = re.compile("[a-z.]+")
_DASH = ord("-")


class Alignment(NamedTuple):
    name: str  # Stockholm's ID, or else the file's.
    row_names: list[str]
    rows: list[str]


def is_stockholm(path: Path) -> bool:
    """By its content. A pipe is not looked at, since that would use it up."""
    if path == STDIN or not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises where access is denied.
        return False
    return bool(_STOCKHOLM.match(next((text for _, text in _content(Lines(path))), "")))


def read_alignments(path: Path) -> Iterator[Alignment]:
    """Only Stockholm holds more than one."""
    lines, name = Lines(path), "_".join(sources.possible_names(path)[0].split())
    content = _content(lines)
    for number, text in content:
        if _STOCKHOLM.match(text):
            yield from _read_stockholm(lines, content, name)
            return
        if text.startswith(">"):
            records = (
                record_of(lines, start, header, "")._replace(residues="".join(row.split()))
                for start, header, row in entries(lines, chain([(number, text)], content))
            )
            yield _alignment(lines, name, [record for record in records if record.protein not in ANNOTATIONS])
            return
        if not text.startswith(COMMENT_MARKS):
            raise lines.error(number, f"not Stockholm, A3M or aligned FASTA: it starts with {excerpt(text)}.")
    raise InputError(f"{lines.name} is empty.")


def _content(lines: Lines) -> Iterator[Line]:
    return ((number, text) for number, line in lines if (text := line.lstrip(LEADING_BLANKS)))


def _read_stockholm(lines: Lines, body: Iterable[Line], file_name: str) -> Iterator[Alignment]:
    name, marks, count = "", "", 0
    records: dict[str, Record] = {}
    for number, text in body:
        match plain(text.rstrip()).split():
            case ["//"]:
                count += 1
                unnamed = file_name if count == 1 else f"{file_name}_{count}"
                yield _alignment(lines, name or unnamed, list(records.values()), marks)
                name, marks, records = "", "", {}
            case ["#=GF", "ID", given, *_]:
                name = given
            case ["#=GC", "RF", more]:
                marks += more
            case [row_name, *more] if not row_name.startswith("#"):
                record = records.get(row_name, Record(number, row_name, "", ""))
                records[row_name] = record._replace(residues=record.residues + "".join(more))
    if records or name or not count:
        raise InputError(f"{lines.name} is cut off: no // ends its last alignment.", hint="Download or copy it again.")


def _alignment(lines: Lines, name: str, records: list[Record], marks: str | None = None) -> Alignment:
    """`marks` is Stockholm's RF line, which may be empty."""
    for record in records:
        if stray := _STRAY.search(record.residues):
            raise lines.error(record.line, f"{excerpt(record.protein)} has {stray[0]!r}, which is no residue or gap.")
    records = [record for record in records if record.residues.strip(_GAPS)]
    rows = [record.residues.replace("*", "X").replace("~", "-").replace("_", "-") for record in records]
    if not rows:
        raise InputError(f"{lines.name}: the alignment {excerpt(name)} has no residues.")
    if looks_like_dna(clean("".join(rows)).replace(".", "")):
        raise dna_error(lines)
    n_columns = [len(_NO_COLUMN.sub("", row)) for row in rows]
    has_insertions = n_columns[0] > 0 and any(re.search("[a-z]", row) for row in rows)
    is_even = len(set(map(len, rows))) == 1
    # An A3M file with no insertions is known by its first row, which has no gaps either.
    is_a3m = marks is None and (has_insertions or re.fullmatch("[A-Z]+", rows[0]))
    if is_a3m and (len(set(n_columns)) == 1 or not is_even):
        _require_width(lines, records, n_columns, n_columns[0])
        rows = [row.replace(".", "") for row in rows]
    else:
        _require_width(lines, records, map(len, rows), len(marks or rows[0]))
        rows = _with_columns_chosen(rows, marks)
    if not _NO_COLUMN.sub("", rows[0]):
        raise InputError(f"{lines.name}: the alignment {excerpt(name)} has no column that its rows share.")
    return Alignment(name, [record.protein for record in records], rows)


def _require_width(lines: Lines, records: list[Record], widths: Iterable[int], wanted: int) -> None:
    for record, width in zip(records, widths, strict=True):
        if width != wanted:
            raise lines.error(
                record.line,
                f"{excerpt(record.protein)} has {width:,} columns, not {wanted:,}, so this is no alignment.",
                hint="Sequences that are not aligned are searched one by one, as FASTA without --aligned.",
            )


def _with_columns_chosen(rows: list[str], marks: str | None) -> list[str]:
    """The columns are those marked, or else those filled by half of the rows that reach across them."""
    grid = np.frombuffer("".join(rows).upper().replace(".", "-").encode(), np.uint8).reshape(len(rows), -1)
    filled = grid != _DASH
    if marks:
        is_column = np.array([mark not in _GAPS for mark in marks])
    else:
        spanned = np.maximum.accumulate(filled, axis=1) & np.maximum.accumulate(filled[:, ::-1], axis=1)[:, ::-1]
        is_column = 2 * filled.sum(axis=0) >= spanned.sum(axis=0).clip(1)
    # A dash is its own lower case.
    cased = np.where(is_column, grid, grid | np.uint8(ord("a") - ord("A")))
    return [row[kept].tobytes().decode() for row, kept in zip(cased, filled | is_column, strict=True)]
