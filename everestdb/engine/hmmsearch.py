"""What hmmsearch reports of a model on chosen sequences, worked out by our kernels."""

import math
from typing import NamedTuple

import numpy as np
from pyhmmer.plan7 import HMM

from everestdb.engine.hmmer import BACKGROUND, odds_of
from everestdb.kernels import envelopes, screening
from everestdb.kernels.alphabet import UNKNOWN, Sequences
from everestdb.kernels.forward import model_from

# The P-values of its filters. The second, on the best gapped alignment, all but never decides, and is left out.
UNGAPPED_P, GAPPED_P, FORWARD_P = 0.02, 1e-3, 1e-5
SUM_SLACK = 2.0  # Bits by which the sum of a sequence's domains can pass its score as a whole.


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


class Model(NamedTuple):
    rows: np.ndarray  # As kernels/forward.py has them.
    composition: np.ndarray  # The mean odds of each residue code.
    statistics: Statistics

    @classmethod
    def of(cls, hmm: HMM) -> "Model":
        composition = BACKGROUND if hmm.composition is None else np.asarray(hmm.composition)
        rows = model_from(odds_of(hmm), np.asarray(hmm.transition_probabilities))  # type: ignore[attr-defined]
        return cls(rows, np.append(composition / BACKGROUND, 1.0), Statistics.of(hmm))


def reported(
    model: Model, sequences: Sequences, targets: np.ndarray, for_sequence: float, for_domain: float
) -> np.ndarray:
    """Rows of envelopes.FIELDS for the domains that pass the default filters and these thresholds."""
    bias, ungapped = screened(model, sequences, targets)
    passed = ungapped >= model.statistics.ungapped_bar(UNGAPPED_P)
    bars = np.maximum(for_sequence - SUM_SLACK, model.statistics.forward_bar(FORWARD_P) + bias[passed])
    found = domains(model, sequences, targets[passed], bars, for_domain)
    return found[(found[:, envelopes.BITS] >= for_domain) & (found[:, envelopes.SEQUENCE_BITS] >= for_sequence)]


def screened(model: Model, sequences: Sequences, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each target, the bits that its composition earns, and its ungapped score less those."""
    spans = sequences.residues, sequences.starts[targets], sequences.lengths[targets]
    bias = screening.composition_bits(model.composition, len(model.rows), *spans)
    scores = np.rint(screening.UNITS_PER_BIT * np.log2(model.rows[:, : UNKNOWN + 1]))
    return bias, screening.ungapped_bits(scores, *spans) - envelopes.null_bits(spans[2]) - bias


def domains(model: Model, sequences: Sequences, targets: np.ndarray, bars: np.ndarray, least: float) -> np.ndarray:
    """As envelopes.domains, for these targets."""
    spans = sequences.residues, sequences.starts[targets], sequences.lengths[targets]
    found = envelopes.domains(np.array(model.rows), *spans, bars, float(least))  # A read-only array would compile anew.
    found[:, envelopes.TARGET] = targets[found[:, envelopes.TARGET].astype(np.int64)]
    return found
