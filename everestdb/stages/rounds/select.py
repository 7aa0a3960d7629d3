"""Step 6: the clusters that get a model. Generous, because the selector judges what the models find."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.linkage import subtree_sums
from everestdb.kernels.members import Members, choose, largest_over
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.sequences import WORKING_TABLES, working


@parameters("select")
class Selecting:
    min_cohesion: float = parameter(
        0.02,
        "The weight between a cluster's children, against that within the smaller. A stray edge gives little.",
        most=1,
    )
    min_closure: float = parameter(
        0.25, "In round 1, the share of the alignments over a cluster's members that must stay within it.", most=1
    )
    min_persistence: float = parameter(
        0.3, "Later, its fall in similarity to its parent. The parts of a near-clique have none.", most=1
    )
    min_later_leaves: int = parameter(
        3, "After round 1, a pair of groups is only a part of a family already found.", least=2
    )
    alike_overlap: float = parameter(
        0.6, "Stretches that overlap this much are the same member of two clusters.", most=1
    )
    alike_share: float = parameter(
        0.45, "Of two clusters that share this much of their members, only the better gets a model.", most=1
    )
    max_outnumbered: int = parameter(
        10, "A cluster this many times smaller than another on its stretches is only a twig of it.", least=1
    )
    converged: float = parameter(
        0.85, "An earlier model with this much of the same ends and seeds need not be built again.", most=1
    )


@stage(reads=[*WORKING_TABLES, "groups", "clusters", "model_seeds"], writes=["model_seeds"])
def select(step: Step, selecting: Selecting) -> Iterator[Output]:
    groups, clusters = step.read("groups"), step.read("clusters")
    if groups.is_empty():
        return
    sequences = working(step).sequences
    leaves = groups[np.argsort(clusters["first_leaf"][: len(groups)].to_numpy())]
    described = _describe(clusters, groups).with_row_index("cluster_id")
    eligible = described.filter(
        pl.col("cohesion") >= selecting.min_cohesion,
        (pl.col("n_leaves") >= 2) & (pl.col("closure") >= selecting.min_closure)
        if step.round == 1
        else (pl.col("n_leaves") >= selecting.min_later_leaves) & (pl.col("persistence") >= selecting.min_persistence),
    ).sort("merit", "cluster_id", descending=[True, False])
    members = Members.of(eligible["first_leaf"], eligible["n_leaves"], leaves, sequences)
    picked = np.flatnonzero(
        choose(members, np.arange(len(eligible)), False, selecting.alike_overlap, selecting.alike_share)
    )
    picked = picked[members.sizes[picked] * selecting.max_outnumbered >= largest_over(members, picked)]
    seeds = leaves[members.rows(picked)].with_columns(
        model_id=np.repeat(eligible["cluster_id"].to_numpy()[picked], members.sizes[picked])
    )
    yield (
        "model_seeds",
        _unlike(step.read("model_seeds", first_round=1), _domains(seeds), sequences, selecting.converged),
    )


def _unlike(earlier: pl.DataFrame, seeds: pl.DataFrame, sequences: Sequences, converged: float) -> pl.DataFrame:
    """Leave out the clusters that have converged: an earlier model had nearly the same seeds, and its hits stand."""
    both = pl.concat([earlier, seeds], how="diagonal_relaxed").with_columns(run=pl.struct("round", "model_id").rle_id())
    members = Members.by_runs(both["run"], both, sequences)
    is_kept = choose(members, np.arange(len(members.sizes)), False, converged, converged)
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
