"""Reads a table of the user's own, whose columns are not known beforehand."""

import csv
import re
from collections import Counter
from pathlib import Path

import polars as pl

from everestdb.errors import InputError
from everestdb.inputs.delimited import Cells, read_cells
from everestdb.inputs.lines import Line, Lines, excerpt
from everestdb.inputs.names import plain

_SAMPLE_ROWS = 200
_MOSTLY = 0.75
_ALWAYS_TEXT = ("protein", "source", "family", "header_name", "gene", "contig", "name", "note", "label")
_NAMES_AN_ID = re.compile(r"(?i)(?:\b|_)(?:id|accession|version)$")
_MISSING = r"(?i)^(?:[-\u2013\u2014]+|[.?]|\\N|<?n[./]?[ad]\.?>?|nan|null|none|#[A-Z/0]+[!?]?)$"  # Also #DIV/0!.
_CODE_FENCE = re.compile(r"```\w*\s*")
_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum):?")

_WHOLE = r"[-+]?(?:0|[1-9][0-9]{0,17})"  # 007 is a name.
_EXPONENT = r"[eE][-+]?[0-9]+"
_NUMBER = rf"{_WHOLE}(?:\.[0-9]+(?:{_EXPONENT})?|[eE][-+][0-9]+)?|[-+]?\.[0-9]+|-?[iI]nf"  # And so is 1e5.
_GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:[%s][0-9]{3})+"


def read_table(path: Path) -> pl.DataFrame:
    """A Parquet, CSV or TSV file. A column becomes numbers only if nothing is lost."""
    lines = Lines(path)
    if path.suffix.lower() in (".parquet", ".pq"):
        try:
            return pl.read_parquet(path.read_bytes())
        except (OSError, pl.exceptions.PolarsError) as error:
            raise InputError(f"{lines.name} cannot be read as a table: {str(error).splitlines()[0]}") from error
    body = [(line, text) for line, text in lines if not _CODE_FENCE.fullmatch(text)]
    delimiter = _delimiter(body[:_SAMPLE_ROWS])
    rows = [(line, cells) for line, cells in read_cells(lines, body, delimiter) if any(cells)]
    if not rows:
        raise InputError(f"{lines.name} is empty.")
    first = _header_row([cells for _, cells in rows[:_SAMPLE_ROWS]])
    columns = _columns(lines, rows[first][1], rows[first + 1 :])
    return pl.DataFrame([_typed(lines, column, delimiter, is_first=n == 0) for n, column in enumerate(columns)])


def _delimiter(sample: list[Line]) -> str:
    """The one that gives most lines the same number of cells. Lines of one column need none, so a tab will do."""
    texts = [text for _, text in sample if text.strip() and not text.startswith("sep=")]

    def n_agreeing(delimiter: str) -> int:
        widths = Counter(len(cells) for cells in csv.reader(texts, delimiter=delimiter, skipinitialspace=True))
        del widths[1]
        # A tab is hardly ever text, so rows that differ in width still speak for it.
        return widths.total() if delimiter == "\t" else max(widths.values(), default=0)

    best = max("\t;,|", key=n_agreeing)
    # Names hold bars and descriptions hold commas, but the header of a single column holds neither.
    is_one_column = 2 * n_agreeing(best) <= len(texts) or (best == "|" and any("|" not in text for text in texts))
    return "\t" if is_one_column else best


