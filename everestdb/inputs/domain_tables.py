"""Recognises a table of known domains by its content, and reads its rows."""

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from everestdb.errors import InputError
from everestdb.inputs.delimited import read_cells
from everestdb.inputs.lines import Line, Lines, excerpt
from everestdb.inputs.names import plain

DEFAULT_ANALYSIS = "Pfam"

_LINES_TO_RECOGNISE = 200
_REQUIRED = ("protein", "start", "end", "family")
_OPTIONAL = ("name", "clan", "source")
_SYNONYMS = {"seq_start": "start", "seq_end": "end", "reference_family": "family", "reference_name": "name"}
MISSING = {"", "-", "na", "n/a", "nan", "null", "none", "no_clan", "\\n"}

# protein2ipr has no column for the member database, but each one's accessions have their own prefix.
_PREFIXES = {
    "PF": "Pfam", "SM": "SMART", "cd": "CDD", "PTHR": "PANTHER", "TIGR": "TIGRFAM", "NF": "NCBIfam", "PR": "PRINTS",
    "G3DSA": "Gene3D", "SSF": "SUPERFAMILY", "PS": "PROSITE", "PIRSF": "PIRSF", "MF": "Hamap", "SFLD": "SFLD",
}  # fmt: skip

# Without a model's own thresholds, HMMER lists hits down to an E-value of 10, and does so for each of thousands of
# queries. A protein must pass the first limit; its domains then only need HMMER's own limit for inclusion.
MAX_PROTEIN_EVALUE, MAX_DOMAIN_EVALUE = 1e-4, 0.01

_INTERPROSCAN = re.compile(r"[^\t]+\t[0-9a-fA-F]{32}\t\d+\t")
_PROTEIN2IPR = re.compile(r"[^\t]+\tIPR\d+\t[^\t]*\t[^\t]+\t\d+\t\d+")
_PFAM = re.compile(r"\S+(\s+\d+){4}\s+\S+\s+\S+\s+\S+(\s+\d+){3}\s")
_DOMTBLOUT = re.compile(r"(\S+\s+\S+\s+\d+\s+){2}(\S+\s+){9}(\d+\s+){6}")
_CD_SEARCH = re.compile(r"Q#\d+ - [^\t]*\t[^\t]+\t\d+\t\d+\t\d+\t|Query\tHit type\t")
_EGGNOG = re.compile(r"[^\t]+\t[^\t]+(\t[-+.\deE]+){2}(\t\d+){5}\t[.\deE-]+\s*$")


class Row(NamedTuple):
    line: int
    protein: str
    start: int
    end: int
    family: str
    name: str | None = None
    clan: str | None = None
    source: str | None = None


def read_rows(lines: Lines, analysis: str, is_protein: Callable[[str], bool]) -> Iterator[Row]:
    """`analysis` chooses among InterPro's member databases. `is_protein` tells hmmscan's columns from hmmsearch's."""
    rest = iter(lines)
    passed_over: list[Line] = []
    for number, text in itertools.islice(rest, _LINES_TO_RECOGNISE):
        if header := _header(text):
            return _without_analyses(lines, analysis, _own_table(lines, [(number, text), *rest], *header))
        if text.startswith("#query\tseed_ortholog"):
            raise InputError(
                f"{lines.name} is eggNOG-mapper's table of annotations, which gives no positions.",
                hint="Give the .emapper.pfam file that it writes with --pfam_realign.",
            )
        if text.startswith("#") or not text.strip():
            continue
        passed_over.append((number, text))
        # Other tools' files have no title, so a line above the first good row is a bad row and must be reported.
        body = itertools.chain(passed_over, rest)
        if _INTERPROSCAN.match(text):
            return _of_analysis(lines, analysis, _interproscan(lines, body))
        if _PROTEIN2IPR.match(text):
            return _of_analysis(lines, analysis, _protein2ipr(lines, body))
        if _CD_SEARCH.match(text):
            return _without_analyses(lines, analysis, _cd_search(lines, body))
        if _EGGNOG.match(text):
            return _without_analyses(lines, analysis, _eggnog(lines, body))
        if _DOMTBLOUT.match(text):
            return _without_analyses(lines, analysis, _domtblout(lines, list(body), is_protein))
        if _PFAM.match(text):
            return _without_analyses(lines, analysis, _pfam(lines, body, "\t" if "\t" in text else None))
    if not passed_over:
        raise InputError(f"{lines.name} is empty, or has only comments.")
    raise InputError(
        f"{lines.name} is not a table of known domains: it has no header with the columns protein, start, end and "
        "family, and no rows in another known format.",
        hint="The tables of InterProScan (TSV), protein2ipr, Pfam's proteomes, pfam_scan, HMMER (--domtblout), "
        "CD-Search and eggNOG-mapper (.pfam) work as written.",
    )


