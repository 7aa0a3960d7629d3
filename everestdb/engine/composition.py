"""What hits owe to composition, which any two membrane proteins have in common."""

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


def with_charge(hits: pl.DataFrame, profiles: Profiles, targets: Sequences) -> pl.DataFrame:
    """The further bits that each needs to be a domain. Its own score stays, on the scale of earlier releases."""
    return hits.with_columns(charge=DOMAIN_SHARE * earned(hits, profiles, targets))
