"""What the stages that train and apply the selector share."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.cuts import Limits
from everestdb.kernels.members import Members
from everestdb.selector import boosters, ends
from everestdb.selector.candidates import SURE_STRENGTH, Candidates, candidates
from everestdb.selector.evidence import build_tracks
from everestdb.selector.labels import Reference, Verdicts, place_folds
from everestdb.selector.searched import Searched, with_hits
from everestdb.staging.contract import Step, parameter, parameters
from everestdb.staging.models import model_ranges, model_reader
from everestdb.staging.sequences import WORKING_TABLES, working

TASK_COLUMNS = 40_000  # The features of their ends take 50 MB.
COLUMNS_PER_HIT = 3  # A hit, as a member of each range, takes as much as these.
EVIDENCE_TABLES = (*WORKING_TABLES, "segments", "repeats", "models", "hits", "reference_domains")


@parameters("cut")
class Ranges:
    min_length: int = parameter(
        20, "Columns in the shortest candidate. The smallest folded domains have about this many.", least=8
    )
    min_peak: float = parameter(
        0.04, "A place with less chance than this of being a domain's end is not tried.", most=1
    )
    ranges_over_column: float = parameter(
        2.5, "Rival ranges kept over a column, on average. Each costs time to judge.", least=0.1
    )
    max_drop: float = parameter(
        5.0, "A range whose log prior is this far below the model's best is not worth judging.", least=0.1
    )


class Evidence(NamedTuple):
    sequences: Sequences
    copies: np.ndarray
    tracks: np.ndarray
    reference: Reference | None

    @classmethod
    def read(cls, step: Step) -> "Evidence":
        sequences, copies, _ = working(step)
        stretches = {
            "pair": step.stream("pair_segments"),
            "model": step.stream("first_hits", min_strength=SURE_STRENGTH),
        }
        tracks, reference = build_tracks(sequences, stretches, step.read("repeats")), read_reference(step, sequences)
        if reference:
            tracks = np.hstack([tracks, reference.tracks(len(tracks))])
        return cls(sequences, copies, tracks, reference)

    def searched(self, task: tuple[pl.DataFrame, pl.DataFrame]) -> list[Searched]:
        return with_hits(*task, self.sequences, self.tracks)

    def candidates(self, models: Sequence[Searched], end_boosters: Sequence[bytes], ranges: Ranges) -> Candidates:
        features = ends.end_features(models)
        folds = place_folds(models) if self.reference else np.zeros(len(features), int)
        chances = boosters.predict(
            end_boosters, ends.FEATURES, features.reshape(-1, len(ends.FEATURES)), np.repeat(folds, 2)
        )
        return candidates(models, chances.reshape(-1, 2), self.sequences, self.copies, Limits(**asdict(ranges)))


def read_reference(step: Step, sequences: Sequences) -> Reference | None:
    domains = step.read("training_domains")
    return Reference.of(domains, sequences) if len(domains) else None


def folds_of(members: Members, reference: Reference | None) -> np.ndarray:
    return Verdicts.of(members, reference).folds if reference else np.zeros(len(members.sizes), int)


def cutting_tasks(step: Step) -> list[range]:
    ids, lengths, n_hits = step.read("model_sizes")
    return model_ranges(ids, lengths + COLUMNS_PER_HIT * n_hits, TASK_COLUMNS)


def task_reader(step: Step) -> Callable[[range], tuple[pl.DataFrame, pl.DataFrame]]:
    """The models and the hits of each task in turn."""
    models = model_reader(step)
    return lambda ids: (models(ids), step.read("hits", first_id=ids[0], last_id=ids[-1]))


def round_boosters(round: int) -> list[Path]:
    return [boosters.shipped_file(name, round) for name in ("ends", "candidates")]


def stored_or_shipped(step: Step, name: str) -> list[bytes]:
    return step.read("selectors", name=name)["booster"].to_list() or [boosters.shipped(name, step.round)]


def train_folds(step: Step, name: str, feature_names: Sequence[str], examples: boosters.Examples) -> pl.DataFrame:
    """Rows for `selectors`. When a round has nothing to learn from, the shipped booster stands in."""
    folds = range(boosters.N_FOLDS + 1)
    if len(np.unique(examples.folds)) < 2:
        trained = [boosters.shipped(name, step.round)] * len(folds)
    else:
        trained = list(step.map(boosters.train, folds, name, feature_names, examples))
    return pl.DataFrame({"name": name, "fold": folds, "booster": trained})
