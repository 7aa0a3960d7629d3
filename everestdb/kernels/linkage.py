"""Average linkage over a sparse graph, by chains of nearest neighbours. A missing edge counts as zero."""

import numpy as np

from everestdb.kernels.compiler import kernel


@kernel
def add_edges(
    ones: np.ndarray,
    others: np.ndarray,
    values: np.ndarray,
    places: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
) -> None:
    """List each edge from both its ends. places[k] is where leaf k's next edge goes."""
    for edge in range(len(ones)):
        for leaf, neighbour in ((ones[edge], others[edge]), (others[edge], ones[edge])):
            neighbours[places[leaf]], weights[places[leaf]] = neighbour, values[edge]
            places[leaf] += 1


@kernel
def average_linkage(
    offsets: np.ndarray, neighbours: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(parent or -1, leaves, summed weight between its two children) of each node: the leaves, then the merges.

    Leaf k has edges offsets[k] to offsets[k + 1], and each edge is listed from both ends. The edges are overwritten.
    """
    n_leaves = len(offsets) - 1
    parents, owners = np.full(2 * n_leaves, -1), np.arange(2 * n_leaves)
    sizes, between = np.ones(2 * n_leaves, np.int64), np.zeros(2 * n_leaves)
    others = [neighbours[offsets[leaf] : offsets[leaf + 1]] for leaf in range(n_leaves)]
    sums = [weights[offsets[leaf] : offsets[leaf + 1]] for leaf in range(n_leaves)]
    slots, chain = np.full(2 * n_leaves, -1), np.empty(2 * n_leaves, np.int64)
    seed = 0
    while seed < len(others):
        chain[0], length = seed, parents[seed] < 0
        seed += 1
        while length:
            node = chain[length - 1]
            count = _gather(node, others[node], sums[node], owners, slots)
            others[node], sums[node] = others[node][:count], sums[node][:count]
            previous = chain[length - 2] if length > 1 else -1
            nearest, best, weight = -1, 0.0, 0.0
            for k in range(count):
                other = others[node][k]
                # Sums differ in their last digits between the two ends; the margin keeps a chain from circling.
                similarity = sums[node][k] / sizes[other] * (1 + 1e-9 * (other == previous))
                if similarity > best:
                    nearest, best, weight = other, similarity, sums[node][k]
            if nearest < 0:
                length -= 1
            elif nearest != previous:
                chain[length] = nearest
                length += 1
            else:
                merged = len(others)
                parents[node] = parents[previous] = owners[node] = owners[previous] = merged
                sizes[merged], between[merged] = sizes[node] + sizes[previous], weight
                others.append(np.concatenate((others[node], others[previous])))
                sums.append(np.concatenate((sums[node], sums[previous])))
                others[node] = others[previous] = neighbours[:0]
                sums[node] = sums[previous] = weights[:0]
                length -= 2
    return parents[: len(others)], sizes[: len(others)], between[: len(others)]


@kernel
def _gather(node: int, others: np.ndarray, sums: np.ndarray, owners: np.ndarray, slots: np.ndarray) -> int:
    """Rewrite a node's edges in place, one to each cluster as it now stands, and count them."""
    count = 0
    for k in range(len(others)):
        other = others[k]
        while owners[other] != other:
            owners[other] = owners[owners[other]]
            other = owners[other]
        if other == node:
            continue
        if slots[other] < 0:
            slots[other], others[count], sums[count] = count, other, sums[k]
            count += 1
        else:
            sums[slots[other]] += sums[k]
    for k in range(count):
        slots[others[k]] = -1
    return count


@kernel
def first_leaves(parents: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Where each node starts when the leaves are laid out so that every node is one run of them."""
    first, used = np.empty(len(parents), np.int64), np.zeros(len(parents), np.int64)
    laid = 0
    for node in range(len(parents) - 1, -1, -1):
        if parents[node] < 0:
            first[node] = laid
            laid += sizes[node]
        else:
            first[node] = first[parents[node]] + used[parents[node]]
            used[parents[node]] += sizes[node]
    return first


@kernel
def subtree_sums(parents: np.ndarray, values: np.ndarray) -> np.ndarray:
    totals = values.copy()
    for node, parent in enumerate(parents):
        if parent >= 0:
            totals[parent] += totals[node]
    return totals
