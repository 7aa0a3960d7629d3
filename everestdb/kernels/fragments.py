"""Fragments: sequences that are a near-copy of one stretch of a longer one."""

import numpy as np

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.compiler import kernel
from everestdb.kernels.copies import Likeness, covered, new_stamps
from everestdb.kernels.words import commonest, recall, remember, sampled

SAMPLED_WORD = 8
SLACK = 20  # Residues by which gaps may shift a fragment's ends along its relative.
MAX_TRIES = 4


@kernel
def containers(
    sequences: Sequences,
    masked: np.ndarray,
    order: np.ndarray,
    may_be_cut: np.ndarray,
    table: np.ndarray,
    likeness: Likeness,
) -> tuple[np.ndarray, np.ndarray]:
    """For each sequence that `may_be_cut`, a longer one before it in `order` that holds it, and where it starts there.

    Any other has itself.
    """
    residues, starts, lengths = sequences
    chosen, shifts = np.arange(len(starts)), np.zeros(len(starts), np.int64)
    stamps, stamp = new_stamps(), 0
    for sequence in order:
        own = slice(starts[sequence], starts[sequence] + lengths[sequence])
        hashes, offsets = sampled(masked[own], SAMPLED_WORD, 0)
        places = recall(table, hashes)
        others = np.searchsorted(starts, places, side="right") - 1
        is_left = (places >= 0) & (lengths[others] >= lengths[sequence])
        for _ in range(MAX_TRIES if may_be_cut[sequence] else 0):
            if not is_left.any():
                break
            other = others[is_left][commonest(others[is_left])]
            diagonals = (places - offsets)[is_left & (others == other)]
            shift = diagonals[commonest(diagonals)] - starts[other]
            codes = residues[starts[other] : starts[other] + lengths[other]]
            window = codes[max(0, shift - SLACK) : max(0, shift + lengths[sequence] + SLACK)]
            stamp += 1
            if covered(residues[own], window, stamps, stamp, likeness):
                chosen[sequence], shifts[sequence] = other, shift
                break
            is_left &= others != other
        if chosen[sequence] == sequence:
            # The first to have a word keeps it, because it is the longest and so can hold the most.
            remember(table, hashes[places < 0], starts[sequence] + offsets[places < 0])
    return chosen, shifts
