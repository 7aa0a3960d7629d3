"""Models together with their hits, ready to be cut."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels import columns, periods
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.paths import Paths
from everestdb.kernels.profiles import from_bytes
from everestdb.kernels.tracks import BIN, FLANK_BINS
from everestdb.selector import evidence

CHANNELS = (*columns.CHANNELS, *evidence.CHANNELS)


class Walls(NamedTuple):
    """The packed positions, each sorted, at which a free stretch begins and at which one ends."""

    firsts: np.ndarray
    lasts: np.ndarray

    @classmethod
    def of(cls, sequences: Sequences, explained: pl.DataFrame) -> "Walls":
        starts, stops = sequences.spans(explained)
        ends = sequences.starts + sequences.lengths
        return cls(np.sort(np.append(sequences.starts, stops)), np.sort(np.append(ends, starts)))

    def around(self, starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        before = np.searchsorted(self.firsts, starts, side="right") - 1
        return self.firsts[before], self.lasts[np.searchsorted(self.lasts, stops)]


class Searched(NamedTuple):
    model_id: int
    n_seeds: int
    rows: np.ndarray
    paths: Paths
    bits: np.ndarray
    strengths: np.ndarray
    firsts: np.ndarray  # The walls around each hit.
    lasts: np.ndarray
    bins: np.ndarray  # By CHANNELS, and then any further tracks.
    repeats: np.ndarray
    steps: np.ndarray


def with_hits(
    models: pl.DataFrame, hits: pl.DataFrame, sequences: Sequences, walls: Walls, tracks: np.ndarray
) -> list[Searched]:
    """The models that found two stretches or more. Both frames come in order of model_id."""
    paths = Paths.of(hits, sequences.starts)
    ids, bits, strengths = (hits[name].to_numpy(writable=True) for name in ("model_id", "bit_score", "strength"))
    firsts, lasts = walls.around(*sequences.spans(hits))
    lows, highs = (np.searchsorted(ids, models["model_id"].to_numpy(), side=side) for side in ("left", "right"))
    searched = []
    for (model_id, n_seeds, profile), low, high in zip(models.iter_rows(), lows, highs, strict=True):
        if high - low >= 2:
            rows, own_paths = from_bytes(profile), paths.between(low, high)
            own = strengths[low:high], firsts[low:high], lasts[low:high]
            bins = columns.describe_columns(rows, own_paths, *own, sequences.residues, tracks)
            repeats, steps = periods.repeats_in(rows)
            for first, last, period, excess in repeats.tolist():
                within = bins[FLANK_BINS + int(first) // BIN : FLANK_BINS + int(last) // BIN]
                within[:, columns.EXCESS], within[:, columns.PERIOD] = np.log(excess / 3), np.log(period / 10)
            searched.append(Searched(model_id, n_seeds, rows, own_paths, bits[low:high], *own, bins, repeats, steps))
    return searched
