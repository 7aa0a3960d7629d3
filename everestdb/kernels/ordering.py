"""Sorting for kernels. numba's own takes six times as long to compile, for each type of key."""

import numpy as np

from everestdb.kernels.compiler import kernel

_RUN = 8


@kernel
def stable_order(keys: np.ndarray) -> np.ndarray:
    """The indices that sort the keys, with equal keys in the order given."""
    size = len(keys)
    order, merged = np.empty(size, np.int64), np.empty(size, np.int64)
    for index in range(size):  # Short runs by insertion.
        place = index
        while place % _RUN and keys[index] < keys[order[place - 1]]:
            order[place], place = order[place - 1], place - 1
        order[place] = index
    width = _RUN
    while width < size:
        for low in range(0, size, 2 * width):
            middle, high = min(low + width, size), min(low + 2 * width, size)
            left, right = low, middle
            for place in range(low, high):
                from_left = right == high or (left < middle and not keys[order[right]] < keys[order[left]])
                merged[place] = order[left if from_left else right]
                left, right = left + from_left, right + 1 - from_left
        order, merged, width = merged, order, 2 * width
    return order
