"""Store the library or the table that a build starts from."""

from collections.abc import Iterator

import polars as pl

from everestdb.inputs.known_domains import KnownDomains
from everestdb.library.cache import Library
from everestdb.library.records import library_row
from everestdb.staging.contract import Output, Step, stage


@stage(reads=[], writes=["libraries", "known_families", "annotation_file"], stores_input=True)
def known_library(step: Step, library: Library) -> Iterator[Output]:
    yield "libraries", library_row(library, is_drawn=True)
    yield "known_families", library.models.drop("length").unique("family", keep="first", maintain_order=True)
    yield "annotation_file", pl.DataFrame([{"path": library.path, "sha256": library.sha256}])


@stage(
    reads=["protein_records"],
    writes=["known_families", "known_records", "reference_domains", "annotation_file"],
    stores_input=True,
)
def known_table(step: Step, known: KnownDomains) -> Iterator[Output]:
    domains = step.read("reference_with_ids", known=known.domains)
    yield "reference_domains", domains
    domains = domains.rename({"reference_family": "family", "reference_name": "name"})
    yield "known_families", domains.group_by("family").agg(pl.col("name", "clan").min()).sort("family")
    on_sequences = domains.select("sequence_id", "start", "stop", "family").unique(maintain_order=True)
    yield "known_records", on_sequences.with_columns(role=pl.lit("given"))
    yield "annotation_file", pl.DataFrame([{"path": known.path, "sha256": known.sha256}])
