"""A library's domains on the proteins of this release and on any outside homologues, as `scan` finds them."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from everestdb.kernels.alphabet import encode
from everestdb.library import competition, hits, records
from everestdb.library.cache import Library
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.known import RECORD


@stage(reads=["protein_records", "sequences"], writes=["known_records", "reference_domains"], stores_input=True)
def recognise(step: Step, library: Library, is_drawn: bool, is_reference: bool) -> Iterator[Output]:
    proteins = step.read("added_proteins")
    distinct = proteins.unique("sequence_id", maintain_order=True)
    tasks = map(partial(hits.loaded, library), hits.tasks(library))
    parts = step.map(hits.hits, tasks, encode(distinct["residues"]), len(library.models))
    found = competition.winners(hits.described(pl.concat(parts), library), library.has_clans)
    own = distinct[found["sequence_id"]]
    found = found.with_columns(own["sequence_id"], is_own=own["protein"].is_not_null())
    # A family that only outside homologues have is masked there, but is none of this database's.
    found = found.with_columns(
        role=pl.when(pl.col("is_own").any().over("family")).then(pl.lit("given")).otherwise(pl.lit("rest"))
    )
    if is_reference:
        yield "reference_domains", records.reference_rows(found.filter("is_own"), proteins)
    if is_drawn:
        given = found.filter(own["is_new"]).select(*RECORD, "bit_score", "evalue")
        yield "known_records", given.unique(RECORD, keep="first", maintain_order=True)
