"""Stretches of few kinds of residue, which align well with anything like them."""

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import END, UNKNOWN, Sequences, encode
from everestdb.kernels.compiler import kernel
from everestdb.kernels.tags import tagged_ends

WINDOW = 16
# Pairs of equal residues in a window: 7 of the 120 is usual.
MAX_EQUAL_PAIRS = 30


def masked(residues: pl.Series) -> Sequences:
    """Without low complexity and expression tags."""
    sequences, tagged = encode(residues), tagged_ends(residues)
    mask_low_complexity(sequences.residues)
    for sequence in np.flatnonzero(tagged.any(axis=1)):
        codes, (at_start, at_end) = sequences.codes(sequence), tagged[sequence]
        codes[:at_start] = codes[len(codes) - at_end :] = UNKNOWN
    return sequences


@kernel
def mask_low_complexity(residues: np.ndarray) -> None:
    """Turn the commonest residues of every such window into UNKNOWN, in place."""
    original = residues.copy()
    counts, equal_pairs = np.zeros(END + 1, np.int64), 0
    for i, code in enumerate(original):
        if i >= WINDOW and original[i - WINDOW] < UNKNOWN:
            counts[original[i - WINDOW]] -= 1
            equal_pairs -= counts[original[i - WINDOW]]
        if code < UNKNOWN:
            equal_pairs += counts[code]
            counts[code] += 1
        if equal_pairs > MAX_EQUAL_PAIRS:
            for j in range(i - WINDOW + 1, i + 1):
                if counts[original[j]] >= 3:
                    residues[j] = UNKNOWN
