"""Iterative search from end to end: named queries in, a table of hits and their alignments out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import quote

import numpy as np
import polars as pl

from everestdb.database.alignment import aligned
from everestdb.database.guard import refuse_to_destroy
from everestdb.database.protein_sets import ProteinSet
from everestdb.database.queries import Row
from everestdb.errors import InputError
from everestdb.exports.files import output_file
from everestdb.exports.hits import WRITERS, Alignment, three_figures
from everestdb.exports.tsv import write_tsv
from everestdb.homologues.finding import THOROUGH
from everestdb.homologues.iterate import Plan, iterate
from everestdb.homologues.queries import Query, in_pieces, in_tasks
from everestdb.homologues.starts import Start, Starts
from everestdb.homologues.targets import Targets
from everestdb.kernels.paths import Paths, cigars

EACH_QUERY = "{query}"
_ENDINGS = {".m8": "blast", ".a3m": "a3m", ".sto": "stockholm", ".stk": "stockholm", ".hmm": "hmm"}


class Search:
    """What a search found. `hits` has a row for each included hit, by query and then by E-value."""

    def __init__(
        self, queries: dict[str, Start], offset: int, found: pl.DataFrame, targets: ProteinSet, inputs: list[str]
    ) -> None:
        self._queries, self._offset = queries, offset  # They are the searched stretches, which begin so far in.
        self._targets, self._inputs = targets, inputs
        self._found = found.partition_by("query", as_dict=True)
        self._nothing = found.clear()
        self.hits = self._table(found)

    def __repr__(self) -> str:
        return f"<everestdb search: {len(self.hits):,} hits for {len(self._queries):,} queries>"

    def alignment(self, query: str) -> pl.DataFrame:
        """One query's hits, with `aligned` as in A3M: a capital or dash for each searched residue of the query."""
        if query not in self._queries:
            raise InputError(f"There was no query {query!r}.", hint="A name is the first word of a header.")
        rows = [aligned(hit["residues"], hit["cigar"]) for hit in self._alignment(query).hits]
        return self.hits.filter(query=query).with_columns(aligned=pl.Series(rows, dtype=pl.String))

    def write(self, path: str | Path | None, format: str | None = None) -> None:
        """Write tsv, blast, a3m, stockholm or hmm: by default, what the path's ending says. None is standard output.

        A path with `{query}` in it makes a file for each query.
        """
        check_outputs([path], format, self._queries, self._inputs)
        format = _format(path, format)
        for file, queries in _files(path, self._queries):
            with output_file(file) as handle:
                if format == "tsv":
                    write_tsv(self.hits.filter(pl.col("query").is_in(queries)), handle)
                    continue
                for query in queries:
                    WRITERS[format](self._alignment(query), handle)

    def _table(self, found: pl.DataFrame) -> pl.DataFrame:
        return found.select(
            "query",
            protein=self._targets.proteins["protein"].gather(found["sequence_id"]),
            seq_start=pl.col("start") + 1,
            seq_end="stop",
            query_start=pl.col("first_column") + self._offset + 1,
            query_end=pl.col("last_column") + self._offset,
            bit_score=pl.col("bit_score").cast(pl.Float64).round(1),
            evalue=three_figures("evalue"),
            round="round",
            first_evalue=three_figures("joined_evalue"),
            first_start=pl.col("joined_start") + 1,
            first_end="joined_stop",
            unguarded_start=pl.col("raw_start") + 1,
            unguarded_end="raw_stop",
        )

    def _alignment(self, name: str) -> Alignment:
        query, found = self._queries[name], self._found.get((name,), self._nothing)
        length = len(query.residues)
        starts, stops = found["start"].to_numpy(), found["stop"].to_numpy()
        paths = Paths.of(found, np.zeros(len(self._targets.proteins), np.int64))
        proteins = self._targets.proteins["residues"].gather(found["sequence_id"])
        hits = self._table(found).with_columns(
            residues=proteins.str.slice(found["start"], found["stop"] - found["start"]),
            cigar=pl.Series(cigars(paths, np.arange(len(found)), starts, stops, length), dtype=pl.String),
        )
        first_row = {"protein": name, "seq_start": self._offset + 1, "seq_end": self._offset + length}
        first_row |= {"residues": query.residues, "cigar": f"{length}M"}
        members = [member.as_row() for member in query.members if member.row != query.residues]
        return Alignment(first_row, _not_found_again(members, hits), hits.to_dicts())


