"""Train the selector that ships, and install it with its manifest.

    python benchmarks/train_selector.py DATA WORK

Each training set is built by `everestdb.build` as far as the part to be trained, and then further with that part in
place, so every part learns from just what it will meet. The same data and machine give the same files.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import training_ends
from threadpoolctl import threadpool_limits
from training_sets import training_sets, write_fasta

import everestdb
from everestdb.database import store
from everestdb.database.coordinates import for_kernels
from everestdb.engine.executors import ThreadExecutor
from everestdb.engine.machine import available_cores
from everestdb.engine.spill import Spill
from everestdb.events import ignore
from everestdb.kernels.alphabet import Sequences
from everestdb.pipeline.fingerprints import Planned
from everestdb.pipeline.runner import Run, step_of
from everestdb import trained
from everestdb.selector import boosters, network
from everestdb.selector.labels import Reference, Verdicts
from everestdb.stages.families.pick import pick
from everestdb.stages.rounds.cut import cut
from everestdb.staging.contract import Stage, Step
from everestdb.staging.hearing import Hearing, Listening
from everestdb.staging.judging import Evidence, Ranges, cutting_tasks, task_reader

NETWORK_STEPS = (5000, 4000)  # For each round. The second goes on from the first.
CANDIDATES = 150, {"max_depth": 6, "eta": 0.08, "min_child_weight": 20, "colsample_bynode": 0.2, "lambda": 30}
CHOICE = 200, {"max_depth": 6, "eta": 0.06, "min_child_weight": 20, "colsample_bynode": 0.3, "lambda": 30}
LEAST_WEIGHT = 0.6  # Lighter examples are sampled, and those drawn count this much.


class Build(NamedTuple):
    fasta: Path
    domains: pl.DataFrame  # With no held-out clan.

    @property
    def database(self) -> Path:
        return self.fasta.with_suffix(".duckdb")

    def run(self, until: str | None) -> None:
        earlier = self.database if self.database.exists() else None
        everestdb.build(self.fasta, self.database, until=until, reuse=earlier, force=True, threads=1)

    @contextmanager
    def step(self, stage: Stage, round: int) -> Iterator[Step]:
        with store.connect(self.database) as connection, threadpool_limits(1, user_api="blas"):
            yield step_of(Planned(stage, round, "", {}), Run(connection, ThreadExecutor(1), Spill(None), 1, ignore))

    def reference(self, sequences: Sequences) -> Reference:
        ids = everestdb.open(self.database).sql("SELECT protein, sequence_id FROM proteins")
        domains = for_kernels(self.domains.join(ids, "protein")).select("sequence_id", "start", "stop", "family", "clan")
        fits = domains["stop"].to_numpy() <= sequences.lengths[domains["sequence_id"].to_numpy()]
        return Reference.of(domains.filter(fits).unique().sort(pl.all()), sequences)


def end_examples(build: Build, round: int) -> list[training_ends.Example]:
    build.run(f"rescan:{round}")
    with build.step(cut, round) as step:
        evidence = Evidence.read(step)
        labels = training_ends.label_tracks(build.reference(evidence.sequences).known, len(evidence.tracks))
        evidence = evidence._replace(tracks=np.hstack([evidence.tracks, labels]))
        models = (model for task in map(task_reader(step), cutting_tasks(step)) for model in evidence.searched(task))
        return list(filter(None, map(training_ends.example_of, models)))


def candidate_examples(build: Build, round: int) -> boosters.Examples:
    ends, features, verdicts = trained.ends_file(round).read_bytes(), [], []
    with build.step(cut, round) as step:
        evidence = Evidence.read(step)
        reference = build.reference(evidence.sequences)
        for models in filter(None, map(evidence.searched, map(task_reader(step), cutting_tasks(step)))):
            found = evidence.candidates(models, ends, Ranges())
            features.append(found.features())
            verdicts.append(Verdicts.of(found.packed(evidence.sequences), reference))
    return sampled(pl.concat(features), Verdicts(*map(np.concatenate, zip(*verdicts, strict=True))), reference)


def choice_examples(build: Build) -> boosters.Examples:
    build.run("cut")
    with build.step(pick, 0) as step:
        pool, _, features = Hearing.of(step, Listening())
    reference = build.reference(pool.sequences)
    examples = sampled(features, Verdicts.of(pool.members, reference), reference)
    return examples._replace(targets=examples.targets[:, :2])


def sampled(features: pl.DataFrame, verdicts: Verdicts, reference: Reference) -> boosters.Examples:
    weights = verdicts.weights(reference)
    is_drawn = np.random.default_rng(0).random(len(weights)) * LEAST_WEIGHT < weights
    return boosters.Examples(features, verdicts.targets(), np.maximum(weights, LEAST_WEIGHT)).only(is_drawn)


def joined(parts: list[boosters.Examples]) -> boosters.Examples:
    features, targets, weights = zip(*parts, strict=True)
    return boosters.Examples(pl.concat(features), np.concatenate(targets), np.concatenate(weights))


def over(builds: list[Build], function: Callable, **options: object) -> list:
    with ProcessPoolExecutor(available_cores(), get_context("spawn")) as pool:
        return list(pool.map(partial(function, **options), builds))


def install(file: Path, content: bytes) -> None:
    file.write_bytes(content)
    print(f"Wrote {file}", flush=True)
