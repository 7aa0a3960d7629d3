"""A profile from unaligned stretches: align them to one of their number, estimate, and go round again."""

import numpy as np

from everestdb.kernels import align, profiles
from everestdb.kernels.compiler import kernel
from everestdb.kernels.paths import Paths, lay_out

MIN_SCORE = 12 * profiles.UNITS_PER_BIT
MIN_OCCUPANCY = 0.35


@kernel
def align_within(
    rows: np.ndarray, residues: np.ndarray, starts: np.ndarray, stops: np.ndarray, bar: int
) -> tuple[np.ndarray, Paths]:
    """The best alignment inside each stretch, where it reaches the bar. Nothing outside a stretch can join it."""
    boxes = np.zeros((len(starts), 4), np.int64)
    for index in range(len(starts)):
        boxes[index, align.LAST_COLUMN] = len(rows)
        boxes[index, align.START], boxes[index, align.STOP] = starts[index], stops[index]
    hits, runs = align.align(rows, residues, boxes, bar, np.bool_(False), np.bool_(False))
    offsets = np.zeros(len(hits) + 1, np.int64)
    for index in range(len(hits)):
        offsets[index + 1] = offsets[index] + hits[index, align.N_RUNS]
    return hits, Paths(hits[:, align.START].copy(), hits[:, align.FIRST_COLUMN].copy(), offsets, runs)


def fit(rows: np.ndarray, residues: np.ndarray, starts: np.ndarray, stops: np.ndarray, passes: int) -> np.ndarray:
    """The profile that these stretches make of a first one. Columns that most of them skip are dropped."""
    for _ in range(passes):
        hits, paths = align_within(rows, residues, starts, stops, MIN_SCORE)
        if not len(hits):
            break
        cells, inserted, _ = lay_out(paths, np.arange(len(hits)), residues, len(rows))
        counts = profiles.column_counts(cells, inserted, profiles.sequence_weights(cells))
        rows = profiles.from_counts(_occupied(counts))
    return rows


@kernel
def _occupied(counts: np.ndarray) -> np.ndarray:
    kept = 0
    for column in range(len(counts)):
        present = counts[column, : profiles.DELETED].sum()
        if present > MIN_OCCUPANCY * (present + counts[column, profiles.DELETED]):
            for field in range(profiles.ROW):
                counts[kept, field] = counts[column, field]
            kept += 1
        elif kept:
            # What was a deletion in most is now an insertion in the rest.
            counts[kept - 1, profiles.INSERT_OPEN] = max(counts[kept - 1, profiles.INSERT_OPEN], present)
            counts[kept - 1, profiles.DELETE_OPEN] = 0
    return counts[:kept]
