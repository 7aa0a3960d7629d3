"""A model for each set of seed stretches."""

from collections.abc import Callable

import numpy as np
import polars as pl

from everestdb.kernels import profiles
from everestdb.kernels.align import SCORE
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import align_within, fit

MAX_SEEDS = 100
N_CENTRES = 3


def evenly(count: int, most: int) -> np.ndarray:
    """Up to `most` indices below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // min(count, most)


def model_of(residues: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Columns come from the seed, of a few of about the usual length, that is most like the others."""
    lengths = stops - starts
    usual = np.sort(lengths)[len(lengths) * 3 // 5]
    centres = np.argsort(np.abs(lengths - usual), kind="stable")[: N_CENTRES if len(lengths) > 3 else 1]
    firsts = [profiles.from_sequence(residues[starts[k] : stops[k]][: profiles.MAX_COLUMNS]) for k in centres]
    sample = evenly(len(starts), 12)

    def likeness(rows: np.ndarray) -> float:
        return np.sqrt(align_within(rows, residues, starts[sample], stops[sample], 1)[0][:, SCORE]).sum()

    # More members can improve on the alignment for longer.
    passes = 1 + (len(starts) > 2) + (len(starts) > 8)
    return fit(max(firsts, key=likeness) if len(firsts) > 1 else firsts[0], residues, starts, stops, passes)


def build_models(
    seeds: pl.DataFrame, sequences: Sequences, make: Callable[..., np.ndarray | None] = model_of, *more: np.ndarray
) -> pl.DataFrame:
    """model_id, n_seeds, length and profile, from seeds (model_id, sequence_id, start, stop) in order of model.

    `make` also gets its seeds' share of each of `more`.
    """
    starts, stops = sequences.spans(seeds)
    built = []
    for model_id, first, count in zip(
        *np.unique(seeds["model_id"].to_numpy(), return_index=True, return_counts=True), strict=True
    ):
        sample = first + evenly(count, MAX_SEEDS)
        if (
            rows := make(sequences.residues, starts[sample], stops[sample], *(values[sample] for values in more))
        ) is not None:
            built.append((model_id, count, len(rows), rows.tobytes()))
    schema = {"model_id": pl.Int32, "n_seeds": pl.Int32, "length": pl.Int32, "profile": pl.Binary}
    return pl.DataFrame(built, schema, orient="row")
