"""What the stages that train and apply the selector share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.members import Members
from everestdb.selector import boosters, ends
from everestdb.selector.candidates import SURE_STRENGTH, Candidates, candidates
from everestdb.selector.evidence import build_tracks
from everestdb.selector.labels import Reference, Verdicts, place_folds
from everestdb.selector.searched import Searched, with_hits
from everestdb.stages.contract import Step
from everestdb.stages.working import model_ranges, working

TASK_COLUMNS = 40_000  # The features of their ends take 50 MB.


class Evidence(NamedTuple):
    sequences: Sequences
    copies: np.ndarray
    tracks: np.ndarray
    reference: Reference | None

    @classmethod
    def read(cls, step: Step) -> "Evidence":
        sequences, copies, _ = working(step)
        stretches = {"pair": step.read("pair_segments"), "model": step.read("first_hits", min_strength=SURE_STRENGTH)}
        tracks, reference = build_tracks(sequences, stretches, step.read("repeats")), read_reference(step, sequences)
        if reference:
            tracks = np.hstack([tracks, reference.tracks(len(tracks))])
        return cls(sequences, copies, tracks, reference)

    def searched(self, task: tuple[pl.DataFrame, pl.DataFrame]) -> list[Searched]:
        return with_hits(*task, self.sequences, self.tracks)

    def candidates(self, models: Sequence[Searched], end_boosters: Sequence[bytes]) -> Candidates:
        features = ends.end_features(models)
        folds = place_folds(models) if self.reference else np.zeros(len(features), int)
        chances = boosters.predict(
            end_boosters, ends.FEATURES, features.reshape(-1, len(ends.FEATURES)), np.repeat(folds, 2)
        )
        return candidates(models, chances.reshape(-1, 2), self.sequences, self.copies)


def read_reference(step: Step, sequences: Sequences) -> Reference | None:
    domains = step.read("training_domains")
    return Reference.of(domains, sequences) if len(domains) else None


def folds_of(members: Members, reference: Reference | None) -> np.ndarray:
    return Verdicts.of(members, reference).folds if reference else np.zeros(len(members.sizes), int)


def cutting_tasks(step: Step) -> list[dict[str, int]]:
    return model_ranges(step, TASK_COLUMNS)


def load(step: Step, block: Sequence[dict[str, int]]) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    """The models and the hits of each of these consecutive tasks."""
    span = {"first_id": block[0]["first_id"], "last_id": block[-1]["last_id"]}
    models, hits = step.read("models", **span), step.read("hits", **span)
    within = [pl.col("model_id").is_between(task["first_id"], task["last_id"]) for task in block]
    return [(models.filter(own), hits.filter(own)) for own in within]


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


class Pool(NamedTuple):
    """The candidates of every round so far."""

    candidates: pl.DataFrame
    stretches: pl.DataFrame
    members: Members

    @classmethod
    def read(cls, step: Step, sequences: Sequences, last_round: int) -> "Pool":
        found = step.read("candidates")
        stretches: list[pl.DataFrame] = []
        firsts = []
        for of_round in range(1, last_round + 1):
            rows = step.read("candidate_members", of_round=of_round)
            first_ids = found.filter(round=of_round)["first_member"].to_numpy()
            firsts.append(sum(map(len, stretches)) + np.searchsorted(rows["member_id"].to_numpy(), first_ids))
            stretches.append(rows.drop("member_id"))
        together = pl.concat(stretches)
        return cls(
            found, together, Members.of(pl.Series(np.concatenate(firsts)), found["n_members"], together, sequences)
        )

    def members_of(self, chosen: np.ndarray, id_column: str) -> pl.DataFrame:
        """The stretches of these candidates, numbered by their place in `chosen`."""
        ids = np.repeat(np.arange(len(chosen)), self.members.sizes[chosen])
        return self.stretches[self.members.rows(chosen)].with_columns(pl.Series(id_column, ids))
