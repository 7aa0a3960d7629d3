"""Models together with their hits, ready to be cut."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.columns import describe_columns
from everestdb.kernels.paths import Paths
from everestdb.kernels.profiles import from_bytes


class Searched(NamedTuple):
    model_id: int
    n_seeds: int
    rows: np.ndarray
    paths: Paths
    bits: np.ndarray
    strengths: np.ndarray
    firsts: np.ndarray  # Where each hit's sequence begins and ends, in packed positions.
    lasts: np.ndarray
    bins: np.ndarray
    n_sure: int
    diversity: float


def with_hits(models: pl.DataFrame, hits: pl.DataFrame, sequences: Sequences, tracks: np.ndarray) -> list[Searched]:
    """The models that found two stretches or more. Both frames come in order of model_id."""
    paths = Paths.of(hits, sequences.starts)
    ids, bits, strengths = (hits[name].to_numpy(writable=True) for name in ("model_id", "bit_score", "strength"))
    firsts = sequences.starts[hits["sequence_id"].to_numpy()]
    lasts = firsts + sequences.lengths[hits["sequence_id"].to_numpy()]
    lows, highs = (np.searchsorted(ids, models["model_id"].to_numpy(), side=side) for side in ("left", "right"))
    searched = []
    for (model_id, n_seeds, profile), low, high in zip(models.iter_rows(), lows, highs, strict=True):
        if high - low >= 2:
            rows, own_paths = from_bytes(profile), paths.between(low, high)
            own = strengths[low:high], firsts[low:high], lasts[low:high]
            described = describe_columns(rows, own_paths, *own, sequences.residues, tracks)
            searched.append(Searched(model_id, n_seeds, rows, own_paths, bits[low:high], *own, *described))
    return searched
