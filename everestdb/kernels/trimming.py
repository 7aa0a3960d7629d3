"""Cutting alignments back to the stretch that their own scores vouch for."""

import numpy as np

from everestdb.kernels.compiler import kernel
from everestdb.kernels.paths import Paths
from everestdb.kernels.profiles import DELETE_OPEN, GAP_EXTEND, INSERT_OPEN, Profiles


@kernel
def _steps(paths: Paths, path: int, rows: np.ndarray, residues: np.ndarray) -> np.ndarray:
    """For each match of one alignment: its position, column, score, and the cost of the gap just before it."""
    runs = paths.runs[paths.offsets[path] : paths.offsets[path + 1]]
    steps = np.zeros((runs[::2].sum(), 4), np.int64)
    position, column, count = paths.starts[path], paths.first_columns[path], 0
    for k, run in enumerate(runs):
        if k % 2:
            steps[count, 3] += rows[column - 1, INSERT_OPEN if run > 0 else DELETE_OPEN] + (abs(run) - 1) * GAP_EXTEND
            position, column = position + max(0, run), column + max(0, -run)
            continue
        for _ in range(run):
            steps[count, 0], steps[count, 1], steps[count, 2] = position, column, rows[column, residues[position]]
            position, column, count = position + 1, column + 1, count + 1
    return steps


@kernel
def _best_run(steps: np.ndarray, toll: float, barriers: np.ndarray) -> tuple[int, int]:
    """The matches with the highest total when each pays `toll` and its share of the barriers since the last."""
    best, first, last = -np.inf, 0, 0
    total, start = 0.0, 0
    for i in range(len(steps)):
        total -= steps[i, 3]
        for position in range(steps[max(0, i - 1), 0], steps[i, 0]):
            total -= barriers[position + 1]
        if total <= 0:
            total, start = 0.0, i
        total += steps[i, 2] - toll
        if total > best:
            best, first, last = total, start, i + 1
    return first, last


@kernel
def cores(
    paths: Paths, profiles: Profiles, owners: np.ndarray, residues: np.ndarray, barriers: np.ndarray, share: float
) -> np.ndarray:
    """The start and stop, in `residues`, of each alignment's best stretch under a stricter scoring.

    Every match pays this share of the alignment's mean score, and entering a position costs its barrier.
    Alignment k is with profile owners[k].
    """
    found = np.empty((len(owners), 2), np.int64)
    for path, owner in enumerate(owners):
        steps = _steps(paths, path, profiles.rows[profiles.offsets[owner] :], residues)
        first, last = 0, len(steps)
        # A long false end lowers the mean, so the mean is taken again without it.
        for _ in range(2):
            total = 0
            for i in range(first, last):
                total += steps[i, 2] - steps[i, 3]
            first, last = _best_run(steps, share * total / (last - first), barriers)
        found[path, 0], found[path, 1] = steps[first, 0], steps[last - 1, 0] + 1
    return found


@kernel
def clip(paths: Paths, starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The part of each alignment between these places: (start, stop, first and last column), run offsets, and runs.

    An alignment with no match there is left with no runs.
    """
    ends = np.zeros((len(starts), 4), np.int64)
    offsets, runs = np.zeros(len(starts) + 1, np.int64), np.empty_like(paths.runs)
    count = 0
    for path in range(len(starts)):
        position, column = paths.starts[path], paths.first_columns[path]
        own = paths.runs[paths.offsets[path] : paths.offsets[path + 1]]
        for k, run in enumerate(own):
            if k % 2:
                position, column = position + max(0, run), column + max(0, -run)
                continue
            low, high = max(position, starts[path]), min(position + run, stops[path])
            if low < high or (count > offsets[path] and position + run < stops[path]):
                if count == offsets[path]:
                    ends[path, 0], ends[path, 2] = low, column + low - position
                else:
                    runs[count], count = own[k - 1], count + 1
                runs[count], count = high - low, count + 1
                ends[path, 1], ends[path, 3] = high, column + high - position
            position, column = position + run, column + run
        offsets[path + 1] = count
    return ends, offsets, runs[:count]


@kernel
def between_insertions(paths: Paths, shortest: int) -> np.ndarray:
    """The alignment, start and stop of each part that is left when insertions of this length or more are taken out."""
    parts, count = np.empty((len(paths.runs), 3), np.int64), 0
    for path in range(len(paths.starts)):
        start = position = paths.starts[path]
        for k, run in enumerate(paths.runs[paths.offsets[path] : paths.offsets[path + 1]]):
            if k % 2 and run >= shortest:
                parts[count, 0], parts[count, 1], parts[count, 2] = path, start, position
                start, count = position + run, count + 1
            position += max(0, run)
        parts[count, 0], parts[count, 1], parts[count, 2] = path, start, position
        count += 1
    return parts[:count]
