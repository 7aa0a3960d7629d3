"""Step 4: groups of overlapping segments on each sequence, and the graph that joins them."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from everestdb.kernels.grouping import least_depths, overlap_groups
from everestdb.staging.contract import Output, Step, parameter, parameters, stage

FULL_WEIGHT = 127  # Weights are whole numbers up to this, so that their sums are the same in any order.


@parameters("group")
class Grouping:
    min_overlap: float = parameter(
        0.7, "Of a segment with its group's first, as a share of their union. Any two then share about half.", most=1
    )
    half_weight_strength: float = parameter(
        30.0, "The strength at which a link has half its full weight, so that close pairs do not drown the rest."
    )


@stage(reads=["segments"], writes=["groups", "group_links"])
def group(step: Step, grouping: Grouping) -> Iterator[Output]:
    groups: list[pl.DataFrame] = []

    def numbered() -> Iterator[pl.DataFrame]:
        blocks = in_whole_runs(step.stream("segments", of_round=step.round - 1), "sequence_id")
        for block in step.map(_grouped, blocks, grouping):
            own_groups, own_segments = (rows.with_columns(pl.col("group_id") + sum(map(len, groups))) for rows in block)
            groups.append(own_groups)
            yield own_segments

    segments = pl.DataFrame(step.spill.columns(numbered()))
    yield "groups", pl.concat(groups)
    for links in step.stream("links_between_groups", grouped=segments, full_weight=FULL_WEIGHT):
        yield "group_links", links


def in_whole_runs(blocks: Iterable[pl.DataFrame], column: str) -> Iterator[pl.DataFrame]:
    """Blocks in order of a column, cut again so that none of its values is in two."""
    rest = pl.DataFrame()
    for block in blocks:
        rows = pl.concat([rest, block], how="diagonal")
        if len(block) and (cut := rows[column].search_sorted(block[column][-1], "left")):
            yield rows[:cut]
            rows = rows[cut:]
        rest = rows
    yield rest


def _grouped(segments: pl.DataFrame, grouping: Grouping) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The groups, numbered from zero, and each segment's origin, strength, weight and group."""
    columns = [segments[name].to_numpy(writable=True) for name in ("sequence_id", "start", "stop")]
    strength = np.maximum(segments["strength"].to_numpy(), 1)
    segments = segments.with_columns(
        group_id=overlap_groups(*columns, grouping.min_overlap),
        depth=least_depths(*columns),
        weight=(strength / (strength + grouping.half_weight_strength) * FULL_WEIGHT + 0.5).astype(np.int8),
    )
    groups = segments.group_by("group_id").agg(
        pl.col("sequence_id").first(),
        # The paper's boundaries: the 40th percentile from outside.
        pl.col("start").quantile(0.4).cast(pl.Int32),
        pl.col("stop").quantile(0.6).cast(pl.Int32),
        pl.col("depth").min(),
        n_segments=pl.len(),
    )
    return groups.sort("group_id"), segments.select("origin_id", "strength", "weight", "group_id")
