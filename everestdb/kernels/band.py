"""The second filter: gapped scores in a band around each diagonal, 64 diagonals at a time."""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.alphabet import END
from everestdb.kernels.blocks import LANES, SQUARE, aligned_bytes, transpose
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import DELETE_OPEN, GAP_EXTEND, INSERT_OPEN, ROW

REACH = 24
WIDTH = 2 * REACH


@kernel
def band_scores(
    rows: np.ndarray, residues: np.ndarray, starts: np.ndarray, lengths: np.ndarray, offsets: np.ndarray, bar: int
) -> np.ndarray:
    """For each target, where column c faces position c + offset: its best score, at most 255, and the first and
    last column in which the score reaches `bar`.
    """
    span = -(-(len(rows) + WIDTH) // LANES) * LANES
    flat, lanes, scratch = aligned_bytes(span * LANES), aligned_bytes(span * LANES), aligned_bytes(SQUARE)
    above, deleting = aligned_bytes((WIDTH + 1) * LANES), aligned_bytes((WIDTH + 1) * LANES)
    row_starts = np.empty(LANES, np.int64)
    result = np.zeros((len(starts), 3), np.int32)
    zero, extend, reached = simd.fill8(-128), simd.fill8(GAP_EXTEND), simd.fill8(bar - 128)
    for first in range(0, len(starts), LANES):
        flat[:] = END
        for lane in range(min(LANES, len(starts) - first)):
            origin = offsets[first + lane] - REACH
            low, high = max(0, -origin), min(span, lengths[first + lane] - origin)
            source, target = residues[starts[first + lane] + origin + low :], flat[lane * span + low :]
            for i in range(high - low):
                target[i] = source[i]
        for i in range(0, span, LANES):
            for lane in range(LANES):
                row_starts[lane] = lane * span + i
            transpose(flat, row_starts, lanes, i * LANES, scratch)
        above[:] = deleting[:] = -128
        best, seen, before = zero, 0, 0
        for column in range(len(rows)):
            insert_open, delete_open = simd.fill8(rows[column, INSERT_OPEN]), simd.fill8(rows[column, DELETE_OPEN])
            inserting = top = zero
            for k in range(WIDTH):
                score = simd.look_up(rows, column * ROW, simd.load(lanes, (column + k) * LANES))
                deleted = simd.load(deleting, (k + 1) * LANES)
                matched = simd.add(simd.load(above, k * LANES), score)
                top = simd.maximum(top, matched)
                simd.store(above, k * LANES, simd.maximum(simd.maximum(matched, deleted), inserting))
                deleted = simd.maximum(simd.subtract(deleted, extend), simd.subtract(matched, delete_open))
                simd.store(deleting, k * LANES, deleted)
                inserting = simd.maximum(simd.subtract(inserting, extend), simd.subtract(matched, insert_open))
            best = simd.maximum(best, top)
            now = simd.at_least(top, reached) if column + 1 < len(rows) else 0
            changed = now ^ before
            while changed:
                lane = simd.lowest_bit(changed)
                changed &= changed - 1
                result[first + lane, 1 + (seen >> lane & 1)] = column
            seen, before = seen | now, now
        simd.store(scratch, 0, best)
        for lane in range(min(LANES, len(starts) - first)):
            result[first + lane, 0] = scratch[lane] + 128
            if not seen >> lane & 1:
                result[first + lane, 1] = result[first + lane, 2] = len(rows) - 1
    return result
