"""What a score means: E-values from each profile's scores on random sequences."""

from typing import Any, NamedTuple

import numpy as np

from everestdb.kernels.align import FIRST_COLUMN, LAST_COLUMN, REVERSED, SCORE, START, STOP
from everestdb.kernels.alphabet import BACKGROUND
from everestdb.kernels.band import WIDTH, band_scores
from everestdb.kernels.profiles import MAX_COLUMNS, UNITS_PER_BIT

MAX_EVALUE = 0.001  # What a model asks of a domain.

N_DECOYS = 128
_DECOY_LENGTH = MAX_COLUMNS + 2 * WIDTH
_DECOYS = np.random.default_rng(0).choice(20, N_DECOYS * _DECOY_LENGTH, p=BACKGROUND).astype(np.int8)
_DECOY_STARTS = np.arange(N_DECOYS) * _DECOY_LENGTH

# Fitted on shuffled proteins: the far tail's decay for each bit, and where it lies given the decoys' mean score.
DECAY = 0.83
TAIL_OFFSET, TAIL_SLOPE = -13.86, 1.3
BIAS_SLACK = 5.0  # Bits: the reverse of a true homologue often scores a little above chance too.


class Scale(NamedTuple):
    """The number of chance alignments above a bit score of zero."""

    chances: Any

    @classmethod
    def of(cls, rows: np.ndarray, space: int) -> "Scale":
        lengths, offsets = np.full(N_DECOYS, _DECOY_LENGTH), np.full(N_DECOYS, WIDTH)
        usual = band_scores(rows, _DECOYS, _DECOY_STARTS, lengths, offsets, 255)[:, 0].mean() / UNITS_PER_BIT
        return cls(space * 2 ** (DECAY * (TAIL_OFFSET + TAIL_SLOPE * usual)))

    @staticmethod
    def bits(score: np.ndarray) -> np.ndarray:
        return score * (DECAY / UNITS_PER_BIT)

    def evalue(self, score: np.ndarray) -> np.ndarray:
        return self.chances * 2.0 ** -self.bits(score)

    def score_at(self, evalue: float) -> int:
        return max(1, int(np.log2(self.chances / evalue) * UNITS_PER_BIT / DECAY))


def unbiased(hits: np.ndarray) -> np.ndarray:
    """Alignments' scores, less what their reversed residues score above chance for a rectangle of that size."""
    cells = (hits[:, LAST_COLUMN] - hits[:, FIRST_COLUMN]) * (hits[:, STOP] - hits[:, START])
    return hits[:, SCORE] - np.maximum(0, hits[:, REVERSED] - UNITS_PER_BIT * (np.log2(cells / 8) + BIAS_SLACK))
