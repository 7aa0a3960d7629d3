"""Where a sequence's words have been seen before, from a sample of one word in eight, in linear time."""

import numpy as np

from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.compiler import kernel

HASH_BITS, SAMPLING_BITS = 62, 3
PLACE_BITS = 40  # An entry of the table is a place in the residues, below some bits of the word that is there.
PLACE_MASK = (1 << PLACE_BITS) - 1


def word_table(n_residues: int) -> np.ndarray:
    """Room for the sampled words of this many residues. A word that takes another's slot only hides that one."""
    return np.zeros(1 + (2 * int(n_residues) >> SAMPLING_BITS), np.int64)


@kernel
def _mixed(word: int) -> np.int64:
    # Unsigned, because the compiler takes it that a signed product never overflows.
    return np.int64(np.uint64(word) * np.uint64(0x2545F4914F6CDD1D) >> np.uint64(64 - HASH_BITS))


@kernel
def sampled(codes: np.ndarray, length: int, salt: int) -> tuple[np.ndarray, np.ndarray]:
    """The hashes and offsets of a sample of the words of `length`, at most 12. Words of another `salt` never match."""
    hashes, offsets = np.empty(len(codes), np.int64), np.empty(len(codes), np.int64)
    word = n_known = n_sampled = 0
    for i, code in enumerate(codes):
        word = (word << 5 | code) & ((1 << 5 * length) - 1)
        n_known = n_known + 1 if code < UNKNOWN else 0
        hashed = _mixed(word)
        if n_known >= length and hashed >> HASH_BITS - SAMPLING_BITS == 0:
            hashes[n_sampled] = _mixed((hashed ^ hashed >> 31) + salt)
            offsets[n_sampled] = i + 1 - length
            n_sampled += 1
    return hashes[:n_sampled], offsets[:n_sampled]


@kernel
def remember(table: np.ndarray, hashes: np.ndarray, places: np.ndarray) -> None:
    for k, hashed in enumerate(hashes):
        table[hashed % len(table)] = hashed & ~PLACE_MASK | places[k]


@kernel
def recall(table: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """The place that was last remembered for each word, or -1."""
    places = np.full(len(hashes), -1)
    for k, hashed in enumerate(hashes):
        entry = table[hashed % len(table)]
        if entry and entry & ~PLACE_MASK == hashed & ~PLACE_MASK:
            places[k] = entry & PLACE_MASK
    return places


@kernel
def commonest(values: np.ndarray) -> int:
    """The index of a value that occurs most often, by one pass of voting. Exact if it is in the majority."""
    leader = lead = 0
    for k, value in enumerate(values):
        if lead == 0:
            leader = k
        lead += 1 if value == values[leader] else -1
    return leader
