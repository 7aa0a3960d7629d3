"""What a model's hits say about its columns, in the bins of `tracks`."""

import numpy as np

from everestdb.kernels import profiles
from everestdb.kernels.compiler import kernel
from everestdb.kernels.paths import Paths, lay_out
from everestdb.kernels.tracks import BIN, FLANK_BINS, along_model

# An alignment that ends at its protein's end says one thing, and one that ends where the protein goes on another.
CHANNELS = (
    *("aligned", "hit_starts", "hit_stops", "remote_aligned", "remote_starts", "remote_stops"),
    *("terminal_starts", "terminal_stops", "broken_starts", "broken_stops"),
    *("entropy", "fit", "deleted", "inserted", "invariant", "in_model", "n_sure", "diversity"),
    *("repeat_excess", "repeat_period"),
)
ALIGNED, STARTS, STOPS, REMOTE_ALIGNED, REMOTE_STARTS, REMOTE_STOPS = range(6)
TERMINAL_STARTS, TERMINAL_STOPS, BROKEN_STARTS, BROKEN_STOPS = range(6, 10)
ENTROPY, FIT, DELETED, INSERTED, INVARIANT, IN_MODEL, N_SURE, DIVERSITY, EXCESS, PERIOD = range(10, len(CHANNELS))
MAX_HITS, MIN_STRENGTH = 64, 5.0
REMOTE_STRENGTH = 40.0
TERMINAL, BROKEN = 20, 40  # Residues left, and for the second columns too.


@kernel
def describe_columns(
    rows: np.ndarray,
    paths: Paths,
    strengths: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    residues: np.ndarray,
    tracks: np.ndarray,
) -> np.ndarray:
    """Bins by CHANNELS and then the tracks' channels, from a sample of the sure hits. Repeats are left blank."""
    sure = np.nonzero(strengths >= min(MIN_STRENGTH, strengths.max()))[0]
    n_sampled = min(len(sure), MAX_HITS)
    sample = sure[np.arange(n_sampled) * len(sure) // n_sampled]
    cells, inserted, positions = lay_out(paths, sample, residues, len(rows))
    weights = profiles.sequence_weights(cells)
    weights /= weights.sum()
    bins = np.zeros((-(-len(rows) // BIN) + 2 * FLANK_BINS, len(CHANNELS) + tracks.shape[1]), np.float32)
    along_model(tracks, positions, firsts[sample], lasts[sample], weights, bins[:, len(CHANNELS) :])
    for place, hit in enumerate(sample):
        weight = weights[place]
        remote = weight / (1 + (strengths[hit] / REMOTE_STRENGTH) ** 2)
        head = tail = paths.first_columns[hit]
        while tail < len(rows) and cells[place, tail] != profiles.ABSENT:
            code, cell = cells[place, tail], bins[FLANK_BINS + tail // BIN]
            cell[ALIGNED] += weight / BIN
            cell[REMOTE_ALIGNED] += remote / BIN
            if code == profiles.DELETED:
                cell[DELETED] += weight
            else:
                cell[FIT] += weight * rows[tail, code] / (BIN * profiles.UNITS_PER_BIT)
            if inserted[place, tail]:
                cell[INSERTED] += weight * np.log1p(inserted[place, tail])
            tail += 1
        for side, column, columns_left, residues_left in (
            (0, head, head, positions[place, head] - firsts[hit]),
            (1, tail - 1, len(rows) - tail, lasts[hit] - positions[place, tail - 1]),
        ):
            cell = bins[FLANK_BINS + column // BIN]
            cell[STARTS + side] += weight
            cell[REMOTE_STARTS + side] += remote
            cell[TERMINAL_STARTS + side] += weight * (residues_left <= TERMINAL)
            cell[BROKEN_STARTS + side] += weight * (min(residues_left, columns_left) >= BROKEN)
    counts = profiles.column_counts(cells, inserted, weights)
    entropy = profiles.entropies(counts)
    usual = entropy.mean()
    for column in range(len(rows)):
        cell = bins[FLANK_BINS + column // BIN]
        cell[ENTROPY] += (entropy[column] - usual) / BIN
        cell[INVARIANT] += counts[column, :20].max() ** 2 / BIN
        cell[IN_MODEL] = 1
    for cell in bins:
        cell[N_SURE], cell[DIVERSITY] = np.log(len(sure)), usual
        # Most shares of ends are small, and a few hits that end together already say much.
        for channel in range(STARTS, BROKEN_STOPS + 1):
            cell[channel] = np.sqrt(cell[channel])
    return bins
