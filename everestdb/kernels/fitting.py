"""A profile from unaligned stretches: align them to one of their number, estimate, and go round again."""

import numpy as np

from everestdb.kernels import align, profiles
from everestdb.kernels.compiler import kernel
from everestdb.kernels.ordering import stable_order
from everestdb.kernels.paths import Paths, lay_out

MIN_SCORE = 12 * profiles.UNITS_PER_BIT
MIN_OCCUPANCY = 0.35
N_CENTRES, N_COMPARED = 3, 12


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


@kernel
def evenly(count: int, most: int) -> np.ndarray:
    """Up to `most` indices below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // min(count, most)


@kernel
def model_of(residues: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Columns come from the stretch, of a few of about the usual length, that is most like the others."""
    count, lengths = len(starts), stops - starts
    usual = lengths[stable_order(lengths)[count * 3 // 5]]
    centres = stable_order(np.abs(lengths - usual))[: N_CENTRES if count > 3 else 1]
    sample = evenly(count, np.int64(N_COMPARED))
    best, most = np.empty((0, profiles.ROW), np.int8), -1.0
    for centre in centres:
        rows = profiles.from_sequence(residues[starts[centre] : stops[centre]][: profiles.MAX_COLUMNS])
        likeness = 0.0
        if len(centres) > 1:
            for hit in align_within(rows, residues, starts[sample], stops[sample], np.int64(1))[0]:
                likeness += np.sqrt(hit[align.SCORE])
        if likeness > most:
            best, most = rows, likeness
    # More members can improve on the alignment for longer.
    return fit(best, residues, starts, stops, 1 + (count > 2) + (count > 8))


@kernel
def fit(rows: np.ndarray, residues: np.ndarray, starts: np.ndarray, stops: np.ndarray, passes: int) -> np.ndarray:
    """The profile that these stretches make of a first one. Columns that most of them skip are dropped."""
    for _ in range(passes):
        hits, paths = align_within(rows, residues, starts, stops, np.int64(MIN_SCORE))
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
