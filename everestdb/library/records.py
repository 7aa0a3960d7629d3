"""A library and its hits, as a database's tables hold them."""

import json

import polars as pl

from everestdb.database.coordinates import for_tables
from everestdb.library.cache import Library


def library_row(library: Library, is_drawn: bool) -> pl.DataFrame:
    clans = json.dumps(dict(library.models.select("family", "clan").drop_nulls().rows()))
    return pl.DataFrame([{"path": library.path, "sha256": library.sha256, "clans": clans, "is_drawn": is_drawn}])


def reference_rows(domains: pl.DataFrame, proteins: pl.DataFrame) -> pl.DataFrame:
    """Rows of `reference_domains`, on `proteins` of source, protein and sequence_id."""
    spans = domains.select("sequence_id", "start", "stop", "clan", reference_family="family", reference_name="name")
    rows = proteins.select("source", "protein", "sequence_id").join(spans, "sequence_id")
    return for_tables(rows.unique().sort("source", "protein", "start", "stop", "reference_family"))
