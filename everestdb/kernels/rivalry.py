"""Which stretches are left when each gives way to those before it."""

import numpy as np

from everestdb.kernels.compiler import kernel


@kernel
def unbeaten(groups: np.ndarray, kinds: np.ndarray, starts: np.ndarray, stops: np.ndarray, share: float) -> np.ndarray:
    """A stretch is beaten by one of its group and of another kind that has more than `share` of the shorter."""
    stays, first = np.ones(len(groups), np.bool_), 0
    for one in range(len(groups)):
        first = first if groups[first] == groups[one] else one
        for other in range(first, one):
            shared = min(stops[one], stops[other]) - max(starts[one], starts[other])
            shorter = min(stops[one] - starts[one], stops[other] - starts[other])
            if stays[other] and kinds[other] != kinds[one] and shared > share * shorter:
                stays[one] = False
                break
    return stays
