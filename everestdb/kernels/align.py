"""Local alignment of a profile with stretches of sequence, with traceback: 32 columns at a time, in 16 bits.

The columns are striped (Farrar 2007): each lane has a run of its own, and a vector holds the same step of every run.
An alignment's path is a list of run lengths: matches, a gap, matches, and so on. A positive gap inserts residues
and a negative one deletes columns.
"""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.blocks import aligned_bytes, grown
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.profiles import DELETE_OPEN, GAP_EXTEND, INSERT_OPEN, ROW

LANES = 32
ZERO = -32768  # Stands for a score of nothing, so that saturation restarts an alignment for free.
SPARE_ROWS = 3  # Of cells, before those of the first residue.

# The fields of a box to search, and of an alignment found in one.
FIRST_COLUMN, LAST_COLUMN, START, STOP = range(4)
BOX, SCORE, REVERSED, N_RUNS = range(4, 8)

# Above this score, and so much a column, no bias could explain an alignment.
CLEAR_SCORE, CLEAR_PER_COLUMN = 200, 2


@inlined
def striped(column: int, width: int) -> np.int64:
    """Where a column lies in a row of `width`."""
    lane, step = np.uint32(column) // np.uint32(width // LANES), np.uint32(column) % np.uint32(width // LANES)
    return np.int64(step * LANES + lane)


@kernel
def _widened(rows: np.ndarray) -> np.ndarray:
    """One vector a column, with further columns in which nothing aligns."""
    wide, narrow = aligned_bytes(2 * ROW * (len(rows) + LANES)).view(np.int16), rows.ravel()
    for i in range(len(narrow)):
        wide[i] = narrow[i]
    for i in range(len(narrow), len(wide)):
        wide[i] = 127 if i % ROW >= INSERT_OPEN else -128
    return wide


@kernel
def _stripe(wide: np.ndarray, first: int, width: int, table: np.ndarray, scratch: np.ndarray) -> None:
    """table[code, striped(j)] for the columns first + j. Zipping row r with row r + 16 five times over transposes."""
    n_steps, half, square = width // LANES, LANES // 2, LANES * LANES
    for step in range(n_steps):
        for lane in range(LANES):
            simd.store(scratch, lane * LANES, simd.load(wide, (first + lane * n_steps + step) * ROW))
        for turn in range(5):
            source = turn % 2 * square
            for row in range(half):
                one, other = simd.load(scratch, source + row * LANES), simd.load(scratch, source + (row + half) * LANES)
                simd.store(scratch, square - source + 2 * row * LANES, simd.zip_low(one, other))
                simd.store(scratch, square - source + (2 * row + 1) * LANES, simd.zip_high(one, other))
        for code in range(DELETE_OPEN + 1):
            simd.store(table, code * table.shape[1] + step * LANES, simd.load(scratch, square + code * LANES))


