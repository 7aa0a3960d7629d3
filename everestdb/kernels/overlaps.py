"""How candidate families lie on one another."""

import numpy as np

from everestdb.kernels.blocks import grown
from everestdb.kernels.compiler import kernel
from everestdb.kernels.members import CELL, Members

FIELDS = ("candidate", "other", "n_shared", "inside_other", "other_inside")
MIN_OVERLAP = 0.5  # Of the shorter stretch.


@kernel
def file_stretches(members: Members) -> tuple[np.ndarray, np.ndarray]:
    """(first entry of each cell, entries of start, stop and candidate), each stretch under every cell it touches."""
    firsts = np.zeros(members.stops.max() // CELL + 3, np.int64)
    entries = np.empty((0, 3), np.int64)
    for filling in range(2):
        for candidate in range(len(members.sizes)):
            for row in range(members.firsts[candidate], members.firsts[candidate] + members.sizes[candidate]):
                for cell in range(members.starts[row] // CELL, (members.stops[row] - 1) // CELL + 1):
                    if filling:
                        entry = entries[firsts[cell + 1]]
                        entry[0], entry[1], entry[2] = members.starts[row], members.stops[row], candidate
                    firsts[cell + 2 - filling] += 1
        if not filling:
            firsts = np.cumsum(firsts)
            entries = np.empty((firsts[-1], 3), np.int64)
    return firsts, entries


@kernel
def overlaps(members: Members, firsts: np.ndarray, entries: np.ndarray, low: int, high: int, most: int) -> np.ndarray:
    """Rows of FIELDS for candidates low to high: how many of their stretches each other candidate overlaps, and the
    mean share of either stretch that is in both. A large candidate is judged by `most` of its stretches.
    """
    n = len(members.sizes)
    sums, last_row, touched = np.zeros((n, 3)), np.full(n, -1, np.int64), np.empty(n + 1, np.int64)
    found, count = np.empty((1024, len(FIELDS)), np.float32), 0
    for candidate in range(low, high):
        size, n_touched = members.sizes[candidate], 0
        n_sampled = min(size, most)
        for sample in range(n_sampled):
            row = members.firsts[candidate] + sample * size // n_sampled
            start, stop = members.starts[row], members.stops[row]
            for index in range(firsts[start // CELL], firsts[(stop - 1) // CELL + 1]):
                other_start, other_stop, other = entries[index, 0], entries[index, 1], entries[index, 2]
                shared = min(stop, other_stop) - max(start, other_start)
                if shared >= MIN_OVERLAP * min(stop - start, other_stop - other_start) and last_row[other] != row:
                    touched[n_touched], last_row[other] = other, row
                    n_touched += sums[other, 0] == 0
                    sums[other, 0] += 1
                    sums[other, 1] += shared / (stop - start)
                    sums[other, 2] += shared / (other_stop - other_start)
        if count + n_touched > len(found):
            found = grown(found, count + n_touched)
        for other in touched[:n_touched]:
            times, pair = sums[other, 0], found[count]
            pair[0], pair[1], pair[2] = candidate, other, times * size / n_sampled
            pair[3], pair[4] = sums[other, 1] / times, sums[other, 2] / times
            count += other != candidate and pair[2] >= 0.25 * min(size, members.sizes[other])
            sums[other, 0] = sums[other, 1] = sums[other, 2] = 0
            last_row[other] = -1
    return found[:count]
