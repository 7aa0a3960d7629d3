"""Step 9: each pick's set of models. A new one, built from the members that confirm one another,
leads those that agreed with it."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from everestdb.engine import voting
from everestdb.engine.confirming import confirmed_model
from everestdb.engine.models import build_models
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.profiles import from_bytes
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.models import model_tasks
from everestdb.staging.sequences import WORKING_TABLES, beyond_chance, search_space, working


@stage(reads=[*WORKING_TABLES, "segments", "models", "picks", "pick_members"], writes=["model_sets"])
def model_sets(step: Step) -> Iterator[Output]:
    def with_other_voters(seeds: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        return seeds, others.filter(pl.col("pick_id").is_between(seeds["model_id"][0], seeds["model_id"][-1]))

    sequences, others = working(step).sequences, step.read("pick_voters")
    tasks = model_tasks(step.read("pick_seeds", beyond_chance=beyond_chance(sequences)))
    for voters in step.resumable_map(_sets, tasks, sequences, search_space(step), load=with_other_voters):
        yield "model_sets", voters


def _sets(task: tuple[pl.DataFrame, pl.DataFrame], sequences: Sequences, space: int) -> pl.DataFrame:
    seeds, others = task
    confirmed = partial(confirmed_model, space=space)
    leaders = build_models(seeds, sequences, confirmed, seeds["is_vouched"].to_numpy()).rename({"model_id": "pick_id"})
    voters = pl.concat([leaders.with_columns(voter=0), others.join(leaders, "pick_id", "semi")], how="diagonal_relaxed")
    return voters.with_columns(
        threshold=pl.Series([voting.threshold(from_bytes(stored), space) for stored in voters["profile"]])
    )
