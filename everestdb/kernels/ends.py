"""From local alignments to whole domains: distant homologues stop short of the ends, and long insertions split them."""

import numpy as np

from everestdb.kernels.compiler import kernel
from everestdb.kernels.paths import Paths
from everestdb.kernels.profiles import UNITS_PER_BIT

# A domain that has begun is likely to go on, so each column earns a little more than in a search, and gaps cost less.
MATCH_BONUS = np.float32(0.25 * UNITS_PER_BIT)
GAP_OPEN, INSERT_EXTEND, DELETE_EXTEND = (np.float32(bits * UNITS_PER_BIT) for bits in (11, 0.1, 0.3))
MAX_INSERTION = 100  # A longer one could hold another domain.
MIN_ALIGNED = 8  # Fewer columns could not pay for a gap.
_NEVER = np.float32(-1e9)
_MATCH, _INSERT, _DELETE = range(3)


@kernel
def tail(rows: np.ndarray, codes: np.ndarray) -> list[int]:
    """The runs that take an alignment on from its last match, until the columns or the residues are used up.

    Where no likeness is left to follow, it goes straight on.
    """
    n_columns, n_codes = len(rows), min(len(codes), len(rows) + MAX_INSERTION)
    if min(n_columns, n_codes) < MIN_ALIGNED:
        return [min(n_columns, n_codes)]
    cells = np.full((n_columns + 1, n_codes + 1, 3), _NEVER)
    cells[0, 0, _MATCH] = 0
    top, last_i, last_j = _NEVER, 0, 0
    for i in range(n_columns + 1):
        for j in range(n_codes + 1):
            if i and j:
                before = max(cells[i - 1, j - 1, _MATCH], cells[i - 1, j - 1, _INSERT], cells[i - 1, j - 1, _DELETE])
                cells[i, j, _MATCH] = before + rows[i - 1, codes[j - 1]] + MATCH_BONUS
            if j:
                cells[i, j, _INSERT] = max(cells[i, j - 1, _MATCH] - GAP_OPEN, cells[i, j - 1, _INSERT] - INSERT_EXTEND)
            if i:
                cells[i, j, _DELETE] = max(cells[i - 1, j, _MATCH] - GAP_OPEN, cells[i - 1, j, _DELETE] - DELETE_EXTEND)
            if cells[i, j, _MATCH] > top:
                top, last_i, last_j = cells[i, j, _MATCH], i, j
    runs, i, j = [min(n_columns - last_i, len(codes) - last_j)], last_i, last_j
    while i or j:
        i, j = i - 1, j - 1
        runs[-1] += 1
        state, length = int(np.argmax(cells[i, j])), 0
        while state != _MATCH:
            here = cells[i, j, state]
            i, j, length = i - (state == _DELETE), j - (state == _INSERT), length + (1 if state == _INSERT else -1)
            state = _MATCH if here == cells[i, j, _MATCH] - GAP_OPEN else state
        if length:
            runs.append(length)
            runs.append(0)
    runs.reverse()
    return runs


@kernel
def whole_domains(
    rows: np.ndarray, paths: Paths, hits: np.ndarray, bits: np.ndarray, walls: np.ndarray, residues: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Paths]:
    """Which hits stay, and their stops and paths once they reach the model's ends, or their protein's, or each other.

    `hits` has each one's stop and last column, and `walls` where its sequence begins and ends. They come by position.
    Of two that follow each other in the model too, the weaker is left for the stronger to take in.
    """
    kept = [0][:0]
    for hit in range(len(bits)):
        earlier = kept[-1] if kept else 0
        skipped = paths.first_columns[hit] - hits[earlier, 1]
        shorter = min(hits[hit, 1] - paths.first_columns[hit], hits[earlier, 1] - paths.first_columns[earlier])
        inserted = paths.starts[hit] - hits[earlier, 0] - skipped
        if not kept or walls[earlier, 0] != walls[hit, 0] or 4 * skipped < -shorter or inserted > MAX_INSERTION:
            kept.append(hit)
        elif bits[hit] > bits[earlier]:
            kept[-1] = hit
    starts, stops, columns = np.empty((3, len(kept)), np.int64)
    offsets, runs = np.zeros(len(kept) + 1, np.int64), [0][:0]
    for index, hit in enumerate(kept):
        start, first_column, (stop, last_column) = paths.starts[hit], paths.first_columns[hit], hits[hit]
        low, high = max(walls[hit, 0], stops[index - 1] if index else 0), walls[hit, 1]
        if index + 1 < len(kept) and paths.starts[kept[index + 1]] < high:
            room, theirs = paths.starts[kept[index + 1]] - stop, paths.first_columns[kept[index + 1]]
            ours = len(rows) - last_column
            high = stop + max(room - theirs, room * ours // max(1, ours + theirs))
        head = tail(
            rows[:first_column][::-1].copy(),
            residues[max(low, start - first_column - MAX_INSERTION - 1) : start][::-1].copy(),
        )
        rest = tail(rows[last_column:], residues[stop:high])
        for k, run in enumerate(head):
            start, first_column = start - max(0, run), first_column - (max(0, -run) if k % 2 else run)
        for run in rest:
            stop += max(0, run)
        head.reverse()
        runs.extend(head)
        for k, run in enumerate(paths.runs[paths.offsets[hit] : paths.offsets[hit + 1]]):
            runs.append(run + (0 if k else runs.pop()))
        for k, run in enumerate(rest):
            runs.append(run + (0 if k else runs.pop()))
        starts[index], stops[index], columns[index], offsets[index + 1] = start, stop, first_column, len(runs)
    return np.array(kept), stops, Paths(starts, columns, offsets, np.array(runs).astype(np.int16))