def _header_row(sample: list[list[str]]) -> int:
    """The first row that fills most of the columns. Titles and comments do not."""
    filled = [sum(map(bool, cells)) for cells in sample]
    usual = sorted(filled)[len(filled) // 2]
    for number, cells in enumerate(sample):
        is_comment = cells[0].startswith(("# ", "##")) and filled[number] < max(usual, 2)
        if (2 * filled[number] > usual and len(cells) >= usual - 1) and not is_comment:
            return number
    return 0


def _columns(lines: Lines, header: list[str], rows: list[Cells]) -> list[pl.Series]:
    rows = [(line, cells) for line, cells in rows if cells != header]  # Tables joined with cat repeat it.
    if len(header) > 1 and rows and _TOTAL.fullmatch(rows[-1][1][0]):
        rows.pop()
    if rows and all(len(cells) == len(header) + 1 for _, cells in rows) and all(cells[-1] for _, cells in rows):
        header = ["", *header]  # R writes no heading for the names of its rows.
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise lines.error(line, "the row has more cells than the header.", "Quote cells that hold the delimiter.")
    columns: dict[str, pl.Series] = {}
    for number, heading in enumerate(header):
        values = [cells[number] or None if number < len(cells) else None for _, cells in rows]
        name = plain(heading.lstrip("# ") if number == 0 else heading) or f"column{number}"
        if name.lower() in columns:
            raise InputError(f"{lines.name} has two columns called {excerpt(name)}.", hint="Rename one.")
        if heading or any(values):
            columns[name.lower()] = pl.Series(name, values, pl.String)
    return list(columns.values())


def _typed(lines: Lines, column: pl.Series, delimiter: str, is_first: bool) -> pl.Series:
    """Numbers or truth values if every cell is one or marks a missing one. Otherwise the text as it is."""
    cells = column.set(column.str.contains(_MISSING).fill_null(False), None)
    if column.name.lower() in _ALWAYS_TEXT or cells.null_count() == len(cells):
        return column
    if _all(cells, "(?i:true|false)"):
        return cells.str.to_lowercase() == "true"
    cells = _with_decimal_point(lines, cells.str.replace_all("\N{MINUS SIGN}", "-"), delimiter)
    if _all(cells, _WHOLE):
        return cells.cast(pl.Int64)
    may_be_ids = is_first or bool(_NAMES_AN_ID.search(column.name))
    if not _all(cells, _NUMBER):
        is_number = cells.str.contains(f"^(?:{_NUMBER})$")
        has_fractions = cells.filter(is_number).str.contains(r"\.|[eE]").any()
        if has_fractions and is_number.sum() >= _MOSTLY * cells.count() and not may_be_ids:
            raise _doubtful(lines, cells, f"{excerpt(cells.filter(~is_number)[0])} among numbers", "Empty that cell.")
        return column
    spellings = cells.filter(cells.str.contains(r"^[0-9]+\.[0-9]*[1-9]0*$")).unique().sort()
    if len(merged := spellings.filter(spellings.cast(pl.Float64).is_duplicated())):
        if may_be_ids or cells.drop_nulls().is_unique().all():
            return column
        raise _doubtful(lines, cells, f"both {merged[0]} and {merged[1]}", "Write one number in one way.")
    # Whatever writes 1.200 for 1.2 writes 12.000 for 12.
    padded = cells.filter(cells.str.contains(r"\.[0-9]{2}0$"))
    if len(padded) and _all(cells, rf"-?[0-9]{{1,3}}|{_GROUPED % '.'}") and not _all(cells, r".*\..*|0"):
        if may_be_ids:
            return column
        raise _doubtful(lines, cells, f"{padded[0]} among whole numbers", "Leave out thousands marks.")
    return cells.cast(pl.Float64)


def _doubtful(lines: Lines, column: pl.Series, what: str, remedy: str) -> InputError:
    return InputError(
        f"{lines.name}: the column {excerpt(column.name)} has {what}.",
        hint=f"{remedy} To keep the column as text, end its name in _id.",
    )


def _with_decimal_point(lines: Lines, cells: pl.Series, delimiter: str) -> pl.Series:
    """Numbers with thousands marks or decimal commas, spelt plainly. Other cells are left as they are."""
    marks = "'\\s"
    has_thousands = _all(cells, rf"{_NUMBER}|{_GROUPED % f',{marks}'}(?:\.[0-9]+)?")
    has_commas = _all(cells, rf"(?:{_WHOLE}|{_GROUPED % f'.{marks}'})(?:,[0-9]+)?(?:[eE][-+][0-9]+)?")
    if has_thousands and has_commas and delimiter != "," and len(doubtful := cells.filter(cells.str.contains(","))):
        raise InputError(
            f"{lines.name}: {excerpt(doubtful[0])} in the column {excerpt(cells.name)} may have a decimal comma or "
            "a thousands mark.",
            hint="Save the numbers with a decimal point and no thousands marks.",
        )
    if has_thousands:
        return cells.str.replace_all(f"[,{marks}]", "")
    # A tab-separated column of pairs, such as 12,40, looks the same. It is rarer than a decimal comma.
    return cells.str.replace_all(f"[.{marks}]", "").str.replace(",", ".") if has_commas else cells


def _all(cells: pl.Series, pattern: str) -> bool:
    return cells.str.contains(f"^(?:{pattern})$").all()
