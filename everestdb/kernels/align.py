"""Local alignment of a profile with stretches of sequence, with traceback: 32 columns at a time, in 16 bits.

An alignment's path is a list of run lengths: matches, a gap, matches, and so on. A positive gap inserts residues
and a negative one deletes columns.
"""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.blocks import aligned_bytes, grown
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import DELETE_OPEN, GAP_EXTEND, INSERT_OPEN, ROW

LANES = 32
ZERO = -32768  # Stands for a score of nothing, so that saturation restarts an alignment for free.
_RAMP = (np.arange(LANES) * GAP_EXTEND).astype(np.int16)

# The fields of a box to search, and of an alignment found in one.
FIRST_COLUMN, LAST_COLUMN, START, STOP = range(4)
BOX, SCORE, REVERSED, N_RUNS = range(4, 8)

# Above this score, and so much a column, no bias could explain an alignment.
CLEAR_SCORE, CLEAR_PER_COLUMN = 200, 2


@kernel
def by_residue(rows: np.ndarray) -> np.ndarray:
    table = np.full((ROW, len(rows) + LANES), -128, np.int16)
    for column in range(len(rows)):
        for code in range(DELETE_OPEN + 1):
            table[code, column] = rows[column, code]
    table[INSERT_OPEN : DELETE_OPEN + 1, len(rows) :] = 127
    return table


@kernel
def fill(table: np.ndarray, first: int, width: int, codes: np.ndarray, cells: np.ndarray, tops: np.ndarray) -> None:
    """cells[(i + 2) * width + j]: the best score that ends at residue i and column first + j. tops: each row's best."""
    zero, extend, ramp = simd.fill16(ZERO), simd.fill16(GAP_EXTEND), simd.load(_RAMP, 0)
    next_ramp, whole = simd.add(ramp, extend), simd.fill16(LANES * GAP_EXTEND)
    stride = table.shape[1]
    cells[: 2 * width] = ZERO  # The first row holds the running insertions, the second is the edge.
    for i in range(len(codes)):
        scores = codes[i] * stride + first
        left = carried = top = zero
        for j in range(0, width, LANES):
            above, inserting = simd.load(cells, (i + 1) * width + j), simd.load(cells, j)
            cell = simd.add(simd.shift1(left, above), simd.load(table, scores + j))
            left, top = above, simd.maximum(top, cell)
            cell = simd.maximum(cell, inserting)
            # With the ramp added, the best deletion into each column is a running maximum.
            opened = simd.subtract(simd.add(cell, next_ramp), simd.load(table, DELETE_OPEN * stride + first + j))
            opened = simd.maximum(opened, simd.shift1(zero, opened))
            opened = simd.maximum(opened, simd.shift2(zero, opened))
            opened = simd.maximum(opened, simd.shift4(zero, opened))
            opened = simd.maximum(opened, simd.shift8(zero, opened))
            opened = simd.maximum(opened, simd.shift16(zero, opened))
            deleting = simd.maximum(simd.shift1(zero, opened), carried)
            carried = simd.subtract(simd.maximum(carried, simd.spread_last(opened, opened)), whole)
            cell = simd.maximum(cell, simd.subtract(deleting, ramp))
            simd.store(cells, (i + 2) * width + j, cell)
            opened = simd.subtract(cell, simd.load(table, INSERT_OPEN * stride + first + j))
            simd.store(cells, j, simd.maximum(simd.subtract(inserting, extend), opened))
        tops[i] = simd.largest(top) - ZERO


