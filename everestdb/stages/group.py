"""Step 4: groups of overlapping segments on each sequence, and the graph that joins them."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.grouping import least_depths, overlap_groups
from everestdb.kernels.tune import T
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import stored

# Segments of one origin are linked to those this many places on, by strength: all pairs in a small origin, and a
# well-connected sample in a large one.
LINK_STEPS = (1, 2, 3, 4, 5, 6, 7, 9, 13, 21, 47, 131, 523)
HALF_WEIGHT_STRENGTH = T("HW", 30.0)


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
    yield "group_links", _links(segments)


def _links(segments: pl.DataFrame) -> pl.DataFrame:
    ordered = segments.select("origin_id", "strength", "group_id").sort("origin_id", "strength", "group_id")
    origin, strength, groups = (column.to_numpy() for column in ordered)
    weight = np.maximum(strength, 1) / (np.maximum(strength, 1) + HALF_WEIGHT_STRENGTH)
    links = []
    for places in LINK_STEPS:
        weaker = np.flatnonzero((origin[:-places] == origin[places:]) & (groups[:-places] != groups[places:]))
        ends = groups[weaker], groups[weaker + places]
        links.append(pl.DataFrame({"group_id": np.minimum(*ends), "other_id": np.maximum(*ends), "weight": weight[weaker]}))
    # Summed as integers, whose total does not depend on the order.
    summed = pl.concat(links).group_by("group_id", "other_id").agg((pl.col("weight") * 1024).cast(pl.Int32).sum() / 1024)
    return summed.sort("group_id", "other_id")
