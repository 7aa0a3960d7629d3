"""What an alignment gains from the composition of its surroundings alone."""

import numpy as np

from everestdb.kernels.alphabet import BACKGROUND, UNKNOWN
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import MAX_SCORE, UNITS_PER_BIT

_ODDS = 2 ** (np.arange(-MAX_SCORE, MAX_SCORE + 1) / UNITS_PER_BIT)


@kernel
def composition_bits(rows: np.ndarray, residues: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """For each (first row, last row, start, stop): n * log2(the rows' mean odds for these residues / for any)."""
    bits, odds = np.zeros(len(boxes)), np.empty(UNKNOWN)
    for index, (first, last, start, stop) in enumerate(boxes):
        usual = here = count = 0.0
        odds.fill(0)
        for row in range(first, last):
            for a in range(UNKNOWN):
                odds[a] += _ODDS[rows[row, a] + MAX_SCORE]
        for a in range(UNKNOWN):
            usual += BACKGROUND[a] * odds[a]
        for code in residues[start:stop]:
            if code < UNKNOWN:
                here, count = here + float(odds[code]), count + 1
        bits[index] = (last - first) * np.log2(here / count / usual)
    return bits
