"""Named proteins and their known domains, from files or a database, for the commands that search."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from everestdb.database.queries import Database
from everestdb.database.store import frame, is_database
from everestdb.inputs.genes import GENES
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, read_known_domains
from everestdb.inputs.names import qualified
from everestdb.inputs.proteins import read_proteins

Paths = str | Path | Iterable[str | Path]

_DOMAINS = pl.Schema(
    {
        **dict.fromkeys(["sequence_id", "start", "stop"], pl.Int32()),
        **dict.fromkeys(["family", "clan"], pl.String()),
        "confidence": pl.Float64(),
    }
)


class ProteinSet(NamedTuple):
    proteins: pl.DataFrame  # protein, source, residues
    # sequence_id (a row of `proteins`), start and stop as the kernels count, family, clan, confidence (1 in a table)
    domains: pl.DataFrame
    files: list[str]  # What was read, and so must not be overwritten.
    warnings: list[str]
    genes: pl.DataFrame = GENES.to_frame()  # With a source, and the names in `proteins`.


def from_files(paths: Paths, table: str | Path | None = None, analysis: str = DEFAULT_ANALYSIS) -> ProteinSet:
    """As in a database, a name that several files use becomes NAME@SOURCE."""
    given = read_proteins(paths)
    proteins = given.proteins.with_columns(name=qualified(given.proteins))
    counts = given.issues.group_by("source", "issue", "action", maintain_order=True).len()
    found = ProteinSet(
        proteins.select(pl.col("name").alias("protein"), "source", "residues"),
        _DOMAINS.to_frame(),
        given.files["path"].to_list(),
        [
            f"{source}: {count:,} {action} ({issue.replace('_', ' ')})."
            for source, issue, action, count in counts.rows()
        ],
        given.genes.join(proteins, ["source", "protein"], maintain_order="left").select(
            "source", pl.col("name").alias("protein"), *GENES.names()[1:]
        ),
    )
    if table is None:
        return found
    known = read_known_domains(table, proteins, analysis, given.genes)
    spans = known.domains.join(proteins, on=["source", "protein"]).with_columns(
        protein="name", family="reference_family", confidence=1.0
    )
    return found._replace(
        domains=_numbered(spans, found.proteins),
        files=[*found.files, str(table)],
        warnings=found.warnings + [known.summary] * (known.n_matched < known.n_rows),
    )


def from_database(database: Database) -> ProteinSet:
    """Its proteins, with the domains of their architectures."""
    with database.connection(reusable=True) as connection:
        rows, spans = (frame(connection, f"queries/{query}") for query in ("protein_rows", "resolved_on_sequences"))
        sequences = connection.sql("SELECT sequence_id, residues FROM sequences").pl()
    proteins = rows.join(sequences, "sequence_id", maintain_order="left").drop("sequence_id")
    domains = rows.select("sequence_id").with_row_index("row").join(spans, "sequence_id", maintain_order="left_right")
    domains = domains.with_columns(sequence_id="row").select(_DOMAINS.names()).cast(_DOMAINS)
    return ProteinSet(proteins, domains, [str(database.path)], [])


def from_either(paths: Paths) -> ProteinSet:
    """A database, told by its content, or else sequence files."""
    if isinstance(paths, str | Path) and is_database(paths):
        return from_database(Database(paths))
    return from_files(paths)


def combined(sets: Sequence[ProteinSet]) -> ProteinSet:
    domains, n_before = [], 0
    for one in sets:
        domains.append(one.domains.with_columns(pl.col("sequence_id") + n_before))
        n_before += len(one.proteins)
    return ProteinSet(
        pl.concat(one.proteins for one in sets),
        pl.concat(domains),
        [file for one in sets for file in one.files],
        [warning for one in sets for warning in one.warnings],
    )


def _numbered(spans: pl.DataFrame, proteins: pl.DataFrame) -> pl.DataFrame:
    return (
        spans.join(proteins.with_row_index("sequence_id"), on="protein")
        .with_columns(start=pl.col("seq_start") - 1, stop="seq_end")
        .select(_DOMAINS.names())
        .cast(_DOMAINS)
        .sort(pl.all())
    )
