"""Proteins made ready to search, and hits on them whose E-values allow for composition."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine import search, sifting
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.complexity import masked
from everestdb.kernels.composition import composition_bits
from everestdb.kernels.profiles import UNITS_PER_BIT, Profiles

# The engine's E-values suit its quickest filters. THOROUGH ones pass this many times as many chance alignments.
CHANCE_FACTOR = 1.5
FILTER_EVALUE = 0.125  # The filters lose most near their threshold, so theirs is never stricter than this.
COMPOSITION_REACH = 300  # Composition is taken over a hit and this many residues on either side.
# A hit pays what composition alone earns a column, for this many columns times the root of its length. Chance
# alignments are short and so pay in full; long ones are homologues, whose composition is alike by descent.
COMPOSITION_COLUMNS = 5.7
ITERATED_COMPOSITION_COLUMNS = 4.0  # A profile of many members is misled less often than one sequence is.
CROSSING_BITS = 15  # What an alignment must gain in a neighbouring domain to be let into it, if both are certain.
THOROUGH = search.Effort(shapes=6, words_per_column=4.0, chance_windows=2000.0)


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


def find(profiles: Profiles, targets: Sequences, effort: search.Effort, iterated: bool = False) -> pl.DataFrame:
    looser = effort._replace(max_evalue=max(effort.max_evalue, FILTER_EVALUE))
    hits = sifting.find(profiles, targets, int(targets.lengths.sum()), looser)
    hits = _rescored(hits, profiles, targets, ITERATED_COMPOSITION_COLUMNS if iterated else COMPOSITION_COLUMNS)
    return hits.filter(pl.col("evalue") <= effort.max_evalue)


def _rescored(hits: pl.DataFrame, profiles: Profiles, targets: Sequences, columns: float) -> pl.DataFrame:
    """Scores less what composition explains, as between any two membrane proteins, and on the scale of our filters."""
    around = hits.with_columns(
        start=(pl.col("start") - COMPOSITION_REACH).clip(0),
        stop=pl.min_horizontal(pl.col("stop") + COMPOSITION_REACH, targets.lengths[hits["sequence_id"].to_numpy()]),
    )
    rows = hits["first_column", "last_column"].to_numpy() + profiles.offsets[hits["profile"].to_numpy(), None]
    boxes = np.ascontiguousarray(np.column_stack([rows, *targets.spans(around)]))
    earned = composition_bits(profiles.rows, targets.residues, boxes).clip(0)
    cost = columns * earned / np.sqrt(rows[:, 1] - rows[:, 0])
    return hits.with_columns(
        bit_score=pl.col("bit_score") - cost,
        evalue=CHANCE_FACTOR * pl.col("evalue") * 2 ** cost.clip(max=1000),
    )
