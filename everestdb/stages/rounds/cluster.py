"""Step 5: the average-linkage forest over groups."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.linkage import add_edges, average_linkage, first_leaves
from everestdb.staging.contract import Output, Step, stage


@stage(reads=["groups", "group_links"], writes=["clusters"])
def cluster(step: Step) -> Iterator[Output]:
    n_groups = len(step.read("groups"))
    if not n_groups:
        return
    parents, sizes, between = average_linkage(*_graph(step, n_groups))
    one_child = np.zeros_like(sizes)
    one_child[parents[parents >= 0]] = sizes[parents >= 0]
    clusters = pl.DataFrame(
        {
            "parent_id": parents,
            "first_leaf": first_leaves(parents, sizes),
            "n_leaves": sizes,
            "one": one_child,
            "sum": between,
        }
    )
    yield (
        "clusters",
        clusters.with_row_index("cluster_id").select(
            "cluster_id",
            pl.col("parent_id").replace(-1, None),
            "first_leaf",
            "n_leaves",
            similarity=pl.when(pl.col("n_leaves") > 1).then(
                pl.col("sum") / (pl.col("one") * (pl.col("n_leaves") - pl.col("one")))
            ),
        ),
    )


def _graph(step: Step, n_groups: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Offsets, neighbours and weights. The edges are read twice: to count them, and to put them in place."""
    offsets = np.zeros(n_groups + 2, np.int64)
    for links in step.stream("group_links"):
        offsets[2:] += np.bincount(links["group_id", "other_id"].to_numpy().ravel("K"), minlength=n_groups)
    offsets = np.cumsum(offsets)
    neighbours, weights = step.spill.zeros(offsets[-1], np.int32), step.spill.zeros(offsets[-1], np.float64)
    for links in step.stream("group_links"):
        add_edges(*(column.to_numpy(writable=True) for column in links), offsets[1:], neighbours, weights)
    return offsets[:-1], neighbours, weights
