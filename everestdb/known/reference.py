"""Attach known domains to a finished database, or judge its families by them."""

from pathlib import Path

import polars as pl

from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, KnownDomains, read_known_domains
from everestdb.inputs.lines import printable
from everestdb.known.evaluation import MIN_MEMBERS, Evaluation, evaluate
from everestdb.stages.families.summarise import summaries


def read_reference(database: Database, path: str | Path, analysis: str = DEFAULT_ANALYSIS) -> KnownDomains:
    """The table's domains on the database's proteins, with their `sequence_id` and `qualified` name."""
    proteins = database.frame("residues")
    known = read_known_domains(path, proteins, analysis)
    identified = known.domains.join(proteins.drop("residues"), on=["source", "protein"], maintain_order="left")
    return known._replace(domains=identified)


def annotate(database: Database, path: str | Path, analysis: str = DEFAULT_ANALYSIS) -> KnownDomains:
    """Replace the database's known domains, and all that follows from them, in one transaction."""
    known = read_reference(database, path, analysis)
    with database.writing() as connection:
        _replace(connection, "reference_domains", known.domains.drop("qualified"))
        _replace(connection, "annotation_file", pl.DataFrame({"path": printable(str(path)), "sha256": known.sha256}))
        for table, rows in summaries(lambda query: connection.sql(store.sql_text(f"stages/{query}")).pl()).items():
            _replace(connection, table, rows)
    return known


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


def _replace(connection: store.Connection, table: str, rows: pl.DataFrame) -> None:
    connection.register("new_rows", rows)
    connection.execute(f"DELETE FROM {table}; INSERT INTO {table} BY NAME SELECT * FROM new_rows")
