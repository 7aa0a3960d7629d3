"""How candidate families lie on one another."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from everestdb.kernels.compiler import kernel
from everestdb.kernels.members import CELL, Members

# How another candidate's stretch can lie to one's own.
RELATIONS = ("same", "around", "within", "across", "before", "after")
SAME, AROUND, WITHIN, ACROSS, BEFORE, AFTER = range(len(RELATIONS))
FIELDS = (
    *(f"{relation}_{measure}" for relation in RELATIONS for measure in ("share", "best", "size", "extent")),
    *("same_start", "same_stop", "same_members", "larger_same", "heard"),
)
SHARE, BEST, SIZE, EXTENT, N_MEASURES = range(5)
SAME_START, SAME_STOP, SAME_MEMBERS, LARGER_SAME, HEARD = range(N_MEASURES * len(RELATIONS), len(FIELDS))
MOSTLY, BARELY = 0.7, 0.25  # Shares of a stretch.
BESIDE = 40  # Residues.


class Filed(NamedTuple):
    """Each stretch under every cell that it touches: cell k has the entries firsts[k] to firsts[k + 1]."""

    firsts: np.ndarray
    entries: np.ndarray  # Start, stop and candidate.


def file_stretches(members: Members, zeros: Callable[..., np.ndarray]) -> Filed:
    """`zeros(length, dtype)` makes room for the entries."""
    counts = np.zeros(members.stops.max() // CELL + 4, np.int64)
    dtype = np.int32 if members.stops.max() < 2**31 else np.int64
    _file(members, counts[2:], np.empty((0, 3), dtype))
    firsts = np.cumsum(counts)
    entries = zeros(3 * firsts[-1], dtype).reshape(-1, 3)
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
def company(members: Members, filed: Filed, scores: np.ndarray, candidates: np.ndarray, most: int) -> np.ndarray:
    """FIELDS for these candidates, each averaged over up to `most` of its stretches.

    For each relation: its share of the others' scores, the best of them, and the mean log ratio of their numbers of
    members to one's own, and the mean ratio of their lengths.
    """
    firsts, entries = filed
    result, sums, log_sizes = np.zeros((len(candidates), len(FIELDS))), np.empty(len(FIELDS)), np.log(members.sizes)
    for place, candidate in enumerate(candidates):
        n_sampled = min(members.sizes[candidate], most)
        for sample in range(n_sampled):
            row = members.firsts[candidate] + sample * members.sizes[candidate] // n_sampled
            start, stop = members.starts[row], members.stops[row]
            length, lowest = stop - start, (start - BESIDE) // CELL
            sums[:] = 0
            for cell in range(lowest, (stop + BESIDE) // CELL + 1):
                for other_start, other_stop, other in entries[firsts[cell] : firsts[cell + 1]]:
                    shared, other_length = min(stop, other_stop) - max(start, other_start), other_stop - other_start
                    if other == candidate or shared < -BESIDE or max(lowest, other_start // CELL) != cell:
                        continue
                    if shared >= MOSTLY * (length + other_length - shared):
                        relation = SAME
                    elif shared >= MOSTLY * min(length, other_length):
                        relation = AROUND if length < other_length else WITHIN
                    elif shared >= BARELY * min(length, other_length):
                        relation = ACROSS
                    else:
                        relation = BEFORE if other_start < start else AFTER
                    score, ratio, own = scores[other], log_sizes[other] - log_sizes[candidate], N_MEASURES * relation
                    sums[own + SHARE] += score
                    sums[own + BEST] = max(sums[own + BEST], score)
                    sums[own + SIZE] += score * ratio
                    sums[own + EXTENT] += score * other_length / length
                    if relation < BEFORE:
                        sums[HEARD] += score
                        sums[SAME_START] += score * (abs(other_start - start) <= 4 + length / 10)
                        sums[SAME_STOP] += score * (abs(other_stop - stop) <= 4 + length / 10)
                    if relation == SAME:
                        sums[SAME_MEMBERS] += score * (abs(ratio) < BARELY)
                        sums[LARGER_SAME] = max(sums[LARGER_SAME], score * ratio)
            heard = sums[HEARD] + scores[candidate]
            for own in range(0, SAME_START, N_MEASURES):
                sums[own + SIZE] /= sums[own + SHARE] + 0.05
                sums[own + EXTENT] /= sums[own + SHARE] + 0.05
                sums[own + SHARE] /= heard
            for field in range(len(FIELDS)):
                result[place, field] += sums[field] / (heard if SAME_START <= field <= SAME_MEMBERS else 1) / n_sampled
    return result