def _column(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip("#\ufeff").strip().lower())
    return _SYNONYMS.get(name, name)


def _header(text: str) -> tuple[str, list[str]] | None:
    """The delimiter and column names, if this line is the header of our own table."""
    for delimiter in "\t,;| ":
        cells = next(csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        columns = [_column(cell) for cell in cells]
        if set(_REQUIRED) <= set(columns):
            return delimiter, columns
    return None


def _own_table(lines: Lines, body: list[Line], delimiter: str, columns: list[str]) -> Iterator[Row]:
    for column in _REQUIRED + _OPTIONAL:
        if columns.count(column) > 1:
            raise lines.error(body[0][0], f"two columns could be {column!r}.", hint="Remove or rename one.")
    for line, cells in read_cells(lines, body[1:], delimiter):
        if not any(cells) or (cells[0].startswith("#") and not any(cell.isdigit() for cell in cells)):
            continue
        if any(cells[len(columns) :]):
            raise lines.error(line, "the row has more cells than the header.", f"Quote cells that hold {delimiter!r}.")
        row = dict(zip(columns, cells, strict=False))
        if missing := [column for column in _REQUIRED if not row.get(column)]:
            raise lines.error(line, f"the row has no {missing[0]}.", hint="Fill it in, or remove the row.")
        if _column(row["start"]) != "start":  # Tables joined with cat repeat their header.
            yield _row(lines, line, **{column: row.get(column, "") for column in _REQUIRED + _OPTIONAL})


def _interproscan(lines: Lines, body: Iterable[Line]) -> Iterator[tuple[str, Row]]:
    for line, cells in _cells(lines, body, "\t", 8):
        yield cells[3], _row(lines, line, cells[0], cells[6], cells[7], cells[4], cells[5])


def _protein2ipr(lines: Lines, body: Iterable[Line]) -> Iterator[tuple[str, Row]]:
    for line, cells in _cells(lines, body, "\t", 6):
        prefix = re.split(r"[:_]|\d\d|(?<=SFLD)", cells[3])[0]
        yield _PREFIXES.get(prefix, prefix), _row(lines, line, cells[0], cells[4], cells[5], cells[3], cells[2])


def _of_analysis(lines: Lines, wanted: str, rows: Iterable[tuple[str, Row]]) -> Iterator[Row]:
    seen = set()
    for analysis, row in rows:
        seen.add(analysis)
        if analysis.lower() == wanted.lower():
            yield row
    if wanted.lower() not in map(str.lower, seen):
        raise InputError(f"{lines.name} has no {wanted} rows, only rows of {plain(', '.join(sorted(seen)))}.")


def _without_analyses(lines: Lines, wanted: str, rows: Iterator[Row]) -> Iterator[Row]:
    if wanted.lower() != DEFAULT_ANALYSIS.lower():
        raise InputError(
            f"--analysis {wanted} does not apply to {lines.name}, which is not from InterProScan or protein2ipr.",
            hint="Leave the option out to take all its rows.",
        )
    return rows


def _cd_search(lines: Lines, body: Iterable[Line]) -> Iterator[Row]:
    """Its other types of hit are weaker ones, which the row of their superfamily stands for."""
    for line, cells in _cells(lines, body, "\t", 9):
        if cells[1].lower() not in ("specific", "superfamily", "non-specific", "multi-dom", "hit type"):
            raise lines.error(line, f"{excerpt(cells[1])} is not one of CD-Search's types of hit.")
        if cells[1].lower() in ("specific", "superfamily"):
            # A query is a header, or an accession with the header in brackets.
            protein = re.sub(r"^Q#\d+ - (?:>\s*(\S+)|([^\s(\[]+)).*", r"\1\2", cells[0])
            clan = cells[7] if cells[1].lower() == "superfamily" else "".join(cells[10:11])
            yield _row(lines, line, protein, cells[3], cells[4], cells[7].replace("pfam", "PF"), cells[8], clan)


def _eggnog(lines: Lines, body: Iterable[Line]) -> Iterator[Row]:
    for line, cells in _cells(lines, body, "\t", 10):
        yield _row(lines, line, cells[0], cells[7], cells[8], cells[1], cells[1])


def _pfam(lines: Lines, body: Iterable[Line], delimiter: str | None) -> Iterator[Row]:
    """Pfam's proteome files and pfam_scan agree up to the E-value; pfam_scan then has a flag before the clan."""
    for line, cells in _cells(lines, body, delimiter, 13):
        clan = next((cell for cell in cells[13:] if cell.startswith("CL")), "")
        if cells[13:14] != ["0"]:  # pfam_scan's mark for a hit below the family's threshold.
            yield _row(lines, line, cells[0], cells[3], cells[4], unversioned(cells[5]), cells[6], clan)


def _domtblout(lines: Lines, body: list[Line], is_protein: Callable[[str], bool]) -> Iterator[Row]:
    rows = list(_cells(lines, body, None, 22))
    programs = [text.split()[-1] for _, text in body if text.startswith("# Program:")]
    if programs:
        is_scan = programs[0] == "hmmscan"
    else:
        is_scan = sum(is_protein(cells[3]) - is_protein(cells[0]) for _, cells in rows) > 0
    if not any(re.match(r"# Option settings:.* --cut_(ga|tc|nc)\b", text) for _, text in body):
        rows = [(line, cells) for line, cells in rows if _is_significant(lines, line, cells)]
        if not rows:
            raise InputError(f"{lines.name} has no hit with an E-value of {MAX_PROTEIN_EVALUE} or less.")
    for line, cells in rows:
        protein, name, accession = (cells[3], cells[0], cells[1]) if is_scan else (cells[0], cells[3], cells[4])
        family = name if accession == "-" else unversioned(accession)
        yield _row(lines, line, protein, cells[19], cells[20], family, name)


def _is_significant(lines: Lines, line: int, cells: list[str]) -> bool:
    try:
        return float(cells[6]) <= MAX_PROTEIN_EVALUE and float(cells[11]) <= MAX_DOMAIN_EVALUE
    except ValueError as error:
        raise lines.error(line, f"{excerpt(cells[6])} or {excerpt(cells[11])} is not an E-value.") from error


def _cells(lines: Lines, body: Iterable[Line], delimiter: str | None, width: int) -> Iterator[tuple[int, list[str]]]:
    for line, text in body:
        if text.strip() and not text.startswith("#"):
            cells = [cell.strip() for cell in text.split(delimiter)]
            if len(cells) < width:
                raise lines.error(line, f"the row has {len(cells)} of {width} columns.", hint="Is the file cut off?")
            yield line, cells


def _row(
    lines: Lines,
    line: int,
    protein: str,
    start: str,
    end: str,
    family: str,
    name: str,
    clan: str = "",
    source: str = "",
) -> Row:
    protein, family, name, clan, source = map(plain, (protein, family, name, clan, source))
    if not family:
        raise lines.error(line, "the row has no family.")
    first, last = _position(lines, line, start), _position(lines, line, end)
    if first == 0:
        raise lines.error(line, "the domain starts at 0.", hint="Positions count from 1. Add 1 to 0-based starts.")
    if first > last:
        raise lines.error(line, f"the domain starts at {first}, after its end at {last}.", "Are the columns swapped?")
    return Row(line, protein, first, last, family, name or None, None if clan.lower() in MISSING else clan, source)


def _position(lines: Lines, line: int, text: str) -> int:
    """A whole number, also as a spreadsheet writes it: 12.0 or 1,234. But 1.000 could be one or a thousand."""
    if whole := re.fullmatch(r"([0-9]{1,9})([.,]00?)?", text):
        return int(whole[1])
    if re.fullmatch(r"[1-9][0-9]{0,2}([.,](?!000)|['\s])[0-9]{3}", text):
        return int(re.sub(r"\D", "", text))
    raise lines.error(line, f"{excerpt(text)} is not a position.", hint="Write it as plain digits, counting from 1.")


def unversioned(accession: str) -> str:
    return re.sub(r"^([A-Z]+\d+)\.\d+$", r"\1", accession)
