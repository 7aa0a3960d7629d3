"""Step 6, on what the models found: cut each at its likely domain ends, and score the candidates with XGBoost."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from everestdb.selector import boosters
from everestdb.stages.contract import Output, Step
from everestdb.stages.judging import Evidence, cutting_tasks, folds_of, stored_or_shipped, task_reader
from everestdb.stages.rounds.rescan import search_depth
from everestdb.stages.working import stored

MIN_SCORE, MIN_SEED_SCORE = 0.04, 0.12
NEARLY = 0.8


def cut(step: Step) -> Iterator[Output]:
    evidence = Evidence.read(step)
    chosen = stored_or_shipped(step, "ends"), stored_or_shipped(step, "candidates")
    if len(chosen[0]) == 1:
        evidence = evidence._replace(reference=None)
    for outputs in step.resumable_map(_scored, cutting_tasks(step), evidence, *chosen, load=task_reader(step)):
        yield from outputs


def _scored(
    task: tuple[pl.DataFrame, pl.DataFrame],
    evidence: Evidence,
    end_boosters: Sequence[bytes],
    candidate_boosters: Sequence[bytes],
) -> list[Output]:
    models = evidence.searched(task)
    found = evidence.candidates(models, end_boosters) if models else None
    if not found or found.described.is_empty():
        return []
    members, features = found.packed(evidence.sequences), found.features()
    scores = boosters.predict(
        candidate_boosters, features.columns, features.to_numpy(), folds_of(members, evidence.reference)
    )
    # All the hits of a search that was cut short are an arbitrary part of a family, and good only as seeds.
    n_seeds, n_sure, sizes = (features[name].to_numpy() for name in ("n_seeds", "n_sure", "size"))
    scores[(n_sure >= NEARLY * search_depth(n_seeds)) & (sizes >= NEARLY * n_sure), 0] = 0
    kept = np.flatnonzero((scores[:, 0] >= MIN_SCORE) | (scores[:, 1] >= MIN_SEED_SCORE))
    rows, first_id = np.unique(members.rows(kept)), models[0].model_id << 32
    candidates = found.described[kept].select(
        "model_id",
        "n_sure",
        first_column=pl.col("first") + 1,
        last_column="last",
        first_member=pl.col("first_member").cast(pl.Int64) + first_id,
        n_members="size",
        score=scores[kept, 0],
        seed_score=scores[kept, 1],
    )
    return [
        ("candidates", candidates),
        ("candidate_members", stored(found.members[rows].with_columns(member_id=rows + first_id))),
    ]
