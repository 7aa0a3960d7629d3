"""Step 7: an alignment and a profile for each picked cluster."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine.models import build_models
from everestdb.kernels.alphabet import Sequences
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import working

MODELS_PER_TASK = 100
# Seeds that were cut from a model bring this many residues either side, so that the next cut can see whether
# conservation really ends there. Only that cut can move an end; an alignment that runs on cannot.
MARGIN = 30
MIN_TANDEM_SHARE = 0.15


def model(step: Step) -> Iterator[Output]:
    seeds, sequences = step.read("model_seeds", first_round=step.round), working(step).sequences
    tasks = model_tasks(_with_margins(seeds, sequences) if step.round > 1 else seeds)
    for models in step.resumable_map(build_models, tasks, sequences):
        yield "models", models


def _with_margins(seeds: pl.DataFrame, sequences: Sequences) -> pl.DataFrame:
    """Not for tandem units: a model with margins would reach into the next unit, and find only every other one."""
    start, stop, sequence = pl.col("start"), pl.col("stop"), pl.col("sequence_id")
    follows_another = ((sequence == sequence.shift()) & (start - stop.shift() < MARGIN)).fill_null(False)
    margin = MARGIN * (follows_another.mean().over("model_id") < MIN_TANDEM_SHARE)
    lengths = pl.Series(sequences.lengths[seeds["sequence_id"].to_numpy()])
    return seeds.with_columns((start - margin).clip(0), stop=pl.min_horizontal(stop + margin, lengths))


def model_tasks(seeds: pl.DataFrame) -> list[pl.DataFrame]:
    tasks = seeds.with_columns(task=pl.col("model_id").rle_id() // MODELS_PER_TASK).partition_by("task")
    return [task for task in tasks if len(task)]