@kernel
def trace(
    table: np.ndarray, first: int, width: int, codes: np.ndarray, cells: np.ndarray, i: int, j: int, runs: np.ndarray
) -> tuple[int, int, int]:
    """Walk back from a match: (first residue, first column, number of runs), with the runs last to first."""
    count, runs[0] = 0, 0
    while True:
        here = cells[(i + 2) * width + j]
        diagonal = cells[(i + 1) * width + j - 1] if j else ZERO
        if here == diagonal + table[codes[i], first + j]:
            runs[count] += 1
            if diagonal == ZERO:
                return i, j, count + 1
            i, j = i - 1, j - 1
            continue
        for gap in range(1, max(i, j) + 1):
            paid = here + (gap - 1) * GAP_EXTEND
            if gap <= j and paid == cells[(i + 2) * width + j - gap] - table[DELETE_OPEN, first + j - gap]:
                runs[count + 1], j = -gap, j - gap
                break
            if gap <= i and paid == cells[(i + 2 - gap) * width + j] - table[INSERT_OPEN, first + j]:
                runs[count + 1], i = gap, i - gap
                break
        count += 2
        runs[count] = 0


@kernel
def _whole_vectors(columns: int) -> int:
    return -(-columns // LANES) * LANES


@kernel
def align(
    rows: np.ndarray, residues: np.ndarray, boxes: np.ndarray, bar: int, several: bool, check_reversed: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Alignments that reach `bar` in each box, and their paths end to end. A box's columns may be rounded up.

    `several` goes on to the residues either side of each alignment found. `check_reversed` also scores a doubtful
    alignment's residues backwards, which keeps their composition and any short period but no homology.
    """
    table = by_residue(rows)
    size, longest = 0, 0
    for box in boxes:
        size = max(size, (box[STOP] - box[START] + 2) * (_whole_vectors(box[LAST_COLUMN] - box[FIRST_COLUMN])))
        longest = max(longest, box[STOP] - box[START])
    cells, tops = aligned_bytes(2 * size).view(np.int16), np.empty(longest, np.int32)
    runs, backwards = np.empty(4 * (longest + 1), np.int16), np.empty(longest, np.int8)
    found, paths = np.empty((len(boxes), 8), np.int64), np.empty(16 * len(boxes), np.int16)
    n_found = n_runs = 0
    for index, box in enumerate(boxes):
        first, width = box[FIRST_COLUMN], _whole_vectors(box[LAST_COLUMN] - box[FIRST_COLUMN])
        waiting = [(box[START], box[STOP])]
        while waiting:
            start, stop = waiting.pop()
            codes = residues[start:stop]
            fill(table, first, width, codes, cells, tops)
            # What lies before an alignment does not depend on it; what follows has to be filled again.
            limit = len(codes)
            while limit:
                last = np.argmax(tops[:limit])
                if tops[last] < bar:
                    break
                column = 0
                while cells[(last + 2) * width + column] != tops[last] + ZERO:
                    column += 1
                head, first_column, count = trace(table, first, width, codes, cells, last, column, runs)
                if n_found == len(found):
                    found = grown(found, n_found)
                if n_runs + count > len(paths):
                    paths = grown(paths, n_runs + count)
                hit = found[n_found]
                hit[FIRST_COLUMN], hit[LAST_COLUMN] = first + first_column, first + column + 1
                hit[START], hit[STOP] = start + head, start + last + 1
                hit[BOX], hit[SCORE], hit[REVERSED], hit[N_RUNS] = index, tops[last], 0, count
                for k in range(count):
                    paths[n_runs + k] = runs[count - 1 - k]
                n_found, n_runs = n_found + 1, n_runs + count
                if several and limit - last > 8 and tops[last + 1 : limit].max() >= bar:
                    waiting.append((start + last + 1, start + limit))
                limit = head if several else 0
    for hit in found[: n_found * check_reversed]:
        columns, length = hit[LAST_COLUMN] - hit[FIRST_COLUMN], hit[STOP] - hit[START]
        if hit[SCORE] < CLEAR_SCORE + CLEAR_PER_COLUMN * columns:
            for i in range(length):
                backwards[i] = residues[hit[STOP] - 1 - i]
            fill(table, hit[FIRST_COLUMN], _whole_vectors(columns), backwards[:length], cells, tops)
            hit[REVERSED] = tops[:length].max()
    return found[:n_found], paths[:n_runs]
