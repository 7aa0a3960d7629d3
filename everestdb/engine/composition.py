"""Hits whose scores allow for composition, which any two membrane proteins have in common."""

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.composition import composition_bits
from everestdb.kernels.profiles import Profiles

# Of what composition earns, a family's domain pays this share. Homologues have theirs in common by descent.
DOMAIN_SHARE = 0.15


def earned(hits: pl.DataFrame, profiles: Profiles, targets: Sequences) -> np.ndarray:
    """The bits that each hit's columns would gain from its residues in any order."""
    rows = hits["first_column", "last_column"].to_numpy() + profiles.offsets[hits["profile"].to_numpy(), None]
    boxes = np.ascontiguousarray(np.column_stack([rows, *targets.spans(hits)]))
    return composition_bits(profiles.rows, targets.residues, boxes).clip(0)


def charged(hits: pl.DataFrame, bits: np.ndarray) -> pl.DataFrame:
    return hits.with_columns(
        pl.col("bit_score", "strength") - bits.astype(np.float32), pl.col("evalue") * 2 ** bits.clip(max=1000)
    )


def as_domains(hits: pl.DataFrame, profiles: Profiles, targets: Sequences) -> pl.DataFrame:
    return charged(hits, DOMAIN_SHARE * earned(hits, profiles, targets))
