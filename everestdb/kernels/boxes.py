"""From a profile's diagonals to the few rectangles that are worth a full alignment."""

import numpy as np

from everestdb.kernels.align import FIRST_COLUMN, LAST_COLUMN, START, STOP
from everestdb.kernels.band import REACH, band_scores
from everestdb.kernels.compiler import kernel
from everestdb.kernels.ordering import stable_order
from everestdb.kernels.profiles import MAX_COLUMNS
from everestdb.kernels.windows import OFFSET_BITS, SEQUENCE_BITS

# An alignment starts well before its score reaches the bar, and may go on beyond a gap too long for the band.
COLUMNS_BEFORE, COLUMNS_AFTER, SLACK = 160, 96, 48
MAX_RESIDUES = 4 * MAX_COLUMNS


@kernel
def promising_boxes(
    rows: np.ndarray,
    keys: np.ndarray,
    residues: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    bar: int,
    depth: int,
) -> np.ndarray:
    """Boxes around the sorted, packed diagonals whose band reaches `bar`: the best `depth` over any column, or all."""
    sequences, offsets = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    count = 0
    for key in keys:
        sequence = key >> OFFSET_BITS & ((1 << SEQUENCE_BITS) - 1)
        offset = (key & ((1 << OFFSET_BITS) - 1)) - MAX_COLUMNS
        if not count or sequence != sequences[count - 1] or offset - offsets[count - 1] > REACH // 2:
            sequences[count], offsets[count] = sequence, offset
            count += 1
    sequences, offsets = sequences[:count], offsets[:count]
    bands = band_scores(rows, residues, starts[sequences], lengths[sequences], offsets, bar)
    chosen = _best_bands(bands, bar, depth, len(rows)) if depth else bands[:, 0] >= bar

    boxes = np.empty((count, 4), np.int64)
    for band in np.nonzero(chosen)[0]:
        origin, length, offset = starts[sequences[band]], lengths[sequences[band]], offsets[band]
        first = max(0, bands[band, 1] - COLUMNS_BEFORE, -offset - 2 * SLACK)
        last = min(len(rows), bands[band, 2] + COLUMNS_AFTER, length - offset + 2 * SLACK)
        box = boxes[band]
        box[FIRST_COLUMN], box[LAST_COLUMN] = first, last
        box[START], box[STOP] = origin + max(0, first + offset - SLACK), origin + min(length, last + offset + SLACK)
    boxes = boxes[chosen]
    return _merged(boxes[stable_order(boxes[:, START].copy())])


@kernel
def _best_bands(bands: np.ndarray, bar: int, depth: int, n_columns: int) -> np.ndarray:
    chosen = np.zeros(len(bands), np.bool_)
    taken = np.zeros(n_columns // 16 + 1, np.int32)
    passing = np.nonzero(bands[:, 0] >= bar)[0]
    # Scores saturate, and then the longer run is the better.
    rank = -(bands[passing, 0].astype(np.int64) * 4096 + bands[passing, 2] - bands[passing, 1])
    for band in passing[stable_order(rank)]:
        covered = taken[max(0, bands[band, 1] - 32) // 16 : bands[band, 2] // 16 + 1]
        if covered.min() < depth:
            chosen[band] = True
            covered += 1
    return chosen


@kernel
def _merged(boxes: np.ndarray) -> np.ndarray:
    """Boxes that share no residue, from boxes in order of their start."""
    count = 0
    for index in range(len(boxes)):
        box, last = boxes[index], boxes[max(0, count - 1)]
        if count and box[START] < last[STOP]:
            if box[STOP] - last[START] <= MAX_RESIDUES:
                last[FIRST_COLUMN] = min(last[FIRST_COLUMN], box[FIRST_COLUMN])
                last[LAST_COLUMN], last[STOP] = max(last[LAST_COLUMN], box[LAST_COLUMN]), max(last[STOP], box[STOP])
                continue
            box[START] = last[STOP]
        for field in range(4):
            boxes[count, field] = box[field]
        count += 1
    return boxes[:count]
