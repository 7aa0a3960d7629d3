"""What known domains say about candidates."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.matching import Known, best_matches, placings
from everestdb.kernels.members import Members
from everestdb.rules import REPEAT_DOMAINS_EACH

MIN_KNOWN_SHARE = 0.3  # A candidate with fewer members on known domains may be a family that the reference lacks.
TARGETS = ("score", "family_score", "seed_score")


class Reference(NamedTuple):
    known: Known
    is_repeat: np.ndarray  # By family, as are the next.
    names: np.ndarray
    clans: np.ndarray

    @classmethod
    def of(cls, domains: pl.DataFrame, sequences: Sequences) -> "Reference":
        """From rows of sequence_id, start, stop, family and clan, in order of position."""
        starts, stops = sequences.spans(domains)
        numbers = domains["family"].rank("dense").to_numpy().astype(np.int64) - 1
        families = (
            domains.group_by("family")
            .agg(pl.col("clan").first(), is_repeat=pl.len() >= REPEAT_DOMAINS_EACH * pl.col("sequence_id").n_unique())
            .sort("family")
        )
        known = Known(starts, stops, np.maximum.accumulate(stops), numbers, np.bincount(numbers))
        return cls(known, *(families[name].to_numpy(writable=True) for name in ("is_repeat", "family", "clan")))


class Verdicts(NamedTuple):
    families: np.ndarray  # The known family that most members lie on, or -1.
    judged: np.ndarray
    placed: np.ndarray  # The share of its members on known domains that place one.
    strict: np.ndarray  # The lesser of selectivity and sensitivity against its best match.
    overlap: np.ndarray

    @classmethod
    def of(cls, members: Members, reference: Reference) -> "Verdicts":
        n_on_known, n_placing, families = placings(members, reference.known, reference.is_repeat).T
        match, shared, n_met, overlap = best_matches(members, reference.known).T
        strict = shared / np.maximum(n_met, np.append(reference.known.sizes, 1)[match.astype(int)])
        judged = n_on_known >= np.maximum(1, MIN_KNOWN_SHARE * members.sizes)
        return cls(families, judged, n_placing / np.maximum(n_on_known, 1), strict, overlap)

    def targets(self) -> np.ndarray:
        """By TARGETS. As the seed of a better model, a candidate needs right ends more than all its members."""
        right_ends = np.maximum(self.placed, 0.5 * _ramp(self.overlap, 0.5, 0.85))
        as_seed = right_ends * (0.25 + 0.75 * _ramp(self.strict, 0, 0.8) ** 0.7)
        return np.column_stack([self.placed, _ramp(self.strict, 0.6, 0.85), as_seed])

    def weights(self, reference: Reference) -> np.ndarray:
        """A known family counts by the root of its size, however many candidates it has."""
        counts = np.bincount(self.families[self.judged], minlength=len(reference.names) + 1)[self.families]
        sizes = np.append(reference.known.sizes, 0)[self.families]
        return self.judged * np.minimum(1, (np.sqrt(20 * sizes) / np.maximum(counts, 1)) ** 0.8) / (1 + (sizes < 5))


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.clip((values - low) / (high - low), 0, 1)
