"""The two scores by which HMMER turns a sequence away before it looks for domains."""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.align import LANES
from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.compiler import kernel

UNITS_PER_BIT = 3  # HMMER's, whose rounding decides the close cases.
_NOTHING = -10_000
_HEADROOM = 65  # HMMER counts in bytes, and lets through whatever might overflow one.
_LOOPS_BITS = 3 / np.log(2)  # What the residues outside the matches cost, whatever their number.


@kernel
def ungapped_bits(scores: np.ndarray, residues: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each target's best chain of ungapped matches (MSV), given the scores by column and residue code."""
    size = len(scores)
    width = -(-size // LANES) * LANES
    table, cells, most = np.full((UNKNOWN + 1, width), _NOTHING, np.int16), np.empty(width, np.int16), 0
    for column in range(size):
        for code in range(UNKNOWN + 1):
            table[code, column] = scores[column, code]
            most = max(most, table[code, column])
    entry, nothing = round(UNITS_PER_BIT * np.log2(size * (size + 1) / 2)), simd.fill16(_NOTHING)
    bits = np.full(len(starts), np.inf)
    for target, length in enumerate(lengths):
        move, done, cells[:] = round(UNITS_PER_BIT * np.log2((length + 3) / 3)), _NOTHING, _NOTHING
        for code in residues[starts[target] : starts[target] + length]:
            begin, left, top = simd.fill16(max(0, done) - move - entry), nothing, nothing
            for j in range(0, width, LANES):
                above = simd.load(cells, j)
                cell = simd.add(simd.maximum(simd.shift1(left, above), begin), simd.load(table, code * width + j))
                simd.store(cells, j, cell)
                left, top = above, simd.maximum(top, cell)
            if simd.at_least(top, simd.fill16(done + UNITS_PER_BIT + 1)):
                done = simd.largest(top) - UNITS_PER_BIT
                if done + UNITS_PER_BIT >= _HEADROOM - most:
                    break
        else:
            bits[target] = (done - move) / UNITS_PER_BIT - _LOOPS_BITS
    return bits


@kernel
def composition_bits(
    odds: np.ndarray, n_columns: int, residues: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """What each target gains from stretches with the model's mean `odds`, each about an eighth as long as it."""
    leave_biased, bits = 1 / (n_columns / 8 + 1), np.zeros(len(starts))
    for target, length in enumerate(lengths):
        codes, leave_plain = residues[starts[target] : starts[target] + length], 1 / (length + 1)
        plain, biased = 0.999, 0.001 * odds[codes[0]]
        for code in codes[1:]:
            moved = plain * leave_plain - biased * leave_biased
            plain, biased = plain - moved, (biased + moved) * odds[code]
            if biased > 2.0**100:
                plain, biased, bits[target] = plain / 2.0**100, biased / 2.0**100, bits[target] + 100
        bits[target] += np.log2(plain + biased)
    return bits
