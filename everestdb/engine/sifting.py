"""A search with one small side, such as one query or one target, where seeds would cost more than they save.

Every diagonal is tried instead, and only what could pass the seeds' window goes on to them. So the hits are the same.
"""

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.blocks import LANES
from everestdb.kernels.profiles import Profiles
from everestdb.kernels.sifting import reaching

# What one shape of seed costs, in cells of sifting.
CELLS_PER_RESIDUE, CELLS_PER_COLUMN = 150, 4000


def find(profiles: Profiles, targets: Sequences, space: int, effort: search.Effort) -> pl.DataFrame:
    """As `search.find`."""
    n_columns, n_residues = len(profiles.rows), len(targets.residues)
    seeding = effort.shapes * (CELLS_PER_RESIDUE * n_residues + CELLS_PER_COLUMN * n_columns)
    if n_columns * n_residues > seeding or np.any(effort.depth):  # Which hits fill a depth depends on all the others.
        return search.find(profiles, targets, space, effort)
    bars = search.window_bars(np.diff(profiles.offsets), space, effort)
    is_reaching, blocks = reaching(profiles.rows, profiles.offsets, bars, targets.residues)
    # A stretch that is noted in one block may end in the next, and no block holds two sequences.
    last_places = (np.flatnonzero(blocks)[:, None] + [1, 2]) * LANES - 1
    kept_targets = np.unique(targets.at(last_places).clip(0)).astype(np.int32)
    kept_profiles = np.flatnonzero(is_reaching).astype(np.int32)
    fewer = Profiles.of([profiles.one(index) for index in kept_profiles.tolist()])
    hits = search.find(fewer, targets.take(kept_targets), space, effort)
    return hits.with_columns(
        profile=kept_profiles[hits["profile"].to_numpy()], sequence_id=kept_targets[hits["sequence_id"].to_numpy()]
    )
