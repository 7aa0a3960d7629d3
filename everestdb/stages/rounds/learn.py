"""With a reference: train this round's boosters of domain ends and of candidates."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from everestdb.inputs.known_domains import KnownDomains
from everestdb.selector import ends
from everestdb.selector.boosters import Examples
from everestdb.selector.candidates import MIN_DOMAINS
from everestdb.selector.labels import Verdicts, candidate_examples, end_examples
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.judging import (
    EVIDENCE_TABLES,
    Evidence,
    Ranges,
    cutting_tasks,
    round_boosters,
    task_reader,
    train_folds,
)

MAX_TASKS = 200  # More models than these hold teach nothing new, and would all be in memory at once.
MIN_FAMILIES = 30


def is_enough_to_learn(known: KnownDomains) -> bool:
    """A selector trained on a handful of families would be far worse than the shipped one."""
    return known.domains.group_by("reference_family").len().filter(pl.col("len") >= MIN_DOMAINS).height >= MIN_FAMILIES


@stage(reads=[*EVIDENCE_TABLES], writes=["selectors"], trained=round_boosters)
def learn(step: Step, ranges: Ranges) -> Iterator[Output]:
    evidence, tasks = Evidence.read(step), cutting_tasks(step)
    loaded = list(map(task_reader(step), tasks[:: 1 + len(tasks) // MAX_TASKS]))
    parts = [part for part in step.map(_end_examples, loaded, evidence) if part]
    if not parts or not evidence.reference:
        return
    trained = train_folds(step, "ends", ends.FEATURES, Examples(*map(np.concatenate, zip(*parts, strict=True))))
    yield "selectors", trained

    judged = [part for part in step.map(_judged, loaded, evidence, trained["booster"].to_list(), ranges) if part]
    features = pl.concat([features for features, _ in judged])
    verdicts = Verdicts(*map(np.concatenate, zip(*(verdicts for _, verdicts in judged), strict=True)))
    examples = candidate_examples(features.to_numpy(), verdicts, evidence.reference)
    yield "selectors", train_folds(step, "candidates", features.columns, examples)


def _end_examples(task: tuple[pl.DataFrame, pl.DataFrame], evidence: Evidence) -> Examples | None:
    models = evidence.searched(task)
    return end_examples(models) if models else None


def _judged(
    task: tuple[pl.DataFrame, pl.DataFrame], evidence: Evidence, end_boosters: Sequence[bytes], ranges: Ranges
) -> tuple[pl.DataFrame, Verdicts] | None:
    models = evidence.searched(task)
    if not models or not evidence.reference:
        return None
    found = evidence.candidates(models, end_boosters, ranges)
    return found.features(), Verdicts.of(found.packed(evidence.sequences), evidence.reference)
