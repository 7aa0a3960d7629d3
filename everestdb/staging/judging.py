"""The evidence by which a round's models are cut, for the stage that cuts them and for training."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from everestdb import trained
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.columns import REMOTE_STRENGTH
from everestdb.kernels.cuts import Limits
from everestdb.kernels.levels import SURE_STRENGTH
from everestdb.selector import boosters, network
from everestdb.selector.candidates import Candidates, candidates
from everestdb.selector.evidence import build_tracks
from everestdb.selector.searched import Searched, Walls, with_hits
from everestdb.staging.contract import Step, parameter, parameters
from everestdb.staging.models import model_ranges, model_reader
from everestdb.staging.sequences import WORKING_TABLES, working

TASK_COLUMNS = 150_000  # With their hits and candidates they take about 50 MB.
ALIGNED_PER_COLUMN = 8  # So many residues of hits, as members of each range and unit, take as much as a column.
EVIDENCE_TABLES = (*WORKING_TABLES, "segments", "repeats", "models", "hits")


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
    walls: Walls
    tracks: np.ndarray

    @classmethod
    def read(cls, step: Step) -> "Evidence":
        (sequences, copies, _), explained = working(step), step.read("explained")
        stretches = {
            "pair": step.stream("pair_segments"),
            **{kind: step.stream("first_hits", min_strength=SURE_STRENGTH) for kind in ("model", "large", "whole")},
            "remote": step.stream("remote_hits", min_strength=SURE_STRENGTH, max_strength=REMOTE_STRENGTH),
        }
        tracks = build_tracks(sequences, stretches, step.read("repeats"), explained)
        return cls(sequences, copies, Walls.of(sequences, explained), tracks)

    def searched(self, task: tuple[pl.DataFrame, pl.DataFrame]) -> list[Searched]:
        return with_hits(*task, self.sequences, self.walls, self.tracks)

    def candidates(self, models: Sequence[Searched], judge: "Judge", ranges: Ranges) -> Candidates:
        chances = judge.chances(models, self.sequences)
        return candidates(models, chances, self.sequences, self.walls, self.copies, Limits(**asdict(ranges)))


class Judge(Protocol):
    """The trained parts that cut a round's models. Training brings its own, which have not seen what they judge."""

    def chances(self, models: Sequence[Searched], sequences: Sequences) -> np.ndarray:
        """By bin, of all the models end to end, and `cuts.CHANCES`."""

    def scores(self, found: Candidates, sequences: Sequences) -> np.ndarray:
        """By candidate and `labels.TARGETS`."""


class Shipped(NamedTuple):
    ends: bytes
    booster: bytes

    @staticmethod
    def files(round: int) -> list[Path]:
        return [trained.ends_file(round), trained.candidates_file(round)]

    def chances(self, models: Sequence[Searched], sequences: Sequences) -> np.ndarray:
        return network.chances(self.ends, [model.bins for model in models])

    def scores(self, found: Candidates, sequences: Sequences) -> np.ndarray:
        return boosters.predict(self.booster, found.features())


def cutting_tasks(step: Step) -> list[range]:
    ids, lengths, _, n_aligned = step.read("model_sizes")
    return model_ranges(ids, lengths + n_aligned // ALIGNED_PER_COLUMN, TASK_COLUMNS)


def task_reader(step: Step) -> Callable[[range], tuple[pl.DataFrame, pl.DataFrame]]:
    """The models and the hits of each task in turn."""
    models = model_reader(step)
    return lambda ids: (models(ids), step.read("hits", first_id=ids[0], last_id=ids[-1]))
