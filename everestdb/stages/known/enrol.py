"""A model of each known family's given domains, and what it finds that was not given."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine import voting
from everestdb.engine.models import build_models
from everestdb.kernels.alphabet import UNKNOWN, Sequences
from everestdb.kernels.complexity import masked
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.known import IS_GIVEN, Belonging, inferred
from everestdb.staging.models import model_tasks
from everestdb.staging.sequences import all_sequences, search_space

RESULT_TABLES = ("family_records", "family_models", "domain_records")


@stage(reads=["sequences", "known_records"], writes=["known_models", "known_records", *RESULT_TABLES])
def enrol(step: Step, belonging: Belonging) -> Iterator[Output]:
    known, space = step.read("known_records"), search_space(step)
    seeds = known.filter(IS_GIVEN).with_columns(model_id=pl.col("family").rle_id())
    families = seeds["family"].unique(maintain_order=True)
    if families.is_empty():
        return
    for table in RESULT_TABLES:  # An add leaves them out of the competition too, until `draw`.
        step.delete(table, families)
    models = pl.concat(step.map(_models, model_tasks(seeds), all_sequences(step), space))
    models = models.with_columns(family=families.gather(models["model_id"])).drop("model_id")
    yield "known_models", models

    new = step.read("new_sequences")
    if new.is_empty():
        return
    sequences, first_id = masked(new["residues"]), new["sequence_id"][0]
    on_new = known.filter(pl.col("sequence_id") >= first_id).with_columns(pl.col("sequence_id") - first_id)
    for start, stop in zip(*sequences.spans(on_new), strict=True):
        sequences.residues[start:stop] = UNKNOWN
    tasks = voting.voting_tasks(models.rename({"family": "set"}).with_columns(voter=0))
    found = pl.concat(step.map(voting.accepted, tasks, sequences, space)).rename({"set": "family"})
    found = found.with_columns(pl.col("sequence_id") + first_id)
    # A further unit of a repeat, or the rest of a domain, has its protein to vouch for it.
    in_company = pl.struct("sequence_id", "family").is_in(
        seeds.select(pl.struct("sequence_id", "family")).to_series().implode()
    )
    yield (
        "known_records",
        inferred(found.filter(in_company | (pl.col("evalue") <= belonging.max_evalue)), known, models, belonging),
    )


def _models(seeds: pl.DataFrame, sequences: Sequences, space: int) -> pl.DataFrame:
    return voting.with_thresholds(build_models(seeds, sequences), space)
