"""Step 6: the clusters that get a model. Generous, because the selector judges what the models find."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.linkage import subtree_sums
from everestdb.kernels.members import Members, choose, largest_over
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import stored, working

# Cohesion: the weight between a cluster's two children, against that within the smaller. A stray edge gives little.
MIN_COHESION = 0.02
# Closure: the share of the alignments over its members that stay within it. It judges the first round's clusters.
MIN_CLOSURE = 0.25
# Persistence: the fall in similarity to its parent. Later graphs are near-cliques, whose parts have none.
MIN_PERSISTENCE, MIN_LATER_LEAVES = 0.3, 3
# Of two clusters with this much of their ends and members in common, only the better gets a model.
ALIKE_OVERLAP, ALIKE_SHARE = 0.6, 0.45
# A cluster that is this much smaller than another on the same stretches is only a twig of it.
MAX_OUTNUMBERED = 10
CONVERGED = 0.85


def select(step: Step) -> Iterator[Output]:
    groups, clusters = step.read("groups"), step.read("clusters")
    if groups.is_empty():
        return
    sequences = working(step).sequences
    leaves = groups[np.argsort(clusters["first_leaf"][: len(groups)].to_numpy())]
    described = _describe(clusters, groups).with_row_index("cluster_id")
    eligible = described.filter(
        pl.col("cohesion") >= MIN_COHESION,
        (pl.col("n_leaves") >= 2) & (pl.col("closure") >= MIN_CLOSURE)
        if step.round == 1
        else (pl.col("n_leaves") >= MIN_LATER_LEAVES) & (pl.col("persistence") >= MIN_PERSISTENCE),
    ).sort("merit", "cluster_id", descending=[True, False])
    members = Members.of(eligible["first_leaf"], eligible["n_leaves"], leaves, sequences)
    picked = np.flatnonzero(choose(members, np.arange(len(eligible)), False, ALIKE_OVERLAP, ALIKE_SHARE))
    picked = picked[members.sizes[picked] * MAX_OUTNUMBERED >= largest_over(members, picked)]
    seeds = leaves[members.rows(picked)].with_columns(
        model_id=np.repeat(eligible["cluster_id"].to_numpy()[picked], members.sizes[picked])
    )
    yield "model_seeds", stored(_unlike(step.read("model_seeds", first_round=1), _domains(seeds), sequences))


def _unlike(earlier: pl.DataFrame, seeds: pl.DataFrame, sequences: Sequences) -> pl.DataFrame:
    """Leave out the clusters that have converged: an earlier model had nearly the same seeds, and its hits stand."""
    both = pl.concat([earlier, seeds], how="diagonal_relaxed").with_columns(run=pl.struct("round", "model_id").rle_id())
    members = Members.by_runs(both["run"], both, sequences)
    is_kept = choose(members, np.arange(len(members.sizes)), False, CONVERGED, CONVERGED)
    return seeds.filter(np.repeat(is_kept, members.sizes)[len(earlier) :])


def _describe(clusters: pl.DataFrame, groups: pl.DataFrame) -> pl.DataFrame:
    parents, sizes = clusters["parent_id"].to_numpy(writable=True), clusters["n_leaves"].to_numpy().astype(np.float64)
    similarity = clusters["similarity"].fill_null(0).to_numpy()

    def total(of_groups: pl.Series) -> np.ndarray:
        return subtree_sums(parents, np.append(of_groups.to_numpy(), np.zeros(len(parents) - len(groups))))

    smaller = sizes.copy()
    np.minimum.at(smaller, parents[parents >= 0], sizes[parents >= 0])
    between = similarity * smaller * (sizes - smaller)
    inside = subtree_sums(parents, between)
    # The weight that a member has within its own side, against what it has across.
    own = np.zeros(len(parents))
    own[parents[(parents >= 0) & (sizes == smaller[parents])]] = inside[(parents >= 0) & (sizes == smaller[parents])]
    persistence = 1 - np.where(parents >= 0, similarity[parents], 0) / np.maximum(similarity, 1e-9)
    closure = np.minimum(total(groups["n_segments"]), sizes * (sizes - 1)) / total(groups["depth"])
    return clusters.with_columns(
        closure=closure,
        persistence=persistence,
        cohesion=between / (between + own + 1e-9),
        merit=(persistence + 0.2) * np.minimum(closure, 1) * np.log1p(sizes),
    )


def _domains(seeds: pl.DataFrame) -> pl.DataFrame:
    """A cluster's groups that lie on one stretch make one domain, with the ends of the best-supported."""
    on_sequence = ("model_id", "sequence_id")
    ordered = seeds.with_columns(middle=(pl.col("start") + pl.col("stop")) // 2).sort(*on_sequence, "middle", "start")
    apart = (pl.col("start") > pl.col("middle").shift()) & (pl.col("middle") > pl.col("stop").shift())
    begins = apart | (pl.struct(on_sequence) != pl.struct(on_sequence).shift())
    domains = ordered.with_columns(domain=begins.fill_null(True).cum_sum()).sort(
        "domain", "n_segments", maintain_order=True
    )
    return domains.unique("domain", keep="last", maintain_order=True).select(*on_sequence, "start", "stop")
