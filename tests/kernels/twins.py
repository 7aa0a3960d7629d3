"""Slow, plain versions of the kernels."""

import itertools

import numpy as np

from everestdb.kernels.profiles import DELETE_OPEN, GAP_EXTEND, INSERT_OPEN


def best_local(rows, codes, allowed=lambda column, position: True, gaps_may_touch=True):
    """Gotoh's recurrences, cell by cell."""
    rows, best = rows.tolist(), 0
    match, inserted, deleted = {}, {}, {}

    def any_state(cell):
        return max(match.get(cell, 0), inserted.get(cell, 0), deleted.get(cell, 0))

    def opening(cell):
        return any_state(cell) if gaps_may_touch else match.get(cell, 0)

    for j, i in itertools.product(range(len(rows)), range(len(codes))):
        if allowed(j, i):
            match[j, i] = max(0, any_state((j - 1, i - 1)) + rows[j][codes[i]])
            inserted[j, i] = max(inserted.get((j, i - 1), 0) - GAP_EXTEND, opening((j, i - 1)) - rows[j][INSERT_OPEN])
            deleted[j, i] = max(deleted.get((j - 1, i), 0) - GAP_EXTEND, opening((j - 1, i)) - rows[j - 1][DELETE_OPEN])
            best = max(best, match[j, i])
    return best


def path_score(rows, codes, column, position, runs):
    rows, total = rows.astype(int), 0
    for k, run in enumerate(map(int, runs)):
        if k % 2 == 0:
            total += sum(rows[column + i, codes[position + i]] for i in range(run))
            column, position = column + run, position + run
        else:
            total -= rows[column - 1, INSERT_OPEN if run > 0 else DELETE_OPEN] + (abs(run) - 1) * GAP_EXTEND
            column, position = column + max(0, -run), position + max(0, run)
    return total, column, position


def best_ungapped(scores):
    best = running = 0
    for score in scores:
        running = max(0, running + int(score))
        best = max(best, running)
    return best


def average_linkage(weights):
    """The set of leaves under every merge, from a full matrix."""
    clusters, merges = [frozenset([leaf]) for leaf in range(len(weights))], set()
    while len(clusters) > 1:
        pairs = itertools.combinations(clusters, 2)
        similarity, a, b = max((weights[np.ix_(list(a), list(b))].mean(), a, b) for a, b in pairs)
        if similarity == 0:
            break
        clusters = [cluster for cluster in clusters if cluster not in (a, b)] + [a | b]
        merges.add(a | b)
    return merges