@kernel
def fill(table: np.ndarray, width: int, codes: np.ndarray, cells: np.ndarray, tops: np.ndarray, pitch: int) -> None:
    """tops[i]: the best score that ends at residue i.

    With a `pitch` of `width`, cells[(i + SPARE_ROWS) * width + striped(j)] is the best that ends there in column j.
    With 0 no rows are kept. Deletions from one lane into another are added to a row while the next is filled.
    """
    zero, extend, stride = simd.fill16(ZERO), simd.fill16(GAP_EXTEND), table.shape[1]
    for lane in range(LANES):
        cells[lane] = lane * (width // LANES) * GAP_EXTEND
    ramp, across = simd.load(cells, 0), simd.fill16((width // LANES - 1) * GAP_EXTEND)
    for j in range(0, 2 * width, LANES):  # The running insertions, and the latest row.
        simd.store(cells, j, zero)
    entering = zero
    for i in range(len(codes)):
        scores, kept = codes[i] * stride, 2 * width + i * pitch
        diagonal = simd.shift1(zero, simd.maximum(simd.load(cells, 2 * width - LANES), simd.subtract(entering, across)))
        deleting = top = zero
        for j in range(0, width, LANES):
            above, entering = simd.maximum(simd.load(cells, width + j), entering), simd.subtract(entering, extend)
            simd.store(cells, kept + j, above)
            opened = simd.subtract(above, simd.load(table, INSERT_OPEN * stride + j))
            inserting = simd.maximum(simd.subtract(simd.load(cells, j), extend), opened)
            simd.store(cells, j, inserting)
            cell, diagonal = simd.add(diagonal, simd.load(table, scores + j)), above
            top, cell = simd.maximum(top, cell), simd.maximum(cell, inserting)
            simd.store(cells, width + j, simd.maximum(cell, deleting))
            opened = simd.subtract(cell, simd.load(table, DELETE_OPEN * stride + j))
            deleting = simd.maximum(simd.subtract(deleting, extend), opened)
        # With the ramp added, the best deletion into each lane is a running maximum.
        entering = simd.add(simd.shift1(zero, deleting), ramp)
        entering = simd.maximum(entering, simd.shift1(zero, entering))
        entering = simd.maximum(entering, simd.shift2(zero, entering))
        entering = simd.maximum(entering, simd.shift4(zero, entering))
        entering = simd.maximum(entering, simd.shift8(zero, entering))
        entering = simd.subtract(simd.maximum(entering, simd.shift16(zero, entering)), ramp)
        tops[i] = simd.largest(top) - ZERO
    for j in range(0, width, LANES):  # No path goes on from the last row, so its deletions do not matter.
        simd.store(cells, 2 * width + len(codes) * pitch + j, simd.load(cells, width + j))


@kernel
def trace(
    table: np.ndarray, width: int, codes: np.ndarray, cells: np.ndarray, i: int, top: int, runs: np.ndarray
) -> tuple[int, int, int, int]:
    """Walk back from the first cell of row i that scores `top`. The runs come last to first.

    Returns the first residue, the first column, the last column and the number of runs.
    """
    last, row = width, (i + SPARE_ROWS) * width
    for step in range(width // LANES):
        lanes = simd.at_least(simd.load(cells, row + step * LANES), simd.fill16(top + ZERO))
        if lanes:
            last = min(last, simd.lowest_bit(lanes) * (width // LANES) + step)
    j, count, runs[0] = last, 0, 0
    while True:
        row, at = (i + SPARE_ROWS) * width, striped(j, width)
        here, diagonal = cells[row + at], cells[row - width + striped(j - 1, width)] if j else ZERO
        if here == diagonal + table[codes[i], at]:
            runs[count] += 1
            if diagonal == ZERO:
                return i, j, last, count + 1
            i, j = i - 1, j - 1
            continue
        for gap in range(1, max(i, j) + 1):
            paid, before = here + (gap - 1) * GAP_EXTEND, striped(max(0, j - gap), width)
            if gap <= j and paid == cells[row + before] - table[DELETE_OPEN, before]:
                runs[count + 1], j = -gap, j - gap
                break
            if gap <= i and paid == cells[row - gap * width + at] - table[INSERT_OPEN, at]:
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
    wide, scratch = _widened(rows), aligned_bytes(4 * LANES * LANES).view(np.int16)
    table = aligned_bytes(2 * ROW * _whole_vectors(len(rows))).view(np.int16).reshape(ROW, -1)
    size, longest, in_table = SPARE_ROWS * table.shape[1], 0, (0, 0)
    for box in boxes:
        size = max(size, (box[STOP] - box[START] + SPARE_ROWS) * _whole_vectors(box[LAST_COLUMN] - box[FIRST_COLUMN]))
        longest = max(longest, box[STOP] - box[START])
    cells, tops = aligned_bytes(2 * size).view(np.int16), np.empty(longest, np.int32)
    runs, backwards = np.empty(4 * (longest + 1), np.int16), np.empty(longest, np.int8)
    found, paths = np.empty((len(boxes), 8), np.int64), np.empty(16 * len(boxes), np.int16)
    n_found = n_runs = 0
    for index, box in enumerate(boxes):
        first, width = box[FIRST_COLUMN], _whole_vectors(box[LAST_COLUMN] - box[FIRST_COLUMN])
        if in_table != (first, width):
            _stripe(wide, first, width, table, scratch)
            in_table = first, width
        waiting = [(box[START], box[STOP])]
        while waiting:
            start, stop = waiting.pop()
            codes = residues[start:stop]
            fill(table, width, codes, cells, tops, width)
            # What lies before an alignment does not depend on it; what follows has to be filled again.
            limit = len(codes)
            while limit:
                last = np.argmax(tops[:limit])
                if tops[last] < bar:
                    break
                head, first_column, column, count = trace(table, width, codes, cells, last, tops[last], runs)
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
            _stripe(wide, hit[FIRST_COLUMN], _whole_vectors(columns), table, scratch)
            fill(table, _whole_vectors(columns), backwards[:length], cells, tops, np.int64(0))
            hit[REVERSED] = tops[:length].max()
    return found[:n_found], paths[:n_runs]
