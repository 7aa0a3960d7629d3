"""A family's alignment, from each member's path along the consensus.

A row is written as in A3M: a capital or a dash for each column of the consensus, and insertions in lower case.
"""

import re
from collections import Counter
from collections.abc import Sequence

_OPERATION = re.compile(r"(\d+)([MID])")
_INSERTION = re.compile(r"[a-z]+")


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


def residues_before(cigar: str, column: int) -> int:
    """How many of a domain's residues come before this column of the consensus, which counts from zero."""
    used = 0
    for digits, operation in _OPERATION.findall(cigar):
        if column <= 0:
            break
        count = int(digits) if operation == "I" else min(int(digits), column)
        used += count * (operation != "D")
        column -= count * (operation != "I")
    return used


def match_columns(row: str) -> str:
    """The row without its insertions: as long as the consensus."""
    return _INSERTION.sub("", row)


def padded(rows: Sequence[str]) -> list[str]:
    """The rows made equally long, with dots opposite the other rows' insertions."""
    import numpy as np  # Slow to import, and the pages do without it.

    letters, lengths = np.frombuffer("".join(rows).encode(), np.uint8), [len(row) for row in rows]
    is_inserted, row = letters >= ord("a"), np.repeat(np.arange(len(rows)), lengths)
    n_columns = len(match_columns(rows[0]))
    # Each letter's slot, which is the columns before it in its row, and its place in that slot.
    slot = np.cumsum(~is_inserted) - ~is_inserted - row * n_columns
    inserted = np.flatnonzero(is_inserted)
    runs = row[inserted] * (n_columns + 1) + slot[inserted]
    place = np.arange(len(runs)) - np.searchsorted(runs, runs)
    widths = np.zeros(n_columns + 1, int)
    np.maximum.at(widths, slot[inserted], place + 1)
    positions = slot + np.cumsum(widths)[slot]
    positions[inserted] += place - widths[slot[inserted]]
    grid = np.full((len(rows), n_columns + widths.sum()), ord("."), np.uint8)
    grid[row, positions] = letters
    return [line.tobytes().decode() for line in grid]


def along_first(rows: Sequence[str]) -> list[str]:
    """The rows with the first one's residues as their columns, in place of the consensus."""
    import numpy as np

    grid = np.frombuffer("".join(padded(rows)).upper().replace(".", "-").encode(), np.uint8).reshape(len(rows), -1)
    is_column = grid[0] != ord("-")
    letters = np.where(is_column, grid, grid | 0x20)  # Lower case, which leaves a dash as it is.
    return [line[is_column | (line != ord("-"))].tobytes().decode() for line in letters]


def conservation(rows: Sequence[str]) -> list[float]:
    """For each column of the consensus, the share of rows that have its commonest residue."""
    columns = zip(*map(match_columns, rows), strict=True)
    return [max(Counter("".join(column).replace("-", "")).values(), default=0) / len(rows) for column in columns]
