"""Candidate families against known domains, by the rules of `everestdb evaluate`."""

from typing import NamedTuple

import numpy as np

from everestdb.kernels.compiler import kernel
from everestdb.kernels.members import Members


class Known(NamedTuple):
    """Known domains in packed positions, by start. `reach` is the running maximum of their stops."""

    starts: np.ndarray
    stops: np.ndarray
    reach: np.ndarray
    families: np.ndarray
    sizes: np.ndarray


@kernel
def best_matches(members: Members, known: Known, strict: bool) -> np.ndarray:
    """For each candidate: its best known family or -1, their shared domains, all that it met, and the mean overlap.

    Domains meet by the rules of `everestdb evaluate`.
    """
    result = np.zeros((len(members.sizes), 4))
    seen, shared_with = np.full(len(known.starts), -1), np.zeros(len(known.sizes), np.int64)
    overlaps, touched = np.zeros(len(known.sizes)), np.empty(len(known.sizes) + 1, np.int64)
    for candidate in range(len(members.sizes)):
        n_touched = n_met = 0
        for row in range(members.firsts[candidate], members.firsts[candidate] + members.sizes[candidate]):
            start, stop, near, found = members.starts[row], members.stops[row], False, False
            domain = np.searchsorted(known.starts, stop) - 1
            while domain >= 0 and known.reach[domain] > start:
                shared = min(stop, known.stops[domain]) - max(start, known.starts[domain])
                length = known.stops[domain] - known.starts[domain]
                overlap, inside = shared / (stop - start + length - shared), shared >= 0.8 * min(length, stop - start)
                near |= inside
                if overlap >= 0.5 if strict else inside:
                    found, family = True, known.families[domain]
                    if seen[domain] != candidate:
                        seen[domain], touched[n_touched] = candidate, family
                        n_touched += shared_with[family] == 0
                        shared_with[family] += 1
                        overlaps[family] += overlap
                        n_met += 1
                domain -= 1
            n_met += near and not found
        best, row_out = 0.0, result[candidate]
        row_out[0], row_out[2] = -1, n_met
        for family in touched[:n_touched]:
            score = shared_with[family] / (n_met + known.sizes[family] - shared_with[family])
            if score > best:
                best = score
                row_out[0], row_out[1], row_out[3] = family, shared_with[family], overlaps[family] / shared_with[family]
            shared_with[family], overlaps[family] = 0, 0
    return result
