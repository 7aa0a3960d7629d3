"""A database's families on new proteins, by the vote that found their own domains."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from everestdb.database import store
from everestdb.database.protein_sets import ProteinSet
from everestdb.database.queries import Database
from everestdb.engine import tiling, voting
from everestdb.engine.executors import open_executor
from everestdb.kernels.complexity import masked
from everestdb.pipeline.resources import Request
from everestdb.scanning.rows import rows_by_protein


class Families(NamedTuple):
    path: Path
    voters: pl.DataFrame
    records: pl.DataFrame
    space: int
    rejected: list[str]

    @classmethod
    def read(cls, path: Path) -> "Families":
        with Database(path).connection() as connection:
            voters, records, space = (
                connection.sql(store.sql_text(f"stages/{query}")).pl()
                for query in ("family_models", "family_records", "search_space")
            )
            rejected = connection.table("rejected_families").pl()["family"].to_list()
        return cls(path, voters, records, space.item(), rejected)


def scan(
    families: Families,
    given: ProteinSet,
    *,
    resolved: bool = False,
    compete: bool = True,
    with_rejected: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
) -> pl.DataFrame:
    """Rows like those of `domains`, or of `resolved_domains`, in the order of the proteins.

    Without `compete`, every family that accepts a stretch keeps it. A rejected family competes as it does in the
    database, so that what it stood for is not given to another, and is then left out.
    """
    distinct = given.proteins["residues"].unique(maintain_order=True)
    threads = Request(threads, memory, None, None).grant(int(distinct.str.len_bytes().cast(int).sum())).threads
    with open_executor(threads) as executor:
        parts = executor.map(voting.accepted, voting.voting_tasks(families.voters), masked(distinct), families.space)
        found = pl.concat([pl.DataFrame(schema={"set": pl.String, **voting.DOMAIN_SCHEMA}), *parts])
    offered = found.rename({"set": "family"}).join(families.records, "family", maintain_order="left")
    domains = tiling.winners(offered)
    if not compete:
        domains = offered.join(domains, ["family", "sequence_id", "start"], "left")
    domains = domains.filter(~pl.col("family").is_in([] if with_rejected else families.rejected))
    rows = rows_by_protein(
        given.proteins, distinct, domains, ["bit_score", "evalue", "support", "confidence"], resolved
    )
    return rows.select(pl.exclude("confidence"), "confidence")
