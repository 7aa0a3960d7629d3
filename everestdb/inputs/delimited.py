"""The cells of a TSV or CSV file, as programs and spreadsheets write them."""

import csv
import re
from collections.abc import Iterator, Sequence

from everestdb.inputs.lines import MAX_LINE_LENGTH, Line, Lines
from everestdb.inputs.names import plain

Cells = tuple[int, list[str]]  # The number of the row's last line, and its cells.

_GUARDED_FORMULA = re.compile(r"'+[=@+\-\t\r]")  # Our exports add the first apostrophe, for spreadsheets.
_QUOTED = re.compile(r'"(?:[^"]|"")*"')

csv.field_size_limit(MAX_LINE_LENGTH)  # A cell may hold a sequence.


def read_cells(lines: Lines, body: Sequence[Line], delimiter: str) -> Iterator[Cells]:
    """Every row of `body`, with no blanks around its cells."""
    for line, cells in _split(lines, body, delimiter):
        yield line, [cell if cell.isprintable() and cell[:1] != "'" else _text(cell) for cell in cells]


def _text(cell: str) -> str:
    """Without control characters, other than the tabs and line ends that a note may hold."""
    cell = cell[1:] if _GUARDED_FORMULA.match(cell) else cell
    return re.sub(r"[^\t\n]+", lambda piece: plain(piece[0]), cell)


def _split(lines: Lines, body: Sequence[Line], delimiter: str) -> list[Cells]:
    reader = csv.reader((text for _, text in body), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(body[reader.line_num - 1][0], [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        if delimiter != "\t":
            raise lines.error(body[reader.line_num - 1][0], f"the row's quotes do not pair up ({error}).") from error
        return _split_at_tabs(body)
    swallowed_rows = len(rows) < len(body) and any("\n" in cell and "\t" in cell for _, row in rows for cell in row)
    return _split_at_tabs(body) if delimiter == "\t" and swallowed_rows else rows


def _split_at_tabs(body: Sequence[Line]) -> list[Cells]:
    """Programs that write tabs seldom escape quotes, so one that does not enclose its cell is only text."""
    return [(line, [_unquoted(cell.strip()) for cell in text.split("\t")]) for line, text in body]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(cell) else cell
