"""Residue codes, their statistics, and sequences packed for the kernels."""

from importlib.resources import files
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.compiler import kernel

LETTERS = "ACDEFGHIKLMNPQRSTVWY"
UNKNOWN, END = 20, 21  # END lies between sequences; nothing aligns to it.
PADDING = 64
ENCODED_AT_A_TIME = 1000

# Swiss-Prot's composition, as HMMER's null model has it.
BACKGROUND = np.array(
    [788, 152, 535, 668, 397, 695, 229, 590, 594, 964, 238, 414, 483, 396, 541, 683, 541, 673, 114, 304], np.float32
)
BACKGROUND /= BACKGROUND.sum()

# Biopython's own reader takes 20 ms to import.
_text = (files("Bio") / "Align/substitution_matrices/data/BLOSUM62").read_text()
_letters, *_rows = (line.split() for line in _text.splitlines() if not line.startswith("#"))
_blosum = {row[0]: dict(zip(_letters, map(int, row[1:]), strict=True)) for row in _rows}
# SUBSTITUTION[a, b]: the probability that a homologue has b where this sequence has a.
SUBSTITUTION = BACKGROUND * 2 ** (np.array([[_blosum[a][b] for b in LETTERS] for a in LETTERS], np.float32) / 2)
SUBSTITUTION /= SUBSTITUTION.sum(axis=1, keepdims=True)

_CODES = np.full(256, UNKNOWN, np.int8)
_CODES[list(f"{LETTERS}UO".encode())] = [*range(20), LETTERS.index("C"), LETTERS.index("K")]


class Sequences(NamedTuple):
    """Residue codes end to end, with PADDING codes of END around each sequence."""

    residues: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    def codes(self, sequence: int | np.integer) -> np.ndarray:
        return self.residues[self.starts[sequence] : self.starts[sequence] + self.lengths[sequence]]

    def at(self, positions: np.ndarray) -> np.ndarray:
        """The sequence in which each of these places in `residues` lies."""
        return np.searchsorted(self.starts, positions, side="right") - 1

    def spans(self, stretches: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Where rows of sequence_id, start and stop lie in `residues`."""
        origins = self.starts[stretches["sequence_id"].to_numpy()]
        return origins + stretches["start"].to_numpy(), origins + stretches["stop"].to_numpy()

    def stretches(self, sequence: np.ndarray, start: np.ndarray, end: np.ndarray) -> "Sequences":
        """Copies of these stretches, each as a sequence of its own."""
        copies = _blank((end - start).astype(np.int64))
        _copy(self.residues, self.starts[sequence] + start, *copies)
        return copies

    def take(self, sequence: np.ndarray) -> "Sequences":
        return self.stretches(sequence, np.zeros_like(sequence), self.lengths[sequence])


def codes_of(letters: bytes) -> np.ndarray:
    return np.frombuffer(bytearray(letters).translate(_CODES.tobytes()), np.int8)


def encode(residues: pl.Series) -> Sequences:
    lengths = residues.str.len_bytes().to_numpy().astype(np.int64)
    sequences = _blank(lengths)
    for first in range(0, len(residues), ENCODED_AT_A_TIME):
        own = slice(first, first + ENCODED_AT_A_TIME)
        codes = codes_of(residues[own].str.join().item().encode())
        _copy(codes, np.cumsum(lengths[own]) - lengths[own], sequences.residues, sequences.starts[own], lengths[own])
    return sequences


def decode(codes: np.ndarray) -> str:
    return np.frombuffer(f"{LETTERS}X".encode(), np.uint8)[codes].tobytes().decode()


def _blank(lengths: np.ndarray) -> Sequences:
    residues = np.full(lengths.sum() + PADDING * (len(lengths) + 1), END, np.int8)
    return Sequences(residues, np.cumsum(lengths + PADDING) - lengths, lengths)


@kernel
def _copy(
    codes: np.ndarray, origins: np.ndarray, residues: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> None:
    for sequence in range(len(lengths)):
        source, target = codes[origins[sequence] :], residues[starts[sequence] :]
        for i in range(lengths[sequence]):
            target[i] = source[i]
