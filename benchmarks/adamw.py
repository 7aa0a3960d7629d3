"""The optimiser of both networks: AdamW, with a short warm-up and then a rate that falls to nothing."""

from collections.abc import Sequence

import numpy as np


class AdamW:
    """It changes the matrices in place. The last row of each is its bias, which does not decay."""

    def __init__(self, weights: Sequence[np.ndarray], n_steps: int, rate: float, decay: float) -> None:
        self._weights, self._n_steps, self._rate, self._decay = weights, n_steps, rate, decay
        self._moments = [np.zeros((2, *matrix.shape), np.float32) for matrix in weights]

    def descend(self, step: int, slopes: Sequence[np.ndarray]) -> None:
        """Steps count from one."""
        rate = self._rate * min(step / 100, 1 - step / self._n_steps)
        for matrix, slope, (first, second) in zip(self._weights, slopes, self._moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            matrix[:-1] *= 1 - rate * self._decay
            matrix -= rate * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
