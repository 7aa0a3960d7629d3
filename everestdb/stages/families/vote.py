"""Step 10: each set of models finds its domains on every sequence, near-copies included."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.engine.voting import accepted, voted, voting_tasks
from everestdb.kernels.alphabet import Sequences
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.models import COLUMNS_PER_SEED
from everestdb.staging.sequences import all_masked, search_space

ONE_IN, MIN_IN_SAMPLE = 32, 30


@parameters("vote")
class Twigs:
    """A few stray members of a huge family would each find all of it again, only to lose it."""

    max_family_score: float = parameter(0.05, "A pick with a lower family score is first tried on a sample.", most=1)
    max_growth: float = parameter(50.0, "It goes if it would find this many times its own members.", least=1)


@stage(reads=["sequences", "picks", "model_sets"], writes=["voted_domains", "leader_hits"])
def vote(step: Step, twigs: Twigs) -> Iterator[Output]:
    sequences, space, voters = all_masked(step), search_space(step), step.read("model_sets")
    voters = voters.filter(~pl.col("set").is_in(_twigs(step, voters, sequences, space, twigs)))
    tasks = voting_tasks(voters.with_columns(pl.col("length") + COLUMNS_PER_SEED * pl.col("n_seeds")), space)
    for domains, hits in step.resumable_map(voted, tasks, sequences, space):
        yield "voted_domains", domains.rename({"set": "pick_id"})
        yield "leader_hits", hits.rename({"set": "pick_id"})


def _twigs(step: Step, voters: pl.DataFrame, sequences: Sequences, space: int, twigs: Twigs) -> list[int]:
    doubtful = step.read("doubtful_picks", max_family_score=twigs.max_family_score)
    tasks = voting_tasks(voters.join(doubtful, "set", "semi", maintain_order="left"))
    sample = sequences.take(np.arange(0, len(sequences.starts), ONE_IN))
    is_twig = (pl.col("len") >= MIN_IN_SAMPLE) & (ONE_IN * pl.col("len") > twigs.max_growth * pl.col("n_members"))
    counts = (found.group_by("set").len() for found in step.map(accepted, tasks, sample, space))
    return [pick for part in counts for pick in part.join(doubtful, "set").filter(is_twig)["set"]]