def _not_found_again(members: list[Row], hits: pl.DataFrame) -> list[Row]:
    spans = defaultdict(list)
    for protein, start, end in hits["protein", "seq_start", "seq_end"].iter_rows():
        spans[protein].append((start, end))
    return [
        member
        for member in members
        if not any(
            start <= (member["seq_start"] + member["seq_end"]) // 2 <= end for start, end in spans[member["protein"]]
        )
    ]


def check_outputs(
    paths: Iterable[str | Path | None], format: str | None, queries: Collection[str], inputs: list[str]
) -> None:
    """Raise whatever can be known to fail, before a long search."""
    files = []
    for path in paths:
        if _format(path, format) == "a3m" and len(queries) > 1 and EACH_QUERY not in str(path):
            raise InputError(
                f"An A3M file holds one alignment, but there are {len(queries):,} queries.",
                hint=f"Name a file for each, as in: -o '{EACH_QUERY}.a3m'",
            )
        files += [file for file, _ in _files(path, queries)]
    refuse_to_destroy(files, inputs)


def _format(path: str | Path | None, format: str | None) -> str:
    format = format or _ENDINGS.get(Path(path or "").suffix.lower(), "tsv")
    if format != "tsv" and format not in WRITERS:
        raise InputError(f"{format!r} is not a format for hits.", hint=f"Use one of: tsv, {', '.join(WRITERS)}.")
    return format


def _files(path: str | Path | None, queries: Iterable[str]) -> list[tuple[str, list[str]]]:
    """The files that a path stands for, each with its queries."""
    if EACH_QUERY not in str(path):
        return [(str(path or "-"), list(queries))]
    # A name must not lead out of the folder.
    return [(str(path).replace(EACH_QUERY, re.sub(r"^\.", "%2E", quote(name, safe=""))), [name]) for name in queries]


def search(
    queries: Starts,
    targets: ProteinSet,
    *,
    iterations: int = 5,
    inclusion: float = 0.002,
    region: tuple[int, int] | None = None,
    guard: bool = True,
    threads: int | None = None,
) -> Search:
    if iterations < 1:
        raise InputError(f"There must be at least one iteration, not {iterations}.")
    if not 0 < inclusion <= 10:
        raise InputError(f"The inclusion threshold is an E-value above 0 and at most 10, not {inclusion}.")
    stretches = queries.by_name if region is None else _stretches(queries.by_name, *region)
    plan = Plan(iterations, THOROUGH._replace(max_evalue=inclusion), guard)
    prepared = Targets.of(targets.proteins["residues"], targets.domains)
    starts = [
        Query.of([one.row for one in start.members] or [start.residues], start.model) for start in stretches.values()
    ]
    found = in_tasks(in_pieces, starts, threads, _hits, prepared, plan)
    found = found.sort("profile", "evalue", "sequence_id", "start", "first_column")
    found = found.with_columns(query=pl.Series(list(stretches)).gather(found["profile"]))
    return Search(stretches, region[0] - 1 if region else 0, found, targets, queries.files + targets.files)


def _stretches(queries: dict[str, Start], start: int, end: int) -> dict[str, Start]:
    if not 1 <= start <= end:
        raise InputError(f"{start}-{end} is not a region.", hint="Count from 1, and put the start first.")
    for name, query in queries.items():
        if len(query.residues) < end:
            unit = "columns" if query.members or query.model is not None else "residues"
            raise InputError(f"The region ends at {end}, but {name!r} has {len(query.residues)} {unit}.")
    return {name: query.part(start - 1, end) for name, query in queries.items()}


def _hits(queries: list[Query], targets: Targets, plan: Plan) -> pl.DataFrame:
    return iterate(queries, targets, plan).hits
