"""What a model's hits say about its columns, in the bins of `tracks`."""

import numpy as np

from everestdb.kernels import align, profiles
from everestdb.kernels.compiler import kernel
from everestdb.kernels.paths import Paths, lay_out
from everestdb.kernels.tracks import BIN, FLANK_BINS, along_model

CHANNELS = ("aligned", "hit_starts", "hit_stops", "entropy", "fit", "deleted", "inserted", "invariant", "self_match")
MAX_HITS, MIN_STRENGTH = 64, 5.0


SELF_REACH, SELF_STEP = 128, 4


@kernel
def self_matches(rows: np.ndarray, result: np.ndarray) -> None:
    """For each bin, how well the columns before it match the consensus after it: high between two repeats."""
    table, consensus = align.by_residue(rows), rows[:, profiles.CONSENSUS].copy()
    cells, tops = np.empty((SELF_REACH + 2) * SELF_REACH, np.int16), np.empty(SELF_REACH, np.int32)
    for column in range(align.LANES, len(rows) - 12, SELF_STEP * BIN):
        width = min(SELF_REACH, column // align.LANES * align.LANES)
        after = consensus[column : column + SELF_REACH]
        align.fill(table, column - width, width, after, cells, tops)
        result[column // BIN - SELF_STEP // 2 : column // BIN + SELF_STEP // 2] = tops[: len(after)].max() / 100


@kernel
def describe_columns(
    rows: np.ndarray,
    paths: Paths,
    strengths: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    residues: np.ndarray,
    tracks: np.ndarray,
) -> tuple[np.ndarray, int, float]:
    """(bins by CHANNELS and then the tracks' channels, sure hits, their diversity), from a sample of the sure hits."""
    sure = np.nonzero(strengths >= min(MIN_STRENGTH, strengths.max()))[0]
    n_sampled = min(len(sure), MAX_HITS)
    sample = sure[np.arange(n_sampled) * len(sure) // n_sampled]
    cells, inserted, positions = lay_out(paths, sample, residues, len(rows))
    weights = profiles.sequence_weights(cells)
    weights /= weights.sum()
    bins = np.zeros((-(-len(rows) // BIN) + 2 * FLANK_BINS, len(CHANNELS) + tracks.shape[1]), np.float32)
    along_model(tracks, positions, firsts[sample], lasts[sample], weights, bins[:, len(CHANNELS) :])
    for hit in range(n_sampled):
        weight = weights[hit]
        for column in range(len(rows)):
            code, cell = cells[hit, column], bins[FLANK_BINS + column // BIN]
            if code == profiles.ABSENT:
                continue
            cell[0] += weight / BIN
            cell[1] += weight * (column == 0 or cells[hit, column - 1] == profiles.ABSENT)
            cell[2] += weight * (column + 1 == len(rows) or cells[hit, column + 1] == profiles.ABSENT)
            if code == profiles.DELETED:
                cell[5] += weight
            else:
                cell[4] += weight * rows[column, code] / (BIN * profiles.UNITS_PER_BIT)
            if inserted[hit, column]:
                cell[6] += weight * np.log1p(inserted[hit, column])
    counts = profiles.column_counts(cells, inserted, weights)
    entropy = profiles.entropies(counts)
    usual = entropy.mean()
    for column in range(len(rows)):
        bins[FLANK_BINS + column // BIN, 3] += (entropy[column] - usual) / BIN
        bins[FLANK_BINS + column // BIN, 7] += counts[column, :20].max() ** 2 / BIN
    self_matches(rows, bins[FLANK_BINS:, 8])
    return bins, len(sure), np.exp(usual)


# In bins, either side of a possible end.
WINDOW_EDGES = np.array([-FLANK_BINS, -5, -2, 0, 2, 5, FLANK_BINS])
N_WINDOWS = len(WINDOW_EDGES) - 1


@kernel
def end_windows(bins: np.ndarray, mirror: np.ndarray, result: np.ndarray) -> None:
    """result[place, side]: each channel's sum in each window around a place between bins.

    Side 0 looks for a start. Side 1 looks for a stop, and is turned round (channel c becomes mirror[c]) so that
    one classifier serves both.
    """
    n_channels = bins.shape[1]
    running = np.zeros((len(bins) + 1, n_channels), np.float32)
    for cell in range(len(bins)):
        for channel in range(n_channels):
            running[cell + 1, channel] = running[cell, channel] + bins[cell, channel]
    for place in range(len(result)):
        for window in range(N_WINDOWS):
            low, high = (
                running[FLANK_BINS + place + WINDOW_EDGES[window]],
                running[FLANK_BINS + place + WINDOW_EDGES[window + 1]],
            )
            forward, turned = (
                result[place, 0, window * n_channels :],
                result[place, 1, (N_WINDOWS - 1 - window) * n_channels :],
            )
            for channel in range(n_channels):
                forward[channel] = high[channel] - low[channel]
            for channel in range(n_channels):
                turned[channel] = forward[mirror[channel]]
