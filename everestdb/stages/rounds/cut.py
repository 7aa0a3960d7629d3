"""Step 6, on what the models found: cut each at its likely domain ends, and score the candidates with XGBoost."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.selector.labels import TARGETS
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.judging import EVIDENCE_TABLES, Evidence, Judge, Ranges, Shipped, cutting_tasks, task_reader
from everestdb.staging.models import Depth

# Stored with the scores, for `pick` to weigh.
TRAITS = ("n_sure", "n_units", "prior", "least_unbroken", "inside", "diversity", "mean_cover", "sequences_each")


@parameters("cut")
class Kept:
    min_score: float = parameter(
        0.06, "A candidate with a lower score is never picked, so it is not stored as a family.", most=1
    )
    min_seed_score: float = parameter(0.12, "Nor is one with a lower seed score stored as a seed.", most=1)
    cut_short: float = parameter(
        0.8, "A search that reached this share of its depth found an arbitrary part of a family."
    )


@stage(reads=EVIDENCE_TABLES, writes=["candidates", "candidate_members"], trained=Shipped.files)
def cut(step: Step, ranges: Ranges, kept: Kept, depth: Depth, judge: Judge | None = None) -> Iterator[Output]:
    judge = judge or Shipped(*(file.read_bytes() for file in Shipped.files(step.round)))
    shared = Evidence.read(step), judge, ranges, kept, depth
    for outputs in step.resumable_map(_scored, cutting_tasks(step), *shared, load=task_reader(step)):
        yield from outputs


def _scored(
    task: tuple[pl.DataFrame, pl.DataFrame],
    evidence: Evidence,
    judge: Judge,
    ranges: Ranges,
    kept: Kept,
    depth: Depth,
) -> list[Output]:
    models = evidence.searched(task)
    found = evidence.candidates(models, judge, ranges) if models else None
    if not found or found.described.is_empty():
        return []
    # All the hits of a search that was cut short are an arbitrary part of a family.
    n_sure, size = pl.col("n_sure") / pl.col("n_units"), pl.col("size") / pl.col("n_units")
    reach = kept.cut_short * depth.of(found.described["n_seeds"].to_numpy())
    is_cut_short = (n_sure >= pl.Series(reach)) & (size >= kept.cut_short * n_sure)
    good = (
        found.described.hstack(pl.DataFrame(judge.scores(found, evidence.sequences), TARGETS, orient="row"))
        .with_columns(is_cut_short=is_cut_short)
        .filter((pl.col("score") >= kept.min_score) | (pl.col("seed_score") >= kept.min_seed_score))
    )
    members = found._replace(described=good).packed(evidence.sequences)
    rows, first_id = np.unique(members.rows(np.arange(len(good)))), models[0].model_id << 32
    candidates = good.select(
        *("model_id", "is_cut_short", *TARGETS, *TRAITS),
        first_column="first",
        last_column="last",
        first_member=pl.col("first_member") + first_id,
        n_members="size",
    )
    return [
        ("candidates", candidates),
        ("candidate_members", found.members[rows].with_columns(member_id=rows + first_id)),
    ]
