"""The start of an add: the existing families take in their members among the new sequences."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine.voting import accepted, voting_tasks
from everestdb.kernels.complexity import masked
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.sequences import search_space


@stage(reads=["sequences", "family_models"], writes=["domain_records"])
def carry(step: Step) -> Iterator[Output]:
    """Its domains may overlap until the families have competed, in `name`."""
    new, space = step.read("new_sequences"), search_space(step)
    sequences = masked(new["residues"])
    for domains in step.resumable_map(accepted, voting_tasks(step.read("family_models")), sequences, space):
        ids: pl.Series = new["sequence_id"].gather(domains["sequence_id"])
        yield "domain_records", domains.rename({"set": "family"}).with_columns(ids)
