"""A model for each set of seed stretches."""

import numpy as np
import polars as pl

from everestdb.kernels import profiles
from everestdb.kernels.align import SCORE
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import align_within, fit
from everestdb.search.confirming import Test, confirmed_model

MAX_SEEDS = 100
N_CENTRES = 3


def build_models(seeds: pl.DataFrame, sequences: Sequences, test: Test | None = None) -> pl.DataFrame:
    """model_id, n_seeds, length and profile, from seeds (model_id, sequence_id, start, stop) in order of model.

    With `test`, a seed stays only if the others would find it.
    """
    ids, firsts, counts = np.unique(seeds["model_id"].to_numpy(), return_index=True, return_counts=True)
    origins = sequences.starts[seeds["sequence_id"].to_numpy()]
    starts, stops = origins + seeds["start"].to_numpy(), origins + seeds["stop"].to_numpy()
    built = []
    for first, count in zip(firsts, counts, strict=True):
        sample = first + evenly(count, MAX_SEEDS)
        own = sequences.residues, starts[sample], stops[sample]
        built.append(confirmed_model(_model, *own, test) if test else _model(*own))
    return pl.DataFrame(
        {
            "model_id": ids,
            "n_seeds": counts,
            "length": [len(rows) for rows in built],
            "profile": [rows.tobytes() for rows in built],
        }
    )


def evenly(count: int, most: int) -> np.ndarray:
    """Up to `most` indices below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // min(count, most)


def _model(residues: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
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
