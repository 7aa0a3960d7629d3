"""Which families belong together: Pfam-A.hmm.dat, Pfam-A.clans.tsv, or any table of family and clan."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from everestdb.errors import InputError
from everestdb.inputs.delimited import read_cells
from everestdb.inputs.domain_tables import MISSING, unversioned
from everestdb.inputs.lines import Line, Lines, excerpt


def read_clans(path: str | Path, families: Collection[str]) -> dict[str, str]:
    """The clan of each of these accessions or names that has one."""
    lines = Lines(Path(path))
    body = list(lines)
    is_stockholm = any(text.startswith("#=GF") for _, text in body[:100])
    clans: dict[str, str] = {}
    for line, family, clan in _of_records(body) if is_stockholm else _of_table(lines, body, families):
        if family in families and clan.lower() not in MISSING and clans.setdefault(family, clan) != clan:
            raise lines.error(line, f"{excerpt(family)} is in two clans, {excerpt(clans[family])} and {excerpt(clan)}.")
    if not clans:
        raise InputError(
            f"{lines.name} gives a clan to none of the library's families.",
            hint="Give Pfam-A.hmm.dat, Pfam-A.clans.tsv, or a table whose first columns are family and clan.",
        )
    return clans


def _of_records(body: list[Line]) -> Iterator[tuple[int, str, str]]:
    fields: dict[str, str] = {}
    for line, text in body:
        match text.split():
            case ["#=GF", tag, value, *_]:
                fields[tag] = value
            case ["//"]:
                yield line, unversioned(fields.get("AC", fields.get("ID", ""))), fields.get("CL", "")
                fields = {}


def _of_table(lines: Lines, body: list[Line], families: Collection[str]) -> Iterator[tuple[int, str, str]]:
    """A row that names no family, such as a title, is passed over. A header may put the columns elsewhere."""
    start = "".join(text for _, text in body[:100])
    delimiter = "\t" if "\t" in start else max(",;| ", key=lambda mark: _first_cells(start, mark))
    family, clan = 0, 1
    for line, cells in read_cells(lines, body, delimiter):
        names = [cell.lstrip("#").strip().lower() for cell in cells]
        if {"family", "clan"} <= set(names):
            family, clan = names.index("family"), names.index("clan")
        elif len(cells) > max(family, clan):
            yield line, cells[family] if cells[family] in families else unversioned(cells[family]), cells[clan]


def _first_cells(text: str, mark: str) -> int:
    """How many lines have this mark after their first word."""
    return len(re.findall(rf"^[^,;| \n]+{re.escape(mark)}", text, re.MULTILINE))
