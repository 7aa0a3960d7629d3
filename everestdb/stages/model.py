"""Step 7: an alignment and a profile for each picked cluster."""

from collections.abc import Iterator

import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.search.models import build_models
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import working

MODELS_PER_TASK = 200


def model(step: Step) -> Iterator[Output]:
    for models in models_of(step, step.read("model_seeds", first_round=step.round), working(step).sequences):
        yield "models", models


def models_of(step: Step, seeds: pl.DataFrame, sequences: Sequences) -> Iterator[pl.DataFrame]:
    tasks = seeds.with_columns(task=pl.col("model_id").rle_id() // MODELS_PER_TASK).partition_by("task")
    return step.map(build_models, [task for task in tasks if len(task)], sequences)
