"""Candidate families against known domains, by the rules of `everestdb evaluate`."""

from typing import NamedTuple

import numpy as np

from everestdb.kernels.compiler import kernel
from everestdb.kernels.members import Members
from everestdb.rules import FITS, TOUCHES


class Known(NamedTuple):
    """Known domains in packed positions, by start. `reach` is the running maximum of their stops."""

    starts: np.ndarray
    stops: np.ndarray
    reach: np.ndarray
    families: np.ndarray
    sizes: np.ndarray


@kernel
def best_matches(members: Members, known: Known) -> np.ndarray:
    """For each candidate: its best known family or -1, their shared domains, all that it met, and the mean overlap.

    Domains meet by the strict rule.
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
                if overlap >= 0.5:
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


@kernel
def placings(members: Members, known: Known, is_repeat: np.ndarray) -> np.ndarray:
    """For each candidate: its members that lie on known domains, those that place one, and the family of most of them.

    A member that is one of several units in a known repeat counts as placing it, if such units cover it.
    """
    result, lying_on = np.zeros((len(members.sizes), 3), np.int64), np.zeros(len(known.sizes), np.int64)
    covered, owner = np.zeros((len(known.starts), 2), np.int64), np.full(len(known.starts), -1)
    placed_by = np.full(len(known.starts), -1)
    for candidate, (first, size) in enumerate(zip(members.firsts, members.sizes)):  # noqa: B905 - numba has no strict.
        units_of, families, leader = np.full(size, -1), np.full(size, -1), -1
        for k in range(size):
            start, stop, on_known, most, places = members.starts[first + k], members.stops[first + k], 0, 0, False
            domain = np.searchsorted(known.starts, stop) - 1
            while domain >= 0 and known.reach[domain] > start:
                shared = max(0, min(stop, known.stops[domain]) - max(start, known.starts[domain]))
                on_known += shared
                if shared >= FITS * (stop - start + known.stops[domain] - known.starts[domain] - shared):
                    places, placed_by[domain] = True, candidate
                if shared > most:
                    most, families[k] = shared, known.families[domain]
                if is_repeat[known.families[domain]] and 2 * shared >= stop - start:
                    if owner[domain] != candidate:
                        owner[domain], covered[domain, 0], covered[domain, 1] = candidate, 0, 0
                    units_of[k] = domain
                    covered[domain, 0] += shared
                    covered[domain, 1] += 1
                domain -= 1
            result[candidate, 0] += on_known >= TOUCHES * (stop - start)
            result[candidate, 1] += places
            units_of[k] = -1 if places else units_of[k]
            if families[k] >= 0:
                lying_on[families[k]] += 1
                leader = families[k] if leader < 0 or lying_on[families[k]] > lying_on[leader] else leader
        for k, domain in enumerate(units_of):
            if domain >= 0 and covered[domain, 1] > 1 and placed_by[domain] != candidate:
                result[candidate, 1] += covered[domain, 0] >= FITS * (known.stops[domain] - known.starts[domain])
            lying_on[families[k]] = 0
        result[candidate, 2] = leader
    return result
