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
    domains: pl.DataFrame | None  # sequence_id, start, stop and confidence

    @classmethod
    def of(cls, residues: pl.Series, domains: pl.DataFrame | None = None) -> "Targets":
        return cls(masked(residues), domains)

    def fenced(self, ids: np.ndarray) -> tuple[Sequences, np.ndarray]:
        """These sequences, and the cost of entering each place in their residues: some where a domain follows another.

        The ids are distinct and in order.
        """
        sequences = self.sequences.take(ids)
        fences = np.zeros(len(sequences.residues), np.uint8)
        if self.domains is not None:
            joints = (
                self.domains.filter(pl.col("sequence_id").is_in(pl.Series(ids).implode()))
                .sort("sequence_id", "start")
                .with_columns(
                    start=(pl.col("start") + pl.col("stop").shift()) // 2,
                    confidence=pl.min_horizontal("confidence", pl.col("confidence").shift()),
                )
                .filter(pl.col("sequence_id").diff() == 0)
            )
            joints = joints.with_columns(sequence_id=np.searchsorted(ids, joints["sequence_id"].to_numpy()))
            fences[sequences.spans(joints)[0]] = CROSSING_BITS * UNITS_PER_BIT * joints["confidence"].to_numpy()
        return sequences, fences
