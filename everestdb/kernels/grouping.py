"""Segments into groups on each sequence, and the similarities that the groups inherit."""

import numpy as np

from everestdb.kernels.compiler import kernel


@kernel
def overlap_groups(sequences: np.ndarray, starts: np.ndarray, stops: np.ndarray, min_overlap: float) -> np.ndarray:
    """A group number for each segment. Segments come by sequence, the most trusted first."""
    groups, leaders = np.empty(len(starts), np.int32), np.empty(len(starts), np.int64)
    first_group = n_groups = 0
    for i in range(len(starts)):
        if i and sequences[i] != sequences[i - 1]:
            first_group = n_groups
        groups[i], best = n_groups, min_overlap
        for group in range(first_group, n_groups):
            start, stop = starts[leaders[group]], stops[leaders[group]]
            shared, spanned = min(stop, stops[i]) - max(start, starts[i]), max(stop, stops[i]) - min(start, starts[i])
            if shared >= best * spanned:
                groups[i], best = group, shared / spanned
        if groups[i] == n_groups:
            leaders[n_groups] = i
            n_groups += 1
    return groups


@kernel
def least_depths(sequences: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """For each segment, the fewest segments over any of five points along it. Segments come by sequence."""
    depths, first = np.empty(len(starts), np.int32), 0
    for last in range(1, len(starts) + 1):
        if last == len(starts) or sequences[last] != sequences[first]:
            changes = np.zeros(stops[first:last].max() + 1, np.int32)
            for i in range(first, last):
                changes[starts[i]] += 1
                changes[stops[i]] -= 1
            depth = np.cumsum(changes)
            for i in range(first, last):
                depths[i] = len(starts)
                for point in range(5):
                    depths[i] = min(depths[i], depth[starts[i] + (stops[i] - starts[i]) * (3 + 4 * point) // 22])
            first = last
    return depths
