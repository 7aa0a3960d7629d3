"""A model for each set of seed stretches."""

from collections.abc import Callable

import numpy as np
import polars as pl

from everestdb.engine.search import runs
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import evenly, model_of

MAX_SEEDS = 100


def build_models(
    seeds: pl.DataFrame, sequences: Sequences, make: Callable[..., np.ndarray | None] = model_of, *more: np.ndarray
) -> pl.DataFrame:
    """model_id, n_seeds, length and profile, from seeds (model_id, sequence_id, start, stop) in order of model.

    `make` also gets its seeds' share of each of `more`.
    """
    starts, stops = sequences.spans(seeds)
    built = []
    for model_id, own in runs(seeds["model_id"]):
        sample = own.start + evenly(own.stop - own.start, MAX_SEEDS)
        rows = make(sequences.residues, *(values[sample] for values in (starts, stops, *more)))
        if rows is not None:
            built.append((model_id, own.stop - own.start, len(rows), rows.tobytes()))
    schema = {"model_id": pl.Int32, "n_seeds": pl.Int32, "length": pl.Int32, "profile": pl.Binary}
    return pl.DataFrame(built, schema, orient="row")
