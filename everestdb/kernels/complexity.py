"""Stretches of few kinds of residue, which align well with anything like them."""

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import END, UNKNOWN, Sequences, encode
from everestdb.kernels.compiler import kernel
from everestdb.kernels.tags import tagged_ends

WINDOW = 16  # A power of two.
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
    window = np.full(WINDOW, END, np.uint8)  # As it was before masking.
    counts, equal_pairs = np.zeros(END + 1, np.int64), 0
    for i, signed in enumerate(residues):
        code, leaving = np.uint8(signed), window[i & WINDOW - 1]
        window[i & WINDOW - 1] = code
        if leaving < UNKNOWN:
            counts[leaving] -= 1
            equal_pairs -= counts[leaving]
        if code < UNKNOWN:
            equal_pairs += counts[code]
            counts[code] += 1
        if equal_pairs > MAX_EQUAL_PAIRS:
            for j in range(max(0, i - WINDOW + 1), i + 1):
                if counts[window[j & WINDOW - 1]] >= 3:
                    residues[j] = UNKNOWN
