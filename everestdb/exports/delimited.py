"""TSV and CSV that are safe to open in a spreadsheet."""

import csv
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import IO

# A spreadsheet would run these. Counting apostrophes already there lets a reader undo the guard exactly.
_FORMULA = re.compile(r"'*[=@+\-\t\r]")
_HARMLESS = re.compile(r"[-+]?(?:\d+\.?\d*(?:[eE][-+]?\d+)?|inf)?")


def write_delimited(
    columns: Sequence[str],
    rows: Iterable[Sequence[str | None]],
    handle: IO[str],
    separator: str = "\t",
    verbatim: bool = False,
) -> None:
    """Write a header and rows, with None as an empty cell. Unless `verbatim`, formulas get a leading apostrophe."""
    lines = itertools.chain([columns], rows)
    writer = csv.writer(handle, delimiter=separator, lineterminator="\n")
    writer.writerows(lines if verbatim else map(_as_text, lines))


def _as_text(cells: Sequence[str | None]) -> list[str | None]:
    return [
        f"'{cell}"
        if cell and cell[0] in "'=@+-\t\r" and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell)
        else cell
        for cell in cells
    ]
