"""What the stages of the method share: the sequences they work on, and the tables' coordinates."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels.alphabet import UNKNOWN, Sequences
from everestdb.kernels.complexity import masked
from everestdb.stages.contract import Step

MODELS_AT_A_TIME = 1024


class Working(NamedTuple):
    """The representatives, with low complexity and any existing family's domains masked.

    Every other sequence is there with no residues, so that ids are indices.
    """

    sequences: Sequences
    copies: np.ndarray
    is_new: np.ndarray


def working(step: Step) -> Working:
    """Shared by the stages, so copy before changing it."""
    return step.once(_read_working)


def _read_working(step: Step) -> Working:
    rows = step.read("working_sequences")
    sequences = masked(rows["residues"])
    for start, stop in zip(*sequences.spans(step.read("explained")), strict=True):
        sequences.residues[start:stop] = UNKNOWN
    return Working(sequences, rows["copies"].to_numpy(writable=True), (rows["release"] == step.release).to_numpy())


def stored(stretches: pl.DataFrame) -> pl.DataFrame:
    """From the kernels' `start` and `stop` to the tables' 1-based, inclusive coordinates."""
    return stretches.with_columns(seq_start=pl.col("start") + 1, seq_end="stop").drop("start", "stop")


def in_whole_runs(blocks: Iterable[pl.DataFrame], column: str) -> Iterator[pl.DataFrame]:
    """Blocks in order of a column, cut again so that none of its values is in two."""
    rest = pl.DataFrame()
    for block in blocks:
        rows = pl.concat([rest, block], how="diagonal")
        if len(block) and (cut := rows[column].search_sorted(block[column][-1], "left")):
            yield rows[:cut]
            rows = rows[cut:]
        rest = rows
    yield rest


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


def search_space(step: Step) -> int:
    return step.read("search_space").item()
