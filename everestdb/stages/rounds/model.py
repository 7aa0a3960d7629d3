"""Step 7: an alignment and a profile for each picked cluster."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine.models import build_models
from everestdb.kernels.alphabet import Sequences
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.models import model_tasks
from everestdb.staging.sequences import WORKING_TABLES, working


@parameters("model")
class Margins:
    margin: int = parameter(
        30,
        "Residues added either side of later seeds, so that the next cut can see where conservation ends.",
        most=500,
    )
    min_tandem_share: float = parameter(
        0.15, "With this share of its seeds side by side, a model is of a repeat's unit and gets no margins.", most=1
    )


@stage(reads=[*WORKING_TABLES, "model_seeds"], writes=["models"])
def model(step: Step, margins: Margins) -> Iterator[Output]:
    seeds, sequences = step.read("model_seeds", first_round=step.round), working(step).sequences
    tasks = model_tasks(_with_margins(seeds, sequences, margins) if step.round > 1 else seeds)
    for models in step.resumable_map(build_models, tasks, sequences):
        yield "models", models


def _with_margins(seeds: pl.DataFrame, sequences: Sequences, margins: Margins) -> pl.DataFrame:
    """Not for tandem units: a model with margins would reach into the next unit, and find only every other one."""
    start, stop, sequence = pl.col("start"), pl.col("stop"), pl.col("sequence_id")
    follows_another = ((sequence == sequence.shift()) & (start - stop.shift() < margins.margin)).fill_null(False)
    margin = margins.margin * (follows_another.mean().over("model_id") < margins.min_tandem_share)
    lengths = pl.Series(sequences.lengths[seeds["sequence_id"].to_numpy()])
    return seeds.with_columns((start - margin).clip(0), stop=pl.min_horizontal(stop + margin, lengths))
