"""A few of a sequence's homologues that are unlike it and unlike one another."""

import numpy as np

from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import ABSENT

SHORTEST_GAIN = 20  # Columns that a row must have to itself, or must deepen.


@kernel
def _is_copy(row: np.ndarray, other: np.ndarray, max_identity: float) -> bool:
    shared = same = beyond = 0
    for column in range(len(row)):
        a, b = row[column], other[column]
        shared += (a < UNKNOWN) & (b < UNKNOWN)
        same += (a < UNKNOWN) & (a == b)
        beyond += (a != ABSENT) & (b == ABSENT)
    return beyond < SHORTEST_GAIN and same > max_identity * shared


@kernel
def diverse(query: np.ndarray, cells: np.ndarray, depth: int, max_identity: float) -> np.ndarray:
    """The rows, taken in order, that cover a stretch which fewer than `depth` do, and copy no row taken before."""
    taken, count = np.empty(len(cells), np.int64), 0
    covering = np.zeros(len(query), np.int64)
    for index, row in enumerate(cells):
        gain = 0
        for column in range(len(row)):
            gain += (row[column] < UNKNOWN) & (covering[column] < depth)
        is_wanted = gain >= SHORTEST_GAIN and not _is_copy(row, query, max_identity)
        for earlier in taken[:count]:
            is_wanted = is_wanted and not _is_copy(row, cells[earlier], max_identity)
        if is_wanted:
            taken[count], count = index, count + 1
            for column in range(len(row)):
                covering[column] += row[column] != ABSENT
    return taken[:count]
