"""The Forward algorithm for HMMER's local models: the odds of a sequence, summed over all its alignments.

A model has a row of numbers for each column. Backward is Forward on the mirrored model and the reversed sequence.
The vectors hold the columns in stripes (Farrar 2007), so that neighbours share a lane.
"""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.blocks import aligned_bytes
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.reals import LANES, fill, first, plus, times

# After the odds of each residue code: the weights of starting and of ending on the column, and those of the steps
# that leave it. INSERT is into an insertion and out again.
ENTRY, EXIT, MATCH, INSERT, KEEP_INSERTING, DELETE, KEEP_DELETING, STOP_DELETING, FIELDS = range(UNKNOWN + 1, 30)
ROW = 2 * LANES

# What is noted at each residue: the weight of a domain's beginning there, of its ending there, and of having ended by
# then. All, and the residue's cells, are to be multiplied by 2 ** SCALE.
BEGIN, END, DONE, SCALE = range(4)
_RESCALE_BITS = 32


@kernel
def floats(rows: int, width: int) -> np.ndarray:
    return aligned_bytes(4 * rows * width).view(np.float32).reshape(rows, width)


@kernel
def places(n_columns: int) -> np.ndarray:
    """Where each column lies in a striped row, for the model and the padding that fills its last vector."""
    depth = -(-n_columns // LANES)
    result = np.empty(depth * LANES, np.int64)
    for lane in range(LANES):
        for vector in range(depth):
            result[lane * depth + vector] = vector * LANES + lane
    return result


@kernel
def striped(model: np.ndarray, mirrored: bool) -> np.ndarray:
    """By field and place. A mirrored model's places are those of the plain one, backwards."""
    place = places(len(model))
    table = floats(FIELDS, len(place))
    table[:] = 0
    for column in range(len(model)):
        at = len(place) - 1 - place[column] if mirrored else place[column]
        for field in range(MATCH if mirrored else FIELDS):
            table[field, at] = model[column, field]
        if mirrored:
            table[ENTRY, at], table[EXIT, at] = model[column, EXIT], model[column, ENTRY]
            for field in range(MATCH, FIELDS * (column > 0)):
                opposite = DELETE + STOP_DELETING - field if field >= DELETE else field
                table[field, at] = model[column - 1, opposite]
    return table


@inlined
def moving_on(length: int, several: bool) -> float:
    """The chance of leaving the residues between domains, in a sequence of this length."""
    return (2 + several) / (length + 2 + several)


@kernel
def forward(
    table: np.ndarray, codes: np.ndarray, length: int, several: bool, cells: np.ndarray, notes: np.ndarray
) -> float:
    """log2 of the weight of `codes`, a part of a sequence of `length`, with one domain or with `several`.

    It fills `notes`. If `cells` has a row for each residue, that gets the weight of arriving at each match.
    """
    width, zero = table.shape[1], fill(0.0)
    scratch = floats(3, width)
    onward, inserting, reach = scratch[0], scratch[1], scratch[2]
    scratch[:] = 0
    # A deletion that enters a lane reaches each of its columns with a fixed weight, so it can be added a row late.
    across = fill(1.0)
    for j in range(0, width, LANES):
        simd.store(reach, j, times(across, simd.load(table, STOP_DELETING * width + j)))
        across = times(across, simd.load(table, KEEP_DELETING * width + j))
    across2 = times(across, simd.shift1(zero, across))
    across4 = times(across2, simd.shift2(zero, across2))
    across8 = times(across4, simd.shift4(zero, across4))

    move = moving_on(length, several)
    before, done, scale, entering = 1.0, 0.0, 0.0, zero
    for i in range(len(codes)):
        begin = (before + done * several) * move
        begins, ends, deleting = fill(begin), zero, zero
        last = plus(simd.load(onward, width - LANES), times(entering, simd.load(reach, width - LANES)))
        diagonal, odds, row = simd.shift1(zero, last), codes[i] * width, min(i, len(cells) - 1) * width
        for j in range(0, width, LANES):
            arriving = plus(diagonal, times(begins, simd.load(table, ENTRY * width + j)))
            simd.store(cells, row + j, arriving)
            matched, inserted = times(arriving, simd.load(table, odds + j)), simd.load(inserting, j)
            ends = plus(ends, times(matched, simd.load(table, EXIT * width + j)))
            diagonal = plus(simd.load(onward, j), times(entering, simd.load(reach, j)))
            gapped = plus(inserted, times(deleting, simd.load(table, STOP_DELETING * width + j)))
            simd.store(onward, j, plus(gapped, times(matched, simd.load(table, MATCH * width + j))))
            inserted = times(inserted, simd.load(table, KEEP_INSERTING * width + j))
            simd.store(inserting, j, plus(inserted, times(matched, simd.load(table, INSERT * width + j))))
            deleting = times(deleting, simd.load(table, KEEP_DELETING * width + j))
            deleting = plus(deleting, times(matched, simd.load(table, DELETE * width + j)))
        deleting = plus(deleting, times(across, simd.shift1(zero, deleting)))
        deleting = plus(deleting, times(across2, simd.shift2(zero, deleting)))
        deleting = plus(deleting, times(across4, simd.shift4(zero, deleting)))
        entering = simd.shift1(zero, plus(deleting, times(across8, simd.shift8(zero, deleting))))
        # After a domain, half of the weight goes on to another.
        end = _total(ends) * (0.5 if several else 1.0)
        before, done = before * (1 - move), done * (1 - move) + end
        notes[i, BEGIN], notes[i, END], notes[i, DONE], notes[i, SCALE] = begin, end, done, scale
        if end > 2.0**_RESCALE_BITS:
            down = 2.0**-_RESCALE_BITS
            before, done, scale, entering = (
                before * down,
                done * down,
                scale + _RESCALE_BITS,
                times(entering, fill(down)),
            )
            for j in range(0, 2 * width, LANES):
                simd.store(scratch, j, times(simd.load(scratch, j), fill(down)))
    return scale + np.log2(done * move)


@inlined
def _total(vector: object) -> float:
    vector = plus(vector, simd.shift8(vector, vector))
    vector = plus(vector, simd.shift4(vector, vector))
    vector = plus(vector, simd.shift2(vector, vector))
    return first(plus(vector, simd.shift1(vector, vector)))


@kernel
def model_from(odds: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """From each column's odds, and HMMER's seven transitions for the beginning and for each column."""
    size = len(odds)
    model, starts, deleted_exit = np.zeros((size, ROW), np.float32), 0.0, 0.0
    # The chance that a whole alignment matches each column. pyhmmer's match_occupancy writes past its array.
    occupancy, matched = np.empty(size), 1.0
    for k in range(size):
        mm, mi, _, _, _, dm, _ = steps[k]
        occupancy[k] = matched = matched * (mm + mi) + (1 - matched) * dm
        starts += matched * (size - k)
    for k in range(size - 1, -1, -1):
        row, (mm, mi, md, im, ii, dm, dd) = model[k], steps[k + 1]
        for code in range(UNKNOWN + 1):
            row[code] = odds[k, code]
        if k < size - 1:
            row[MATCH], row[INSERT], row[KEEP_INSERTING] = mm, mi * im, ii
            row[DELETE], row[KEEP_DELETING], row[STOP_DELETING] = md, dd, dm
        # An alignment may also end in a deletion.
        row[ENTRY], row[EXIT], deleted_exit = occupancy[k] / starts, 1 + md * deleted_exit, 1 + dd * deleted_exit
    return model
