"""Every ungapped diagonal of profiles against sequences. It needs no index, so suits a search with one small side."""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.blocks import LANES
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.profiles import ROW

_VECTORS = 4


@inlined
def _extended(cell: object, rows: np.ndarray, row: int, residues: np.ndarray, place: int) -> object:
    """Scores count from -128 for nothing. Beyond the residues' ends, their padding stands in."""
    codes = simd.load(residues, min(max(place, 0), len(residues) - LANES))
    return simd.add(cell, simd.look_up(rows, row * ROW, codes))


@kernel
def reaching(
    rows: np.ndarray, offsets: np.ndarray, bars: np.ndarray, residues: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which profiles have an ungapped stretch that reaches their bar, and which blocks of 64 residues may end one."""
    profiles, blocks = np.zeros(len(bars), np.bool_), np.zeros(len(residues) // LANES + 2, np.bool_)
    for profile in range(len(bars)):
        first, last, bar = offsets[profile], offsets[profile + 1], simd.fill8(min(bars[profile], 255) - 128)
        for origin in range(LANES - last, len(residues) - LANES - first, _VECTORS * LANES):
            a = b = c = d = simd.fill8(-128)
            low, high = max(first, -origin - _VECTORS * LANES), min(last, len(residues) - origin)
            for start in range(low, high, LANES):
                best_a = best_b = best_c = best_d = simd.fill8(-128)
                for row in range(start, min(start + LANES, high)):
                    a = _extended(a, rows, row, residues, origin + row)
                    b = _extended(b, rows, row, residues, origin + row + LANES)
                    c = _extended(c, rows, row, residues, origin + row + 2 * LANES)
                    d = _extended(d, rows, row, residues, origin + row + 3 * LANES)
                    best_a, best_b = simd.maximum(best_a, a), simd.maximum(best_b, b)
                    best_c, best_d = simd.maximum(best_c, c), simd.maximum(best_d, d)
                for vector, best in enumerate((best_a, best_b, best_c, best_d)):
                    passed = simd.at_least(best, bar)
                    while passed:
                        place = origin + start + vector * LANES + simd.lowest_bit(passed)
                        passed &= passed - 1
                        profiles[profile] = True
                        blocks[min(max(place, 0), len(residues)) // LANES] = True
    return profiles, blocks
