"""What hmmsearch reports of a model on chosen sequences, worked out by our kernels."""

import math
from typing import NamedTuple

import numpy as np
from pyhmmer.plan7 import HMM

from everestdb.engine.hmmer import BACKGROUND, odds_of
from everestdb.kernels import envelopes, screening
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.forward import model_from

# The P-values of its filters. The second, on the best gapped alignment, all but never decides, and is left out.
UNGAPPED_P, GAPPED_P, FORWARD_P = 0.02, 1e-3, 1e-5
SUM_SLACK = 2.0  # Bits by which the sum of a sequence's domains can pass its score as a whole.


class Screened(NamedTuple):
    """For each target, the bits that its composition earns, and its ungapped score less those."""

    bias: np.ndarray
    ungapped: np.ndarray


def reported(hmm: HMM, sequences: Sequences, targets: np.ndarray, for_sequence: float, for_domain: float) -> np.ndarray:
    """Rows of envelopes.FIELDS for the domains that pass the default filters and these thresholds."""
    odds, statistics = odds_of(hmm), Statistics.of(hmm)
    bias, ungapped = screened(hmm, odds, sequences, targets)
    passed = ungapped >= statistics.ungapped_bar(UNGAPPED_P)
    bars = np.maximum(for_sequence - SUM_SLACK, statistics.forward_bar(FORWARD_P) + bias[passed])
    found = domains(hmm, odds, sequences, targets[passed], bars, for_domain)
    return found[(found[:, envelopes.BITS] >= for_domain) & (found[:, envelopes.SEQUENCE_BITS] >= for_sequence)]


def screened(hmm: HMM, odds: np.ndarray, sequences: Sequences, targets: np.ndarray) -> Screened:
    spans = sequences.residues, sequences.starts[targets], sequences.lengths[targets]
    mean_odds = np.append(np.asarray(hmm.composition) / BACKGROUND, 1.0)
    bias = screening.composition_bits(mean_odds, hmm.M, *spans)
    ungapped = screening.ungapped_bits(np.rint(screening.UNITS_PER_BIT * np.log2(odds)), *spans)
    return Screened(bias, ungapped - envelopes.null_bits(spans[2]) - bias)


def domains(
    hmm: HMM, odds: np.ndarray, sequences: Sequences, targets: np.ndarray, bars: np.ndarray, least: float
) -> np.ndarray:
    """Every domain, on the targets whose Forward score reaches their bar."""
    model = model_from(odds, np.asarray(hmm.transition_probabilities))
    found = envelopes.domains(
        model, sequences.residues, sequences.starts[targets], sequences.lengths[targets], bars, float(least)
    )
    found[:, envelopes.TARGET] = targets[found[:, envelopes.TARGET].astype(np.int64)]
    return found


class Statistics(NamedTuple):
    """The location and slope of each score's distribution on random sequences."""

    ungapped_mu: float
    ungapped_lambda: float
    gapped_mu: float
    gapped_lambda: float
    tau: float
    forward_lambda: float

    @classmethod
    def of(cls, hmm: HMM) -> "Statistics":
        return cls(*np.asarray(hmm.evalue_parameters.as_vector()).tolist())  # pyhmmer's m_mu cannot be read.

    def ungapped_bar(self, p_value: float) -> float:
        return self.ungapped_mu - math.log(-math.log1p(-p_value)) / self.ungapped_lambda

    def forward_bar(self, p_value: float) -> float:
        return self.tau - math.log(p_value) / self.forward_lambda

    def p_values(self, bits: np.ndarray) -> np.ndarray:
        return np.exp(-self.forward_lambda * np.maximum(0, bits - self.tau))
