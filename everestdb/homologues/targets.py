"""Proteins made ready to search."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.complexity import masked
from everestdb.kernels.profiles import UNITS_PER_BIT

CROSSING_BITS = 15  # What an alignment must gain in a neighbouring domain to be let into it, if both are certain.


class Targets(NamedTuple):
    sequences: Sequences
    fences: np.ndarray  # The cost of entering each place in `sequences.residues`: some where a domain follows another.

    @classmethod
    def of(cls, residues: pl.Series, domains: pl.DataFrame | None = None) -> "Targets":
        """`domains` has sequence_id, start, stop and confidence."""
        sequences = masked(residues)
        fences = np.zeros(len(sequences.residues), np.uint8)
        if domains is not None:
            joints = (
                domains.sort("sequence_id", "start")
                .with_columns(
                    start=(pl.col("start") + pl.col("stop").shift()) // 2,
                    confidence=pl.min_horizontal("confidence", pl.col("confidence").shift()),
                )
                .filter(pl.col("sequence_id").diff() == 0)
            )
            fences[sequences.spans(joints)[0]] = CROSSING_BITS * UNITS_PER_BIT * joints["confidence"].to_numpy()
        return cls(sequences, fences)
