"""What known domains say about places along a model, and about candidates."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.matching import Known, best_matches
from everestdb.kernels.members import Members
from everestdb.kernels.tracks import BIN, FLANK_BINS
from everestdb.selector.boosters import N_FOLDS, Examples
from everestdb.selector.ends import CHANNELS, end_features, n_places
from everestdb.selector.searched import Searched

END_SPREAD = 10  # Residues: how exactly a reference places a domain's end.
NEAR_BINS = 6  # This far outside a known domain, another one's like end is unlikely.
GOOD = 0.75  # Selectivity and sensitivity, as in the paper.
MIN_KNOWN_SHARE = 0.3  # A candidate with fewer members on known domains may be a family that the reference lacks.
_JUDGED, _IS_END, _FOLD = slice(0, 2), slice(2, 4), slice(4, None)


class Reference(NamedTuple):
    known: Known
    folds: np.ndarray  # Of each family, from 1.

    @classmethod
    def of(cls, domains: pl.DataFrame, sequences: Sequences) -> "Reference":
        """From rows of sequence_id, start, stop, family and clan, in order of position."""
        starts, stops = sequences.spans(domains)
        _, first_rows, families = np.unique(domains["family"].to_numpy(), return_index=True, return_inverse=True)
        folds = np.array([1 + zlib.crc32(clan.encode()) % N_FOLDS for clan in domains["clan"].gather(first_rows)], int)
        return cls(Known(starts, stops, np.maximum.accumulate(stops), families, np.bincount(families)), folds)

    def tracks(self, n_bins: int) -> np.ndarray:
        """Channels to put after the evidence, so that they are averaged along each model in the same way."""
        result = np.zeros((n_bins, 4 + N_FOLDS), np.uint8)
        for start, stop, family in zip(self.known.starts, self.known.stops, self.known.families, strict=True):
            first, last = start // BIN, stop // BIN
            result[first - NEAR_BINS : last - 1, 0] = result[first + 2 : last + NEAR_BINS + 1, 1] = 255
            result[first - NEAR_BINS // 2 : last + NEAR_BINS // 2 + 1, 3 + self.folds[family]] = 255
            for channel, end in ((2, start), (3, stop)):
                near = end // BIN + np.arange(-NEAR_BINS, NEAR_BINS + 1)
                bell = 255 * np.exp(-(((near * BIN - end) / END_SPREAD) ** 2) / 2)
                result[near, channel] = np.maximum(result[near, channel], bell)
        return result


def _by_place(models: Sequence[Searched]) -> np.ndarray:
    return np.concatenate([model.bins[FLANK_BINS : FLANK_BINS + n_places(model)] for model in models])


def place_folds(models: Sequence[Searched]) -> np.ndarray:
    shares = _by_place(models)[:, len(CHANNELS) :][:, _FOLD]
    return np.argmax(np.column_stack([np.full(len(shares), 0.2), shares]), axis=1)


def end_examples(models: Sequence[Searched]) -> Examples:
    bins = _by_place(models)
    labels = bins[:, len(CHANNELS) :]
    targets = np.minimum(1, labels[:, _IS_END] / np.maximum(labels[:, _JUDGED], 1e-6))
    # Stretches count about equally, however many models describe them.
    n_sure = np.repeat([model.n_sure for model in models], [n_places(model) for model in models])
    n_models = 2 ** (bins[:, CHANNELS.index("model_depth")] * 255 / 24)
    weights = (np.minimum(1, 2 * np.minimum(n_sure, 10) / n_models) ** 0.7 * np.minimum(n_sure, 6) / 6)[:, None]
    chances = np.where(targets > 0.05, 1, 0.25) * weights
    rows = (labels[:, _JUDGED] > 0.5) & (np.random.default_rng(models[0].model_id).random(targets.shape) < chances)
    folds = np.broadcast_to(place_folds(models)[:, None], targets.shape)
    return Examples(end_features(models), targets, weights / chances, folds).only(rows)


class Verdicts(NamedTuple):
    """Candidates against their best matches. `strict` and `paper` are the lesser of selectivity and sensitivity."""

    families: np.ndarray
    folds: np.ndarray
    judged: np.ndarray
    strict: np.ndarray
    paper: np.ndarray
    overlap: np.ndarray

    @classmethod
    def of(cls, members: Members, reference: Reference) -> "Verdicts":
        strict, paper = (best_matches(members, reference.known, rule) for rule in (True, False))
        sizes = np.append(reference.known.sizes, 1)
        families = np.where(strict[:, 0] >= 0, strict[:, 0], paper[:, 0]).astype(int)
        lesser = [match[:, 1] / np.maximum(match[:, 2], sizes[match[:, 0].astype(int)]) for match in (strict, paper)]
        judged = (families >= 0) & (strict[:, 2] >= MIN_KNOWN_SHARE * members.sizes)
        return cls(families, np.append(reference.folds, 0)[families], judged, lesser[0], lesser[1], strict[:, 3])

    def targets(self) -> np.ndarray:
        """How good each is as a family, and as the seed of a better model, for which right ends matter most."""
        as_family = ramp(self.strict, 0.6, 0.85) * (0.4 + 0.6 * ramp(self.paper, 0.6, 0.85))
        as_seed = ramp(self.strict, 0, 0.8) ** 0.7 * ramp(self.overlap, 0.5, 0.85)
        return np.column_stack([as_family * (0.5 + 0.5 * ramp(self.overlap, 0.55, 0.85)), as_seed])


def ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.clip((values - low) / (high - low), 0, 1)


def candidate_examples(features: np.ndarray, verdicts: Verdicts, reference: Reference) -> Examples:
    """A sample in which known families count about equally, however many candidates they have."""
    counts = np.bincount(verdicts.families[verdicts.judged], minlength=len(reference.folds) + 1)[verdicts.families]
    is_small = np.append(reference.known.sizes, 0)[verdicts.families] < 5
    weights = np.minimum(1, (10 / np.maximum(counts, 1)) ** 0.75) / (1 + is_small)
    rows = verdicts.judged & (np.random.default_rng(0).random(len(weights)) < 4 * weights)
    return Examples(features, verdicts.targets(), np.maximum(weights, 0.25), verdicts.folds).only(rows)
