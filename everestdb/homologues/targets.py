"""Proteins made ready to search, and profiles of any length against them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.complexity import masked
from everestdb.kernels.composition import composition_bits
from everestdb.kernels.profiles import Profiles

# The engine's E-values suit its quickest filters. With THOROUGH ones, more chance alignments pass: on shuffled
# proteins, CHANCE_FACTOR times as many. benchmarks/search.py checks the fit.
CHANCE_FACTOR = 3.6
FILTER_EVALUE = 0.125  # The filters lose most near their threshold, so theirs is never stricter than this.
# Composition is taken over a hit and this many residues on either side. Homology itself makes it alike, so a hit pays
# only for what exceeds the slack, and then a share.
COMPOSITION_REACH, COMPOSITION_SLACK, COMPOSITION_SHARE = 100, 16, 0.42
THOROUGH = search.Effort(shapes=6, words_per_column=4.0, chance_windows=2000.0)


class Targets(NamedTuple):
    sequences: Sequences
    between_domains: np.ndarray  # True at each place in `sequences.residues` where a known domain follows another.

    @classmethod
    def of(cls, residues: pl.Series, domains: pl.DataFrame | None = None) -> "Targets":
        """`domains` has sequence_id, start and stop."""
        sequences = masked(residues)
        between_domains = np.zeros(len(sequences.residues), np.bool_)
        if domains is not None:
            cuts = (
                domains.sort("sequence_id", "start")
                .with_columns(start=(pl.col("start") + pl.col("stop").shift().over("sequence_id")) // 2)
                .drop_nulls("start")
            )
            between_domains[sequences.spans(cuts)[0]] = True
        return cls(sequences, between_domains)


def find(profiles: Profiles, targets: Sequences, effort: search.Effort) -> pl.DataFrame:
    """The engine's hits. A profile too long for it goes in overlapping pieces, and its hits may then come in parts."""
    lengths = np.diff(profiles.offsets)
    pieces = search.pieces(lengths).select(owner="sequence_id", offset="start", end="stop")
    rows = Profiles.of([profiles.one(owner)[offset:end] for owner, offset, end in pieces.iter_rows()])
    # Two pieces share the hits in their overlap between them, by where a hit's middle lies.
    margin = search.PIECE_OVERLAP // 2
    pieces = pieces.with_row_index("profile").with_columns(
        low=pl.when(pl.col("offset") > 0).then(pl.col("offset") + margin).otherwise(0),
        high=pl.col("end") - margin * (pl.col("end") < pl.col("end").max().over("owner")),
    )
    looser = effort._replace(max_evalue=max(effort.max_evalue, FILTER_EVALUE))
    hits = _rescored(search.find(rows, targets, int(targets.lengths.sum()), looser), rows, targets)
    return (
        hits.join(pieces.cast(pl.Int32), on="profile", maintain_order="left")
        .with_columns(pl.col("first_column", "last_column") + pl.col("offset"), profile="owner")
        .filter(((pl.col("first_column") + pl.col("last_column")) // 2).is_between("low", "high", closed="left"))
        .filter(pl.col("evalue") <= effort.max_evalue)
        .select(hits.columns)
    )


def _rescored(hits: pl.DataFrame, profiles: Profiles, targets: Sequences) -> pl.DataFrame:
    """Scores less what composition explains, as between any two membrane proteins, and on the scale of our filters."""
    around = hits.with_columns(
        start=(pl.col("start") - COMPOSITION_REACH).clip(0),
        stop=pl.min_horizontal(pl.col("stop") + COMPOSITION_REACH, targets.lengths[hits["sequence_id"].to_numpy()]),
    )
    rows = hits["first_column", "last_column"].to_numpy() + profiles.offsets[hits["profile"].to_numpy(), None]
    boxes = np.ascontiguousarray(np.column_stack([rows, *targets.spans(around)]))
    cost = (
        np.maximum(0, composition_bits(profiles.rows, targets.residues, boxes) - COMPOSITION_SLACK) * COMPOSITION_SHARE
    )
    return hits.with_columns(
        bit_score=pl.col("bit_score") - cost,
        evalue=CHANCE_FACTOR * pl.col("evalue") * 2 ** cost.clip(max=1000),
    )
