"""Warnings on a family whose members may resemble one another without being one folded domain."""

import polars as pl

from everestdb.kernels import nature
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import evenly
from everestdb.rules import REPEAT_DOMAINS_EACH

SAMPLE = 12
MIN_SHARES = {"low_complexity": 0.4, "coiled_coil": 0.4, "membrane": 0.2, "disordered": 0.6}  # Of the residues.
UNFOLDED = ["low_complexity", "coiled_coil", "disordered"]


def family_flags(domains: pl.DataFrame, sequences: Sequences) -> pl.Series:
    """A list for each family, in order of id, from rows of family, sequence_id, start and stop."""
    flags = []
    for _, members in domains.sort("family", "sequence_id", "start").group_by("family", maintain_order=True):
        sample = members["sequence_id", "start", "stop"].to_numpy()[evenly(len(members), SAMPLE)]
        is_repeat = len(members) >= REPEAT_DOMAINS_EACH * members["sequence_id"].n_unique()
        flags.append(_by_residues(sequences.stretches(*sample.T)) + ["repeat"] * is_repeat)
    return pl.Series(flags, dtype=pl.List(pl.String))


def _by_residues(members: Sequences) -> list[str]:
    codes = members.residues
    is_coiled = nature.in_coiled_coil(codes) & ~nature.is_biased(codes, nature.MONOTONOUS)
    called = {
        "low_complexity": nature.is_biased(codes, nature.BIASED),
        "coiled_coil": is_coiled,
        "membrane": nature.in_membrane(codes, nature.HYDROPHOBIC),
        "disordered": (nature.disorder(codes) > nature.DISORDERED) & ~is_coiled,  # A coil has the same composition.
    }
    return [flag for flag, share in MIN_SHARES.items() if called[flag].sum() >= share * members.lengths.sum()]
