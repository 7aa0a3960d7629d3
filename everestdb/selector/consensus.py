"""Candidates as votes on one another: many models that cut a stretch alike are seldom all wrong."""

import numpy as np
import polars as pl

from everestdb.kernels import overlaps
from everestdb.kernels.members import Members
from everestdb.selector.labels import ramp

SAMPLE = 16  # Members by which a large candidate is compared.
AT_A_TIME = 4096


def relations(members: Members, candidates: np.ndarray, filed: overlaps.Filed) -> pl.DataFrame:
    """A row for each of these candidates, by its `place` among them, and each other on a fair part of its stretches."""
    pairs = pl.DataFrame(overlaps.overlaps(members, filed, candidates, SAMPLE), overlaps.FIELDS, orient="row")
    pairs = pairs.with_columns(pl.col("place", "other").cast(pl.Int64))
    sizes, other_sizes = members.sizes[candidates[pairs["place"].to_numpy()]], members.sizes[pairs["other"].to_numpy()]
    return pairs.with_columns(
        members_in_other=(pl.col("n_shared") / sizes).clip(0, 1),
        other_members_in=(pl.col("n_shared") / other_sizes).clip(0, 1),
        overlap=1 / (1 / pl.col("inside_other") + 1 / pl.col("other_inside") - 1),
    )


def agreement(candidates: np.ndarray, members: Members, filed: overlaps.Filed, scores: np.ndarray) -> np.ndarray:
    """For each of these candidates: the summed score of those that say the same, and of all that overlap."""
    own = scores[candidates]
    pairs = {column.name: column.to_numpy() for column in relations(members, candidates, filed)}
    weights = scores[pairs["other"]] * pairs["members_in_other"] * pairs["inside_other"]
    same_members = np.minimum(pairs["members_in_other"], pairs["other_members_in"])
    alike = ramp(pairs["overlap"], 0.35, 0.7) * ramp(same_members, 0.55, 0.85)
    return np.column_stack([own + np.bincount(pairs["place"], votes, len(own)) for votes in (weights * alike, weights)])
