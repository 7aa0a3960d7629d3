"""A training set's build, in which half of the known families are cut and scored by parts that never saw their clans.

A network remembers the families that it was shown. What learns from its answers would trust it too much, unless many
of them are about families that are new to it, as many of a user's are.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits
from training_ends import N_FOLDS, NEAR_BINS
from training_sets import shuffled

import everestdb
from everestdb.database import store
from everestdb.database.coordinates import for_kernels
from everestdb.engine.executors import ThreadExecutor
from everestdb.engine.spill import Spill
from everestdb.events import ignore
from everestdb.inputs.known_domains import read_known_domains
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import evenly
from everestdb.kernels.matching import placings
from everestdb.kernels.paths import lay_out
from everestdb.kernels.tracks import BIN, FLANK_BINS
from everestdb.parameters import DEFAULT_ROUNDS
from everestdb.pipeline import known_start, plans
from everestdb.pipeline.fingerprints import Planned
from everestdb.pipeline.job import Job
from everestdb.pipeline.resources import Request
from everestdb.pipeline.runner import Run, step_of
from everestdb.pipeline.workspace import claim
from everestdb.selector import boosters, network
from everestdb.selector.candidates import Candidates
from everestdb.selector.labels import TARGETS, Reference
from everestdb.selector.searched import Searched
from everestdb.stages.rounds.cut import cut
from everestdb.staging.contract import Stage, Step
from everestdb.staging.sequences import working

VOTING_HITS = 8


class Parts(NamedTuple):
    """Of one round, by the fold that each has not seen. The last has seen them all, and ships."""

    ends: Sequence[bytes]
    boosters: Sequence[bytes] = ()


class Labels(NamedTuple):
    reference: Reference
    folds: np.ndarray  # By family, as is the next.
    judges: np.ndarray  # Its fold, or N_FOLDS.


class CrossFitted(NamedTuple):
    """A Judge."""

    parts: Parts
    labels: Labels

    def chances(self, models: Sequence[Searched], sequences: Sequences) -> np.ndarray:
        each = [network.chances(ends, [model.bins for model in models]) for ends in self.parts.ends]
        folds = np.concatenate([self._folds_along(model, sequences) for model in models])
        return np.choose(folds[:, None], each)

    def scores(self, found: Candidates, sequences: Sequences) -> np.ndarray:
        known, is_repeat, *_ = self.labels.reference
        folds = self.labels.judges[placings(found.packed(sequences), known, is_repeat)[:, 2]]
        result = np.empty((len(folds), len(TARGETS)), np.float32)
        for fold in np.unique(folds):
            result[folds == fold] = boosters.predict(self.parts.boosters[fold], found.features().filter(folds == fold))
        return result

    def _folds_along(self, model: Searched, sequences: Sequences) -> np.ndarray:
        """For each bin, the judge of the known domains that most of its hits lie on or near."""
        known, reach = self.labels.reference.known, NEAR_BINS * BIN
        hits = np.argsort(-model.strengths)[evenly(len(model.bits) // 2 + 1, VOTING_HITS)]
        columns = ((np.arange(len(model.bins)) - FLANK_BINS) * BIN).clip(0, len(model.rows) - 1)
        positions = lay_out(model.paths, hits, sequences.residues, len(model.rows))[2][:, columns]
        before = np.searchsorted(known.starts, positions) - 1
        after = np.minimum(before + 1, len(known.starts) - 1)
        behind, ahead = positions - known.stops[before], known.starts[after] - positions
        folds = self.labels.judges[known.families[np.where(behind < ahead, before, after)]]
        is_near = np.minimum(behind, ahead) < reach
        return np.argmax([((folds == fold) & is_near).sum(axis=0) for fold in range(N_FOLDS + 1)], axis=0)


class Build(NamedTuple):
    fasta: Path
    domains: pl.DataFrame  # With a `fold`, and no held-out clan.
    known: Path | None = None  # Other domains, which the build is given.

    @property
    def database(self) -> Path:
        return self.fasta.with_suffix(".duckdb")

    def run(self, until: str, rounds: Sequence[Parts]) -> None:
        """The product's own plan, from the stages that it has already. The last of `rounds` serves later ones too."""
        given = read_proteins(self.fasta)
        plan = plans.build_plan(given, None, DEFAULT_ROUNDS, ignore)
        if self.known:
            plan = known_start.for_build(plan, read_known_domains(self.known, given.proteins))
        plan = plans.stopping_after(plans.with_parameters(plan, {}), until)
        labels = self.labels() if rounds else None
        for planned in plan:
            if planned.stage is cut:
                planned.arguments["judge"] = CrossFitted(rounds[min(planned.round, len(rounds)) - 1], labels)
        resources = Request(1, None, None, None).grant(int(given.proteins["residues"].str.len_bytes().sum()))
        earlier = self.database if self.database.exists() else None
        job = Job(1, plan, {"command": "build", "parameters": "{}"}, resources, ignore, earlier, is_trial=True)
        with claim(self.database) as workspace:
            job.run(workspace, force=True, keep_intermediates=True)
            workspace.publish()

    @contextmanager
    def step(self, stage: Stage, round: int) -> Iterator[Step]:
        with store.connect(self.database) as connection, threadpool_limits(1, user_api="blas"):
            yield step_of(Planned(stage, round, "", {}), Run(connection, ThreadExecutor(1), Spill(None), 1, ignore))

    def labels(self) -> Labels:
        """The known domains on the representatives."""
        with self.step(cut, 1) as step:
            sequences = working(step).sequences
        ids = everestdb.open(self.database).sql("SELECT protein, sequence_id FROM proteins")
        domains = for_kernels(self.domains.join(ids, "protein"))
        domains = domains.filter(domains["stop"].to_numpy() <= sequences.lengths[domains["sequence_id"].to_numpy()])
        domains = domains.select("sequence_id", "start", "stop", "family", "clan", "fold").unique().sort(pl.all())
        families = domains.unique("family", keep="first").sort("family")
        clans = shuffled(families.select("clan").unique(), "clan", self.fasta.stem)["clan"]
        folds, is_familiar = families["fold"].to_numpy(), families["clan"].is_in(clans[::2].implode()).to_numpy()
        return Labels(Reference.of(domains, sequences), folds, np.where(is_familiar, N_FOLDS, folds))
