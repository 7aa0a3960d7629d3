"""Keeping alignments from running on past the homologous stretch (Gonzalez and Pearson 2010)."""

import numpy as np
import polars as pl

from everestdb.engine.search import path_column
from everestdb.homologues.targets import Targets
from everestdb.kernels import trimming
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.paths import Paths
from everestdb.kernels.profiles import Profiles

# An end must score this share of what the alignment scores a column. A close pair is thus held to a high standard,
# as it would be by a shallow matrix, and a remote pair to a low one.
END_SHARE = 0.25
# An insertion that could hold a domain parts a hit in two. Either part has paid for it, so is significant alone.
LONG_INSERTION = 30


def trimmed(hits: pl.DataFrame, profiles: Profiles, targets: Targets) -> pl.DataFrame:
    """The hits without ends that score far worse than the rest, or that stray into another known domain."""
    sequences = targets.sequences
    whole, starts, stops = trimming.between_insertions(Paths.of(hits, sequences.starts), LONG_INSERTION).T.copy()
    hits = _clipped(hits[whole], sequences, starts, stops)
    ids, places = np.unique(hits["sequence_id"].to_numpy(), return_inverse=True)
    own, fences = targets.fenced(ids)
    paths = Paths.of(hits.with_columns(sequence_id=places), own.starts)
    cores = trimming.cores(paths, profiles, hits["profile"].to_numpy(writable=True), own.residues, fences, END_SHARE)
    cores += (sequences.starts[ids] - own.starts)[places, None]
    return _clipped(hits, sequences, cores[:, 0].copy(), cores[:, 1].copy())


def held(hits: pl.DataFrame, sequences: Sequences) -> pl.DataFrame:
    """The hits cut back to `joined_start` and `joined_stop`: the paper's noExt."""
    return _clipped(hits, sequences, *sequences.spans(hits.with_columns(start="joined_start", stop="joined_stop")))


def _clipped(hits: pl.DataFrame, sequences: Sequences, starts: np.ndarray, stops: np.ndarray) -> pl.DataFrame:
    ends, offsets, runs = trimming.clip(Paths.of(hits, sequences.starts), starts, stops)
    ends[:, :2] -= sequences.starts[hits["sequence_id"].to_numpy(), None]
    return hits.with_columns(
        *pl.DataFrame(ends.astype(np.int32), ["start", "stop", "first_column", "last_column"], orient="row"),
        path=path_column(offsets, runs),
    ).filter(pl.col("path").list.len() > 0)
