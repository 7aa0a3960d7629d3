"""A database's families on new proteins, by the vote that found their own domains."""

import polars as pl

from everestdb.database import store
from everestdb.database.protein_sets import ProteinSet
from everestdb.database.queries import Database
from everestdb.engine import voting
from everestdb.engine.executors import open_executor
from everestdb.kernels.complexity import masked


def scan(
    database: Database, given: ProteinSet, *, resolved: bool = False, compete: bool = True, threads: int | None = None
) -> pl.DataFrame:
    """Rows like those of `domains`, or of `resolved_domains`, in the order of the proteins.

    Without `compete`, every family that accepts a stretch keeps it.
    """
    with database.connection() as connection:
        voters, families, space = (
            connection.sql(store.sql_text(f"stages/{query}")).pl()
            for query in ("family_models", "family_records", "search_space")
        )
    distinct = given.proteins["residues"].unique(maintain_order=True)
    with open_executor(threads) as executor:
        parts = executor.map(voting.accepted, voting.voting_tasks(voters), masked(distinct), space.item())
        found = pl.concat([pl.DataFrame(schema={"set": pl.String, **voting.DOMAIN_SCHEMA}), *parts])
    offered = found.rename({"set": "family"}).join(families, "family", maintain_order="left")
    domains = voting.winners(offered)
    if resolved:
        domains = domains.with_columns(start="resolved_start", stop="resolved_stop")
        last_column = pl.int_range(1, pl.len() + 1).over("protein").alias("ordinal")
    else:
        if not compete:
            domains = offered.join(domains, ["family", "sequence_id", "start"], "left").sort("start", "family")
        last_column = pl.col("resolved_start").is_not_null().alias("in_architecture")
    proteins = given.proteins.join(distinct.to_frame().with_row_index("sequence_id"), "residues", maintain_order="left")
    return (
        proteins.cast({"sequence_id": pl.Int32})
        .join(domains, "sequence_id", maintain_order="left_right")
        .select(
            "protein",
            "source",
            (pl.col("start") + 1).alias("seq_start"),
            pl.col("stop").alias("seq_end"),
            "family",
            (pl.col("stop") - pl.col("start")).alias("length"),
            *("bit_score", "evalue", "support"),
            last_column,
        )
    )
