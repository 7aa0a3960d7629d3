"""Step 6, on what the models found: cut each at its likely domain ends, and score the candidates with XGBoost."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from everestdb.selector import boosters
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.judging import (
    EVIDENCE_TABLES,
    Evidence,
    Ranges,
    cutting_tasks,
    folds_of,
    round_boosters,
    stored_or_shipped,
    task_reader,
)
from everestdb.staging.models import Depth


@parameters("cut")
class Kept:
    min_score: float = parameter(
        0.04, "A candidate with a lower score is never picked, so it is not stored as a family.", most=1
    )
    min_seed_score: float = parameter(0.12, "Nor is one with a lower seed score stored as a seed.", most=1)
    cut_short: float = parameter(
        0.8, "A search that reached this share of its depth found an arbitrary part of a family."
    )


@stage(reads=[*EVIDENCE_TABLES, "selectors"], writes=["candidates", "candidate_members"], trained=round_boosters)
def cut(step: Step, ranges: Ranges, kept: Kept, depth: Depth) -> Iterator[Output]:
    evidence = Evidence.read(step)
    chosen = stored_or_shipped(step, "ends"), stored_or_shipped(step, "candidates")
    if len(chosen[0]) == 1:
        evidence = evidence._replace(reference=None)
    shared = evidence, *chosen, ranges, kept, depth
    for outputs in step.resumable_map(_scored, cutting_tasks(step), *shared, load=task_reader(step)):
        yield from outputs


def _scored(
    task: tuple[pl.DataFrame, pl.DataFrame],
    evidence: Evidence,
    end_boosters: Sequence[bytes],
    candidate_boosters: Sequence[bytes],
    ranges: Ranges,
    kept: Kept,
    depth: Depth,
) -> list[Output]:
    models = evidence.searched(task)
    found = evidence.candidates(models, end_boosters, ranges) if models else None
    if not found or found.described.is_empty():
        return []
    members, features = found.packed(evidence.sequences), found.features()
    scores = boosters.predict(
        candidate_boosters, features.columns, features.to_numpy(), folds_of(members, evidence.reference)
    )
    # All the hits of a search that was cut short are an arbitrary part of a family, and good only as seeds.
    n_seeds, n_sure, sizes = (features[name].to_numpy() for name in ("n_seeds", "n_sure", "size"))
    scores[(n_sure >= kept.cut_short * depth.of(n_seeds)) & (sizes >= kept.cut_short * n_sure), 0] = 0
    good = np.flatnonzero((scores[:, 0] >= kept.min_score) | (scores[:, 1] >= kept.min_seed_score))
    rows, first_id = np.unique(members.rows(good)), models[0].model_id << 32
    candidates = found.described[good].select(
        "model_id",
        "n_sure",
        first_column="first",
        last_column="last",
        first_member=pl.col("first_member").cast(pl.Int64) + first_id,
        n_members="size",
        score=scores[good, 0],
        seed_score=scores[good, 1],
    )
    return [
        ("candidates", candidates),
        ("candidate_members", found.members[rows].with_columns(member_id=rows + first_id)),
    ]
