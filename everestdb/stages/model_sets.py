"""Step 9: each pick's set of models. A new one, built from the members that confirm one another,
leads those that agreed with it."""

from collections.abc import Iterator

import polars as pl

from everestdb.kernels.profiles import ROW, from_bytes
from everestdb.search import voting
from everestdb.search.confirming import Test
from everestdb.stages.contract import Output, Step
from everestdb.stages.model import models_of
from everestdb.stages.working import search_space, working

MODELS_PER_TASK = 1000


def model_sets(step: Step) -> Iterator[Output]:
    seeds, space = step.read("pick_members", is_alternative=False), search_space(step)
    leaders = [
        models.rename({"model_id": "pick_id"}).with_columns(voter=0)
        for models in models_of(step, seeds, working(step).sequences, Test(space, voting.MAX_EVALUE))
    ]
    length = pl.col("last_column") - pl.col("first_column")
    others = step.read("pick_voters").select(
        "pick_id",
        "voter",
        "n_seeds",
        length=length,
        profile=pl.col("profile").bin.slice(ROW * pl.col("first_column"), ROW * length),
    )
    for voters in step.map(_with_thresholds, [*leaders, *others.iter_slices(MODELS_PER_TASK)], space):
        yield "model_sets", voters


def _with_thresholds(voters: pl.DataFrame, space: int) -> pl.DataFrame:
    return voters.with_columns(
        threshold=pl.Series([voting.threshold(from_bytes(stored), space) for stored in voters["profile"]])
    )
