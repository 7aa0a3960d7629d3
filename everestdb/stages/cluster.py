"""Step 5: the average-linkage forest over groups."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.linkage import average_linkage, first_leaves
from everestdb.stages.contract import Output, Step


def cluster(step: Step) -> Iterator[Output]:
    n_groups, links = len(step.read("groups")), step.read("group_links")
    if not n_groups:
        return
    links = pl.concat([links, links.select(group_id="other_id", other_id="group_id", weight="weight")])
    links = links.sort("group_id", "other_id")
    offsets = np.searchsorted(links["group_id"].to_numpy(), np.arange(n_groups + 1))
    neighbours, weights = links["other_id"].to_numpy(writable=True), links["weight"].to_numpy().astype(np.float64)
    parents, sizes, between = average_linkage(offsets, neighbours, weights)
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
