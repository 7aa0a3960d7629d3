"""All that is known of format version 1, which releases 0.1.0 and 0.2.0 wrote."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from everestdb.database.schema import sql_text

# No result depends on these, and a job that writes to the file would leave them stale.
WORKING_TABLES = (
    *("representatives", "segments", "groups", "group_links", "clusters", "model_seeds", "models", "hits"),
    *("candidates", "candidate_members", "picks", "pick_members", "model_sets", "voted_domains", "family_hmms"),
)
NAMES = (  # Of all its tables and views. Any other in such a file is the user's.
    *WORKING_TABLES,
    *("meta", "releases", "steps", "input_files", "input_issues", "sequences", "protein_records", "reference_domains"),
    *("repeats", "family_records", "family_models", "domain_records", "alternative_records", "link_records"),
    *("family_history", "selectors", "qualified_names", "family_summaries", "reference_matches", "totals"),
    *("annotation_file", "family_notes", "proteins", "domains", "resolved_domains", "architectures"),
    *("alternative_domains", "known_domains", "families", "alternative_families", "family_links", "novel_families"),
)


class _Scale(NamedTuple):
    """The constants of engine/statistics.py, and the E-value of each voter's threshold, as they were at one time."""

    decay: float
    tail_offset: float
    max_evalue: float


_SCALE = _Scale(0.83, -13.86, 0.001)  # Since 0.2.0.
_SCALES_OF_0_1_0 = (_Scale(0.95, -12.5, 0.01), _Scale(0.83, -15.45, 0.001))  # It changed under one version number.


def conversions(connection: Connection) -> dict[str, str]:
    """A query for each table whose rows must be worked out.

    In it, `stored` is the file's own table of that name, and any other name means the converted table.
    """
    queries: dict[str, str] = {}
    if connection.execute("FROM family_notes LIMIT 1").fetchall():
        queries |= {table: _query(f"format_1/{table}") for table in ("family_notes", "family_history")}
    if connection.execute("FROM reference_domains LIMIT 1").fetchall():
        queries["family_novelty"] = _query("stages/summary_novelty")
        queries["family_identities"] = _query("stages/summary_identities")
        queries["totals"] = _query("format_1/totals")
    if scale := _earlier_scale(connection):
        constants = {**scale._asdict(), **{f"new_{name}": value for name, value in _SCALE._asdict().items()}}
        for table in ("family_models", "domain_records"):
            queries[table] = _query(f"format_1/{table}").format(**constants)
    return queries


def _earlier_scale(connection: Connection) -> _Scale | None:
    """That of the file's families of 0.1.0, if it has any."""
    if not connection.execute("FROM releases WHERE everestdb_version = '0.1.0'").fetchall():
        return None
    [(max_evalue,)] = connection.execute(sql_text("format_1/threshold_evalue")).fetchall()
    return max_evalue and min(_SCALES_OF_0_1_0, key=lambda scale: abs(scale.max_evalue - max_evalue))


def _query(name: str) -> str:
    return sql_text(name).rstrip().removesuffix(";")
