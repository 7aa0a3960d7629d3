"""What every sequence format is read into, and the rules for its residues."""

import re
import string
from typing import NamedTuple

from everestdb.errors import InputError
from everestdb.inputs.genes import Gene
from everestdb.inputs.lines import Lines, excerpt

MAX_RESIDUES = 1_000_000  # The longest known proteins have about 45,000.

_GAPS_AND_LAYOUT = "-~" + string.digits + string.whitespace + "\N{NO-BREAK SPACE}"
_CLEAN = str.maketrans(string.ascii_lowercase, string.ascii_uppercase, _GAPS_AND_LAYOUT)
_NOT_A_NUCLEOTIDE = re.compile("[EFIJLOPQZ]")


class Record(NamedTuple):
    line: int
    protein: str
    description: str
    residues: str
    gene: Gene | None = None
    is_aligned: bool = False  # An alignment names a protein again for each part of it that was found.


class Issue(NamedTuple):
    """A row of input_issues, less its source."""

    line: int | None
    protein: str | None
    issue: str
    action: str
    detail: str


def clean(text: str) -> str:
    """Upper case, without dashes, blanks and position numbers. A dot may be a gap or a stop, so it stays."""
    return text.translate(_CLEAN)


def looks_like_dna(residues: str) -> bool:
    """All four bases and little else. Asking for all four spares runs of alanine and silk's Gly-Ala repeats."""
    if _NOT_A_NUCLEOTIDE.search(residues):
        return False
    bases = [residues.count("A"), residues.count("C"), residues.count("G"), residues.count("T") + residues.count("U")]
    return min(bases) > 0.02 * sum(bases) and sum(bases) + residues.count("N") >= 0.9 * len(residues)


def dna_error(lines: Lines) -> InputError:
    return InputError(
        f"{lines.name} holds DNA or RNA, not proteins.",
        hint="Give its GFF3 or GTF annotation too, or predict its proteins first with a gene caller, such as Prodigal "
        "(prokaryotes) or AUGUSTUS (eukaryotes).",
    )


def too_long_error(lines: Lines, record: Record) -> InputError:
    if looks_like_dna(record.residues):
        return dna_error(lines)
    return lines.error(
        record.line,
        f"{excerpt(record.protein)} is longer than the limit of {MAX_RESIDUES:,} residues.",
        hint="No known protein comes near that. Check for missing headers, or remove the record.",
    )
