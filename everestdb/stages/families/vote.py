"""Step 10: each set of models finds its domains on every sequence, near-copies included."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine.voting import voted, voting_tasks
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.models import COLUMNS_PER_SEED
from everestdb.staging.sequences import all_masked, search_space


@stage(reads=["sequences", "model_sets"], writes=["voted_domains", "leader_hits"])
def vote(step: Step) -> Iterator[Output]:
    sequences, space, voters = all_masked(step), search_space(step), step.read("model_sets")
    tasks = voting_tasks(voters.with_columns(pl.col("length") + COLUMNS_PER_SEED * pl.col("n_seeds")), space)
    for domains, hits in step.resumable_map(voted, tasks, sequences, space):
        yield "voted_domains", domains.rename({"set": "pick_id"})
        yield "leader_hits", hits.rename({"set": "pick_id"})
