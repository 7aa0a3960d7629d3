"""Whole ways to divide a protein among the candidates' stretches, so that joining and cutting are one decision."""

import numpy as np

from everestdb.kernels.compiler import kernel
from everestdb.kernels.members import CELL, Members
from everestdb.kernels.overlaps import Filed

STEP = 4  # Residues.
GIVE = 10  # A stretch may share one part in this many with each neighbour.


@kernel
def _core(start: int, stop: int) -> tuple[int, int]:
    give = (stop - start) // GIVE
    return (start + give) // STEP, max((start + give) // STEP + 1, (stop - give) // STEP)


@kernel
def _worth(score: float, start: int, stop: int, length_power: float) -> float:
    return score * (stop - start) ** length_power if length_power else score


@kernel
def _best_totals(filed: Filed, scores: np.ndarray, length_power: float, backward: bool) -> np.ndarray:
    """For each step along the packed sequences: the most that stretches before it, or after it, can add up to."""
    firsts, entries = filed
    n_steps, n_cells = CELL // STEP, len(firsts) - 1
    totals, heads = np.zeros(n_cells * n_steps + 2), np.empty(n_steps, np.int64)
    links = np.empty(len(entries), np.int64)
    for cell in range(n_cells - 1, -1, -1) if backward else range(n_cells):
        own = entries[firsts[cell] : firsts[cell + 1]]
        heads[:] = -1
        for index, (start, stop, _) in enumerate(own):
            low, high = _core(start, stop)
            slot = (low if backward else high - 1) - cell * n_steps
            if 0 <= slot < n_steps:
                links[index], heads[slot] = heads[slot], index
        for slot in range(n_steps - 1, -1, -1) if backward else range(n_steps):
            at, index = cell * n_steps + slot + (not backward), heads[slot]
            totals[at] = totals[at + 1 if backward else at - 1]
            while index >= 0:
                start, stop, candidate = own[index]
                low, high = _core(start, stop)
                worth = _worth(scores[candidate], start, stop, length_power)
                totals[at], index = max(totals[at], worth + totals[high if backward else low]), links[index]
    return totals


@kernel
def regrets(members: Members, filed: Filed, scores: np.ndarray, length_power: float) -> np.ndarray:
    """For each candidate: how much less its proteins' best division is worth if it must have the candidate's stretch.

    A stretch is worth its score, times its length to a power. The loss is in units of that factor.
    """
    before, after = (
        _best_totals(filed, scores, length_power, np.bool_(False)),
        _best_totals(filed, scores, length_power, np.bool_(True)),
    )
    result = np.zeros(len(scores))
    for candidate, score in enumerate(scores):
        for row in range(members.firsts[candidate], members.firsts[candidate] + members.sizes[candidate]):
            start, stop = members.starts[row], members.stops[row]
            low, high = _core(start, stop)
            unit = _worth(1.0, start, stop, length_power)
            result[candidate] += ((after[0] - before[low] - after[high]) / unit - score) / members.sizes[candidate]
    return np.round(result, 5)
