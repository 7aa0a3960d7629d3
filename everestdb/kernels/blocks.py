"""Memory as the vector kernels want it."""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.compiler import inlined, kernel

LANES = simd.BYTES
SQUARE = LANES * LANES
_ROW_STARTS = np.arange(LANES) * LANES


@kernel
def aligned_bytes(size: int) -> np.ndarray:
    """Scratch that starts on a cache line, so that no vector straddles two."""
    spare = np.empty(size + LANES, np.int8)
    skip = -np.int64(spare.ctypes.data) % LANES
    return spare[skip : skip + size]


@kernel
def grown(array: np.ndarray, size: int) -> np.ndarray:
    larger = np.empty((2 * size, *array.shape[1:]), array.dtype)
    source, target = array.ravel(), larger.ravel()
    for i in range(len(source)):
        target[i] = source[i]
    return larger


@kernel
def transpose(source: np.ndarray, row_starts: np.ndarray, target: np.ndarray, at: int, scratch: np.ndarray) -> None:
    """target[at + 64 * i + lane] = source[row_starts[lane] + i], for 64 values of each.

    Zipping row r with row r + 32 six times over transposes; three of the six fit in registers at once.
    """
    _zip_thrice(source, row_starts, scratch, 0)
    _zip_thrice(scratch, _ROW_STARTS, target, at)


@inlined
def _zip_thrice(source: np.ndarray, row_starts: np.ndarray, target: np.ndarray, at: int) -> None:
    for group in range(8):
        a, b = simd.load(source, row_starts[group]), simd.load(source, row_starts[group + 8])
        c, d = simd.load(source, row_starts[group + 16]), simd.load(source, row_starts[group + 24])
        e, f = simd.load(source, row_starts[group + 32]), simd.load(source, row_starts[group + 40])
        g, h = simd.load(source, row_starts[group + 48]), simd.load(source, row_starts[group + 56])
        for _ in range(3):
            first_half = simd.zip_low(a, e), simd.zip_high(a, e), simd.zip_low(b, f), simd.zip_high(b, f)
            e, f, g, h = simd.zip_low(c, g), simd.zip_high(c, g), simd.zip_low(d, h), simd.zip_high(d, h)
            a, b, c, d = first_half
        rows = (a, b, c, d, e, f, g, h)
        for row in range(8):
            simd.store(target, at + LANES * (8 * group + row), rows[row])
