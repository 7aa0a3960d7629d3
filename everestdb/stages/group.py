"""Step 4: groups of overlapping segments on each sequence, and the graph that joins them."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.grouping import least_depths, overlap_groups
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import stored

# Segments of one origin are linked to those this many places on, by strength: all pairs in a small origin, and a
# well-connected sample in a large one.
LINK_STEPS = (1, 2, 3, 4, 5, 6, 7, 9, 13, 21, 47, 131, 523)
GROUP_BITS, WEIGHT_BITS = 28, 7
GROUPS_AT_A_TIME = 50_000
HALF_WEIGHT_STRENGTH = 30.0


def group(step: Step) -> Iterator[Output]:
    segments = step.read("segments", of_round=step.round - 1)
    columns = [segments[name].to_numpy(writable=True) for name in ("sequence_id", "start", "stop")]
    segments = segments.with_columns(group_id=overlap_groups(*columns), depth=least_depths(*columns))
    groups = segments.group_by("group_id").agg(
        pl.col("sequence_id").first(),
        # The paper's boundaries: the 40th percentile from outside.
        pl.col("start").quantile(0.4).cast(pl.Int32),
        pl.col("stop").quantile(0.6).cast(pl.Int32),
        pl.col("depth").min(),
        n_segments=pl.len(),
    )
    yield "groups", stored(groups.sort("group_id"))
    for links in _links(segments):
        yield "group_links", links


def _links(segments: pl.DataFrame) -> Iterator[pl.DataFrame]:
    ordered = segments.select("origin_id", "strength", "group_id").sort("origin_id", "strength", "group_id")
    origin, strength, groups = (column.to_numpy() for column in ordered)
    weight = np.maximum(strength, 1) / (np.maximum(strength, 1) + HALF_WEIGHT_STRENGTH)
    # Both groups and the weight in one integer: sorting these in place takes the least memory, and sums are exact.
    weight = (weight * ((1 << WEIGHT_BITS) - 1) + 0.5).astype(np.int64)
    parts = []
    for places in LINK_STEPS:
        weaker = np.flatnonzero((origin[:-places] == origin[places:]) & (groups[:-places] != groups[places:]))
        ends = groups[weaker].astype(np.int64), groups[weaker + places]
        parts.append((np.minimum(*ends) << GROUP_BITS | np.maximum(*ends)) << WEIGHT_BITS | weight[weaker])
    links = np.concatenate(parts)
    del parts
    links.sort()
    # A group's links all fall in one batch.
    limits = np.searchsorted(
        links, np.arange(0, groups.max(initial=0) + 1, GROUPS_AT_A_TIME) << GROUP_BITS + WEIGHT_BITS
    )
    for batch in np.split(links, limits[1:]):
        pairs, firsts = np.unique(batch >> WEIGHT_BITS, return_index=True)
        weights = np.add.reduceat(batch & (1 << WEIGHT_BITS) - 1, firsts) / (1 << WEIGHT_BITS)
        yield pl.DataFrame(
            {"group_id": pairs >> GROUP_BITS, "other_id": pairs & (1 << GROUP_BITS) - 1, "weight": weights}
        )
