"""Attach known domains to a finished database, or judge its families by them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, KnownDomains, read_known_domains
from everestdb.known.evaluation import MIN_MEMBERS, Evaluation, evaluate
from everestdb.stages.families.summarise import NO_IDENTITIES, summaries


def read_reference(database: Database, path: str | Path, analysis: str = DEFAULT_ANALYSIS) -> KnownDomains:
    """The table's domains on the database's proteins, with their `sequence_id` and `qualified` name."""
    proteins = database.frame("residues")
    known = read_known_domains(path, proteins, analysis, database.frame("gene_records"))
    identified = known.domains.join(proteins.drop("residues"), on=["source", "protein"], maintain_order="left")
    return known._replace(domains=identified)


def annotate(
    database: Database, path: str | Path, analysis: str = DEFAULT_ANALYSIS, *, add: bool = False
) -> KnownDomains:
    """Attach the known domains of a table."""
    known = read_reference(database, path, analysis)
    attach(database, known.domains.drop("qualified"), known.path, known.sha256, add=add)
    return known


def attach(database: Database, domains: pl.DataFrame, path: str, sha256: str, *, add: bool = False) -> None:
    """Store rows of `reference_domains` and their file, in place of those attached or else beside them."""
    files = pl.DataFrame({"path": path, "sha256": sha256})
    with database.writing() as connection, summarising_after(connection):
        if add:
            domains = pl.concat([connection.table("reference_domains").pl(), domains], how="diagonal_relaxed")
            domains = domains.unique(
                ["source", "protein", "seq_start", "seq_end", "reference_family"], keep="first", maintain_order=True
            )
            files = pl.concat([store.frame(connection, "queries/reference_files"), files]).unique(maintain_order=True)
        store.replace_rows(connection, "reference_domains", domains)
        store.replace_rows(connection, "annotation_file", files)


@contextmanager
def summarising_after(connection: store.Connection) -> Iterator[None]:
    """For a change to a database whose summaries are up to date. The families that it leaves alone cost less."""
    before = store.frame(connection, "queries/member_checksums")
    yield
    unchanged = store.frame(connection, "queries/member_checksums").join(before, ["family", "checksum"], "semi")
    summarise_again(connection, connection.table("family_identities").pl().join(unchanged, "family", "semi"))


def summarise_again(connection: store.Connection, identities: pl.DataFrame = NO_IDENTITIES) -> None:
    """Work out all that follows from the known domains."""
    tables = summaries(lambda query, **frames: store.frame(connection, f"stages/{query}", **frames), identities)
    for table, rows in tables.items():
        store.replace_rows(connection, table, rows)


def evaluate_families(
    database: Database, known: KnownDomains | None = None, min_members: int = MIN_MEMBERS
) -> Evaluation:
    """Judge the `domains` and `resolved_domains` views by `known`, or else by the attached reference."""
    if known is None:
        database.require_reference()
        reference = database.frame("known_spans")
    else:
        reference = known.domains.with_columns(protein="qualified", family="reference_family")
    return evaluate(database.frame("domain_spans"), reference, database.frame("resolved_spans"), min_members)
