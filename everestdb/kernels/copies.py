"""Near-identical sequences, found in linear time by the words they share."""

from typing import NamedTuple

import numpy as np

from everestdb.kernels.alphabet import END
from everestdb.kernels.compiler import kernel
from everestdb.kernels.ordering import stable_order

N_SKETCHES = 8
SKETCH_BITS = 5 * 8  # Words of eight residues.
CHECK_BITS = 5 * 4  # Words of four.


class Likeness(NamedTuple):
    min_shared_words: float
    max_unshared_run: int
    min_length_ratio: float


@kernel
def _sketch(codes: np.ndarray) -> np.ndarray:
    smallest, word = np.full(N_SKETCHES, 1 << 62), 0
    for code in codes:
        word = (word << 5 | code) & ((1 << SKETCH_BITS) - 1)
        hashed = word * 0x2545F4914F6CDD1D >> 2 & ((1 << 62) - 1)
        part = np.uint64(hashed >> 30 & (N_SKETCHES - 1))
        smallest[part] = min(smallest[part], hashed)
    return smallest


@kernel
def new_stamps() -> np.ndarray:
    return np.zeros((END + 1) << CHECK_BITS - 5, np.int32)


@kernel
def covered(codes: np.ndarray, other: np.ndarray, stamps: np.ndarray, stamp: int, likeness: Likeness) -> bool:
    """Whether `other` has enough of the words of `codes`. Each call needs a new `stamp`."""
    word = 0
    for code in other:
        word = (word << 5 | code) & ((1 << CHECK_BITS) - 1)
        stamps[word] = stamp
    word = shared = run = 0
    for code in codes:
        word = (word << 5 | code) & ((1 << CHECK_BITS) - 1)
        found = stamps[word] == stamp
        shared, run = shared + found, 0 if found else run + 1
        if run > likeness.max_unshared_run:
            return False
    return shared >= likeness.min_shared_words * len(codes)


@kernel
def representatives(residues: np.ndarray, starts: np.ndarray, lengths: np.ndarray, likeness: Likeness) -> np.ndarray:
    """For each sequence, a slightly longer near-copy that stands for it, or itself."""
    chosen = np.arange(len(starts))
    latest = {-1: 0}  # The last representative with each sketch word.
    stamps, stamp = new_stamps(), 0
    for sequence in stable_order(-lengths):
        codes = residues[starts[sequence] : starts[sequence] + lengths[sequence]]
        sketch, tried = _sketch(codes), -1
        for word in sketch:
            other = latest[word] if word in latest else -1  # noqa: SIM401
            if other >= 0 and other != tried and lengths[sequence] >= likeness.min_length_ratio * lengths[other]:
                tried, stamp = other, stamp + 1
                if covered(codes, residues[starts[other] : starts[other] + lengths[other]], stamps, stamp, likeness):
                    chosen[sequence] = other
                    break
        if chosen[sequence] == sequence:
            for word in sketch:
                latest[word] = sequence
    return chosen
