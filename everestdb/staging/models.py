"""A round's models, in tasks."""

from collections.abc import Callable

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.staging.contract import Step, parameter, parameters

COLUMNS_PER_SEED = 8  # In a task's load. A large family's hits take room too, however short its model.
MODELS_PER_TASK = 100
MODELS_AT_A_TIME = 1024


@parameters("rescan")
class Depth:
    """A model of a few members of a huge family need not find them all; its larger siblings will."""

    base_depth: int = parameter(60, "Hits sought over each column of any model: all of a small family.", least=1)
    depth_per_seed: int = parameter(10, "Further hits for each seed, so that a large family's model can find it all.")

    def of(self, n_seeds: np.ndarray) -> np.ndarray:
        return self.base_depth + self.depth_per_seed * n_seeds


def model_tasks(seeds: pl.DataFrame) -> list[pl.DataFrame]:
    tasks = seeds.with_columns(task=pl.col("model_id").rle_id() // MODELS_PER_TASK).partition_by("task")
    return [task for task in tasks if len(task)]


def model_ranges(ids: pl.Series, loads: pl.Series, per_task: int = search.TASK_COLUMNS) -> list[range]:
    """Models in tasks of about equal load, each as a range of ids."""
    return [range(ids[task[0]], ids[task[-1]] + 1) for task in search.tasks(loads.to_numpy(), per_task)]


def model_reader(step: Step) -> Callable[[range], pl.DataFrame]:
    """This round's models for rising ranges of ids. A query for each would unpack the same stored block many times."""
    blocks = step.stream("models", MODELS_AT_A_TIME)
    held = next(blocks)

    def read(ids: range) -> pl.DataFrame:
        nonlocal held
        while held["model_id"][-1] < ids[-1]:
            held = pl.concat([held.filter(pl.col("model_id") >= ids[0]), next(blocks)])
        return held.filter(pl.col("model_id").is_between(ids[0], ids[-1]))

    return read
