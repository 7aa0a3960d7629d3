"""How candidate families lie on one another."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from everestdb.kernels.blocks import grown
from everestdb.kernels.compiler import kernel
from everestdb.kernels.members import CELL, Members

FIELDS = ("place", "other", "n_shared", "inside_other", "other_inside")
MIN_OVERLAP = 0.5  # Of the shorter stretch.


class Filed(NamedTuple):
    """Each stretch under every cell that it touches: cell k has the entries firsts[k] to firsts[k + 1]."""

    firsts: np.ndarray
    entries: np.ndarray  # Start, stop and candidate.


def file_stretches(members: Members, zeros: Callable[..., np.ndarray]) -> Filed:
    """`zeros(length, dtype)` makes room for the entries."""
    counts = np.zeros(members.stops.max() // CELL + 3, np.int64)
    _file(members, counts[2:], np.empty((0, 3), np.int64))
    firsts = np.cumsum(counts)
    entries = zeros(3 * firsts[-1], np.int64).reshape(-1, 3)
    _file(members, firsts[1:], entries)
    return Filed(firsts, entries)


@kernel
def _file(members: Members, next_entries: np.ndarray, entries: np.ndarray) -> None:
    """With no room for entries, it only counts them."""
    for candidate in range(len(members.sizes)):
        for row in range(members.firsts[candidate], members.firsts[candidate] + members.sizes[candidate]):
            for cell in range(members.starts[row] // CELL, (members.stops[row] - 1) // CELL + 1):
                if len(entries):
                    entry = entries[next_entries[cell]]
                    entry[0], entry[1], entry[2] = members.starts[row], members.stops[row], candidate
                next_entries[cell] += 1


@kernel
def overlaps(members: Members, filed: Filed, candidates: np.ndarray, most: int) -> np.ndarray:
    """Rows of FIELDS for these candidates: how many of their stretches each other candidate overlaps, and the
    mean share of either stretch that is in both. A large candidate is judged by `most` of its stretches.
    """
    firsts, entries = filed
    n = len(members.sizes)
    sums, last_row, touched = np.zeros((n, 3)), np.full(n, -1, np.int64), np.empty(n + 1, np.int64)
    found, count = np.empty((1024, len(FIELDS)), np.float32), 0
    for place, candidate in enumerate(candidates):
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
            pair[0], pair[1], pair[2] = place, other, times * size / n_sampled
            pair[3], pair[4] = sums[other, 1] / times, sums[other, 2] / times
            count += other != candidate and pair[2] >= 0.25 * min(size, members.sizes[other])
            sums[other, 0] = sums[other, 1] = sums[other, 2] = 0
            last_row[other] = -1
    return found[:count]
