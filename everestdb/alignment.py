"""A family's alignment, from each member's path along the consensus.

A row is written as in A3M: a capital or a dash for each column of the consensus, and insertions in lower case.
"""

import re
from collections import Counter
from collections.abc import Sequence

_OPERATION = re.compile(r"(\d+)([MID])")
_INSERTION = re.compile(r"[a-z]+")
_COLUMN = re.compile(r"([^a-z])")


def aligned(residues: str, cigar: str) -> str:
    """The row of a domain with these residues. A stop becomes X, since it has no lower case."""
    residues = residues.replace("*", "X")
    pieces, used = [], 0
    for digits, operation in _OPERATION.findall(cigar):
        count = int(digits)
        if operation == "D":
            pieces.append("-" * count)
        else:
            piece = residues[used : used + count]
            pieces.append(piece if operation == "M" else piece.lower())
            used += count
    return "".join(pieces)


def match_columns(row: str) -> str:
    """The row without its insertions: as long as the consensus."""
    return _INSERTION.sub("", row)


def padded(rows: Sequence[str]) -> list[str]:
    """The rows made equally long, with dots opposite the other rows' insertions."""
    split = [_COLUMN.split(row) for row in rows]
    widths = [max(map(len, pieces)) for pieces in zip(*split, strict=True)]
    return ["".join(piece.ljust(width, ".") for piece, width in zip(pieces, widths, strict=True)) for pieces in split]


def conservation(rows: Sequence[str]) -> list[float]:
    """For each column of the consensus, the share of rows that have its commonest residue."""
    columns = zip(*map(match_columns, rows), strict=True)
    return [max(Counter("".join(column).replace("-", "")).values(), default=0) / len(rows) for column in columns]
