"""From places on a protein to the query's columns, along an alignment's path."""

import numpy as np

from everestdb.kernels.compiler import kernel
from everestdb.kernels.paths import Paths


@kernel
def columns_at(paths: Paths, which: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The first column of alignment which[k] that faces each of positions[k] or a later one.

    Beyond its ends an alignment continues on its diagonals, so a column may lie outside the query.
    """
    columns = np.empty(positions.shape, np.int32)
    for index, path in enumerate(which):
        runs = paths.runs[paths.offsets[path] : paths.offsets[path + 1]]
        for place, wanted in enumerate(positions[index]):
            ahead, column = wanted - paths.starts[path], paths.first_columns[path]
            for k, run in enumerate(runs):
                if ahead <= 0:
                    break
                if k % 2 == 0:
                    ahead, column = ahead - min(run, ahead), column + min(run, ahead)
                elif run > 0:
                    ahead = max(0, ahead - run)
                else:
                    column -= run
            columns[index, place] = column + ahead
    return columns


@kernel
def identities(paths: Paths, residues: np.ndarray, queries: np.ndarray, origins: np.ndarray) -> np.ndarray:
    """The identical pairs of each alignment, whose query starts at queries[origins[k]]."""
    counts = np.zeros(len(origins), np.int64)
    for path, origin in enumerate(origins):
        position, column = paths.starts[path], origin + paths.first_columns[path]
        for k, run in enumerate(paths.runs[paths.offsets[path] : paths.offsets[path + 1]]):
            for i in range(0 if k % 2 else run):
                counts[path] += residues[position + i] == queries[column + i]
            position, column = position + max(0, run), column + (max(0, -run) if k % 2 else run)
    return counts
