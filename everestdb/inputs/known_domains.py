"""The one way in for known domains: reads a table and matches its rows to proteins."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import polars as pl

from everestdb.errors import InputError
from everestdb.inputs.domain_tables import DEFAULT_ANALYSIS, Row, read_rows
from everestdb.inputs.lines import Lines, excerpt
from everestdb.inputs.names import ACCESSION, qualified, stored_path, with_source
from everestdb.inputs.sources import stem

_DOMAINS = pl.Schema(
    {
        **dict.fromkeys(["source", "protein"], pl.String()),
        **dict.fromkeys(["seq_start", "seq_end"], pl.Int32()),
        **dict.fromkeys(["reference_family", "reference_name", "clan"], pl.String()),
    }
)


class KnownDomains(NamedTuple):
    domains: pl.DataFrame  # source, protein, seq_start, seq_end, reference_family, reference_name, clan; sorted.
    n_matched: int  # Rows of the table that matched a protein.
    n_rows: int
    path: str
    sha256: str

    @property
    def summary(self) -> str:
        return f"{self.n_matched:,} of {self.n_rows:,} known domains matched a protein."


class _Protein(NamedTuple):
    source: str
    name: str
    length: int
    residues_hash: int


def read_known_domains(
    path: str | Path, proteins: pl.DataFrame, analysis: str = DEFAULT_ANALYSIS, genes: pl.DataFrame | None = None
) -> KnownDomains:
    """The table's domains on `proteins` (source, protein, residues). `analysis` picks an InterPro member database.

    A row may also use one of the `other_names` of `genes`.
    """
    lines = Lines(Path(path))
    index = _Index(proteins, genes)
    domains = []
    n_rows = n_matched = 0
    unmatched: Row | None = None
    beyond: list[tuple[Row, _Protein]] = []
    for row in read_rows(lines, analysis, lambda name: bool(index.named(name))):
        n_rows += 1
        matches = index.matches(row)
        if not matches:
            unmatched = unmatched or row
            continue
        if len({match.residues_hash for match in matches}) > 1:
            raise _ambiguous(lines, row, matches)
        n_matched += 1
        if row.end > matches[0].length:
            beyond.append((row, matches[0]))
        domains += [(match.source, match.name, row.start, row.end, row.family, row.name, row.clan) for match in matches]
    if not n_matched:
        raise _none_matched(lines, unmatched, index, proteins)
    if beyond:
        row, protein = beyond[0]
        raise lines.error(
            row.line,
            f"the domain ends at {row.end}, but {excerpt(protein.name)} has {protein.length} residues "
            f"({len(beyond):,} of {n_matched:,} matched rows reach beyond their sequence).",
            hint="The table probably describes other versions or isoforms of these proteins, or counts bases, "
            "alignment columns or PDB residue numbers.",
        )
    frame = pl.DataFrame(domains, schema=_DOMAINS, orient="row").sort(pl.all(), nulls_last=True)
    frame = frame.unique(_DOMAINS.names()[:5], keep="first", maintain_order=True)
    return KnownDomains(frame, n_matched, n_rows, stored_path(path), lines.sha256)


def refuse_idle_analysis(analysis: str, table: object) -> None:
    """For commands whose table is optional."""
    if table is None and analysis.lower() != DEFAULT_ANALYSIS.lower():
        raise InputError(
            f"--analysis {analysis} chooses rows of a table of known domains, and no table was given.",
            hint="Give an InterProScan or protein2ipr table, or leave the option out.",
        )


class _Index:
    """Finds proteins by their whole name or, failing that, by accession or by another name."""

    def __init__(self, proteins: pl.DataFrame, genes: pl.DataFrame | None) -> None:
        self._by_name = defaultdict(list)
        self._by_accession = defaultdict(list)
        self._proteins: list[_Protein] = []
        self._frame = proteins
        residues = pl.col("residues")
        for row in proteins.select("source", "protein", length=residues.str.len_bytes(), hash=residues.hash()).rows():
            protein = _Protein(*row)
            self._proteins.append(protein)
            self._by_name[protein.name].append(protein)
            self._by_accession[_accession(protein.name)].append(protein)
        self._by_other_name: dict[str, list[_Protein]] = defaultdict(list)
        if genes is not None:
            others = genes.select("source", "protein", "other_names").explode("other_names").drop_nulls()
            for source, name, other_name in others.unique(maintain_order=True).iter_rows():
                self._by_other_name[other_name] += [one for one in self._by_name[name] if one.source == source]

    def named(self, name: str) -> list[_Protein]:
        if "@" in name and name in self._by_long_name:
            return [self._by_long_name[name]]
        accession = _accession(name)
        return self._by_name.get(name) or self._by_accession.get(accession) or self._by_other_name.get(accession, [])

    @cached_property
    def _by_long_name(self) -> dict[str, _Protein]:
        """NAME@SOURCE always works, but what the views call a protein comes first."""
        shown = zip(qualified(self._frame), self._proteins, strict=True)
        return dict(zip(with_source(self._frame), self._proteins, strict=True)) | dict(shown)

    def matches(self, row: Row) -> list[_Protein]:
        found = self.named(row.protein)
        if not row.source:
            return found
        # A source may also be given by its file name.
        exact = [protein for protein in found if protein.source == row.source]
        source = Path(row.source).parent.joinpath(stem(row.source)).as_posix()
        return exact or [protein for protein in found if protein.source == source]


def _accession(name: str) -> str:
    found = re.search(ACCESSION, name)
    return found[1] if found else name


def _ambiguous(lines: Lines, row: Row, matches: list[_Protein]) -> InputError:
    first = matches[0]
    other = next(match for match in matches if match.residues_hash != first.residues_hash)
    return lines.error(
        row.line,
        f"{excerpt(row.protein)} fits different proteins: {excerpt(first.name)} in {first.source} "
        f"and {excerpt(other.name)} in {other.source}.",
        hint="Give a table with the columns protein, start, end, family and source, using whole protein names.",
    )


def _none_matched(lines: Lines, row: Row | None, index: _Index, proteins: pl.DataFrame) -> InputError:
    if row is None:
        return InputError(f"{lines.name} has a header but no rows.")
    if named := index.named(row.protein):
        return InputError(
            f"No row of {lines.name} matches a protein: its source column says {excerpt(row.source or '')} "
            f"where the protein's source is {excerpt(named[0].source)}.",
            hint="A source is the name of a sequence file, less its suffix. Correct the column, or remove it.",
        )
    return InputError(
        f"No row of {lines.name} matches a protein: it has names like {excerpt(row.protein)}, "
        f"and the proteins have names like {excerpt(proteins['protein'][0])}.",
        hint="The table probably uses another kind of identifier, or describes other proteins. "
        "A protein's name is the first word of its header.",
    )
