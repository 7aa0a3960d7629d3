"""What an alignment gains from the composition of its surroundings alone."""

import numpy as np

from everestdb.kernels.alphabet import BACKGROUND, UNKNOWN
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import UNITS_PER_BIT


@kernel
def composition_bits(rows: np.ndarray, residues: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """For each (first row, last row, start, stop): n * log2(the rows' mean odds for these residues / for any)."""
    running = np.zeros((len(rows) + 1, UNKNOWN))
    for row in range(len(rows)):
        for a in range(UNKNOWN):
            running[row + 1, a] = running[row, a] + 2 ** (rows[row, a] / UNITS_PER_BIT)
    bits = np.zeros(len(boxes))
    for index, (first, last, start, stop) in enumerate(boxes):
        usual = here = count = 0.0
        for a in range(UNKNOWN):
            usual += BACKGROUND[a] * (running[last, a] - running[first, a])
        for code in residues[start:stop]:
            if code < UNKNOWN:
                here, count = here + running[last, code] - running[first, code], count + 1
        bits[index] = (last - first) * np.log2(here / count / usual)
    return bits
