"""Evidence along the sequences, in bins of four residues, and its average along a model."""

import numpy as np

from everestdb.kernels.compiler import kernel

BIN = 4
FLANK_BINS = 12  # A model is read this far beyond its ends, along its hits' diagonals.
EDGE = 24  # Residues beyond a sequence's end are read from this far into the padding.
DEPTH_STEPS = 12  # Of a byte, for each doubling.


@kernel
def add_letters(residues: np.ndarray, values: np.ndarray, tracks: np.ndarray, channel: int) -> None:
    """Each bin's mean of values[code, k], in the channels from `channel` on."""
    for cell in range(len(residues) // BIN):
        for k in range(values.shape[1]):
            total = 0
            for i in range(BIN):
                total += values[residues[BIN * cell + i], k]
            tracks[cell, channel + k] = total // BIN


@kernel
def count_stretches(starts: np.ndarray, stops: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> None:
    """Add to counts[bin] the weights of the stretches that start there and of those that stop there."""
    for k in range(len(starts)):
        counts[starts[k] // BIN, 0] += weights[k]
        counts[(stops[k] - 1) // BIN, 1] += weights[k]


@kernel
def add_stretches(counts: np.ndarray, tracks: np.ndarray, channel: int) -> None:
    """Three channels: the logarithm of the depth, and the roots of the shares that start and that stop in each bin."""
    depth = 0
    for cell in range(len(counts)):
        depth += counts[cell, 0]
        if depth:
            tracks[cell, channel] = min(255, DEPTH_STEPS * np.log2(np.float32(depth + 1)))
            for side in range(2):
                tracks[cell, channel + 1 + side] = 255 * np.sqrt(np.float32(counts[cell, side] / (depth + 1)))
        depth -= counts[cell, 1]


@kernel
def along_model(
    tracks: np.ndarray,
    positions: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    weights: np.ndarray,
    result: np.ndarray,
) -> None:
    """Add each hit's tracks to the model's bins, flanks included. A hit's sequence spans firsts[k] to lasts[k]."""
    n_columns = positions.shape[1]
    for hit in range(len(positions)):
        weight = np.float32(weights[hit] / 255)
        for cell in range(len(result)):
            column = (cell - FLANK_BINS) * BIN + BIN // 2
            nearest = min(max(column, 0), n_columns - 1)
            position = min(max(positions[hit, nearest] + column - nearest, firsts[hit] - EDGE), lasts[hit] + EDGE)
            source, target = tracks[position // BIN], result[cell]
            for channel in range(len(source)):
                target[channel] += weight * source[channel]
