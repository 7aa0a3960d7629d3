"""Step 4: groups of overlapping segments on each sequence, and the graph that joins them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl

from everestdb.kernels.grouping import least_depths, overlap_groups
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import in_whole_runs, stored

# Segments of one origin are linked to those this many places on, by strength: all pairs in a small origin, and a
# well-connected sample in a large one.
LINK_STEPS = (1, 2, 3, 4, 5, 6, 7, 9, 13, 21, 47, 131, 523)
GROUP_BITS, WEIGHT_BITS = 28, 7
SEGMENTS_AT_A_TIME, LINKS_AT_A_TIME = 100_000, 1_000_000
MAX_SHARES = 100  # Each takes a pass over the segments, and an open file.
HALF_WEIGHT_STRENGTH = 30.0


def group(step: Step) -> Iterator[Output]:
    groups: list[pl.DataFrame] = []

    def numbered() -> Iterator[pl.DataFrame]:
        blocks = in_whole_runs(step.stream("segments", of_round=step.round - 1), "sequence_id")
        for block in step.map(_grouped, blocks):
            own_groups, own_segments = (rows.with_columns(pl.col("group_id") + sum(map(len, groups))) for rows in block)
            groups.append(own_groups)
            yield own_segments

    segments = step.spill.columns(numbered())
    yield "groups", stored(pl.concat(groups))
    # A merge sort on disk: each share of the origins gives a sorted run of links, and each range of groups a sum.
    n_shares = min(MAX_SHARES, 1 + len(segments["origin_id"]) // SEGMENTS_AT_A_TIME)
    shares = (segments["origin_id"] % n_shares).astype(np.uint8)
    tasks = (
        pl.DataFrame({name: values[shares == share] for name, values in segments.items()}) for share in range(n_shares)
    )
    runs = [step.spill.columns([links])["link"] for links in step.map(_links, tasks)]
    limits = np.linspace(0, sum(map(len, groups)), 2 + sum(map(len, runs)) // LINKS_AT_A_TIME).astype(np.int64)
    limits <<= GROUP_BITS + WEIGHT_BITS
    batches = (np.concatenate([run[slice(*np.searchsorted(run, span))] for run in runs]) for span in pairwise(limits))
    for links in step.map(_summed, batches):
        yield "group_links", links


def _grouped(segments: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The groups, numbered from zero, and each segment's origin, strength and group."""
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
    return groups.sort("group_id"), segments.select("origin_id", "strength", "group_id")


def _links(segments: pl.DataFrame) -> pl.DataFrame:
    """Both groups and the weight in one integer: sorting these in place takes the least memory, and sums are exact."""
    origin, strength, groups = (column.to_numpy() for column in segments.sort("origin_id", "strength", "group_id"))
    weight = np.maximum(strength, 1) / (np.maximum(strength, 1) + HALF_WEIGHT_STRENGTH)
    weight = (weight * ((1 << WEIGHT_BITS) - 1) + 0.5).astype(np.int64)
    parts = []
    for places in LINK_STEPS:
        weaker = np.flatnonzero((origin[:-places] == origin[places:]) & (groups[:-places] != groups[places:]))
        ends = groups[weaker].astype(np.int64), groups[weaker + places]
        parts.append((np.minimum(*ends) << GROUP_BITS | np.maximum(*ends)) << WEIGHT_BITS | weight[weaker])
    return pl.DataFrame({"link": np.sort(np.concatenate(parts))})


def _summed(links: np.ndarray) -> pl.DataFrame:
    links = np.sort(links)
    firsts = np.flatnonzero(np.diff(links >> WEIGHT_BITS, prepend=-1))
    pairs, weights = links[firsts] >> WEIGHT_BITS, np.add.reduceat(links & (1 << WEIGHT_BITS) - 1, firsts)
    return pl.DataFrame(
        {
            "group_id": pairs >> GROUP_BITS,
            "other_id": pairs & (1 << GROUP_BITS) - 1,
            "weight": weights / (1 << WEIGHT_BITS),
        }
    )
