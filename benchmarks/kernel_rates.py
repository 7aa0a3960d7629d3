"""Each vector kernel's cells a second, beside the most that this processor's vector units could give it."""

import time
from collections.abc import Callable

import numpy as np
import polars as pl
from numba import njit

from everestdb.kernels import align, band, profiles, simd, windows
from everestdb.kernels.blocks import aligned_bytes

COLUMNS, REPEATS = 256, 2000


@njit
def _arithmetic(values: np.ndarray, times: int) -> None:
    """Twelve vector operations a turn, none waiting on another."""
    a, b, c, d, e, f = (
        simd.load(values, 0),
        simd.load(values, 1),
        simd.load(values, 2),
        simd.load(values, 3),
        simd.load(values, 4),
        simd.load(values, 5),
    )
    step, low = simd.load(values, 6), simd.load(values, 7)
    for _ in range(times):
        a, b, c = (
            simd.maximum(simd.add(a, step), low),
            simd.maximum(simd.add(b, step), low),
            simd.maximum(simd.add(c, step), low),
        )
        d, e, f = (
            simd.maximum(simd.add(d, step), low),
            simd.maximum(simd.add(e, step), low),
            simd.maximum(simd.add(f, step), low),
        )
    for offset, vector in enumerate((a, b, c, d, e, f)):
        simd.store(values, offset, vector)


@njit
def _windows(rows: np.ndarray, lanes: np.ndarray, result: np.ndarray, times: int) -> None:
    tops = np.arange(132)
    for turn in range(times):
        simd.store(result, 0, simd.maximum(*windows.window_scores(rows, tops, turn % 128, lanes, turn % 8 * 4096)))


def _rate(work: Callable[[], object], amount: float) -> float:
    work()
    start = time.process_time()
    work()
    return amount / (time.process_time() - start) / 1e9


def kernel_rates() -> pl.DataFrame:
    rng = np.random.default_rng(0)
    codes, lanes = rng.integers(0, 20, 1 << 20, np.int8), aligned_bytes(1 << 16)
    lanes[:] = codes[: len(lanes)]
    rows, starts = profiles.from_sequence(codes[:COLUMNS]), rng.integers(0, 1 << 19, 64 * REPEATS)
    operations = _rate(lambda: _arithmetic(codes.copy(), 10**8), 12e8)
    boxes = np.column_stack([0 * starts, 0 * starts + COLUMNS, starts, starts + 400])[: 10 * REPEATS]
    measured = {  # Cells, the work, and cells in a vector over the operations spent on it.
        "ungapped window": (5e6 * 128 * windows.WINDOW, lambda: _windows(rows, lanes, codes.copy(), 5 * 10**6), 64 / 3),
        "gapped band": (
            len(starts) * COLUMNS * band.WIDTH,
            lambda: band.band_scores(rows, codes, starts, 0 * starts + 400, 0 * starts, 255),
            64 / 11,
        ),
        "full alignment": (
            len(boxes) * COLUMNS * 400,
            lambda: align.align(rows, codes, boxes, 200, True, True),
            32 / 12,
        ),
    }
    return pl.DataFrame(
        {"kernel": name, "measured": _rate(work, cells), "limit": operations * each}
        for name, (cells, work, each) in measured.items()
    )
