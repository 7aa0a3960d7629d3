"""A small convolutional network that reads the evidence along a model, and gives the chances of domain ends.

Each layer looks twice as far as the last, so an end is judged with 250 columns either side in view. It has 50,000
weights, which is too few to need a library for deep learning.
"""

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

DILATIONS = (1, 2, 4, 8, 16, 32, 1)
WIDTH = 48
BINS_AT_A_TIME = 2048  # So many stay in the processor's cache.

Weights = list[np.ndarray]  # A matrix for the input, each dilation and the output. Its last row is the bias.


class Batch(NamedTuple):
    """The bins of several models, end to end."""

    inputs: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, models: Sequence[np.ndarray]) -> "Batch":
        return cls(np.concatenate(models, dtype=np.float32), np.array([len(bins) for bins in models]))

    def taps(self) -> Iterator[np.ndarray]:
        """For each layer: by bin, the three that it reads. Past its own model's ends it reads a last, blank one."""
        here, stops = np.arange(len(self.inputs)), np.repeat(np.cumsum(self.sizes), self.sizes)
        starts = stops - np.repeat(self.sizes, self.sizes)
        for reach in DILATIONS:
            left, right = (
                np.where(here - reach >= starts, here - reach, -1),
                np.where(here + reach < stops, here + reach, -1),
            )
            yield np.column_stack([left, here, right])


def chances(stored: bytes, models: Sequence[np.ndarray]) -> np.ndarray:
    """By bin, of all the models end to end, and output."""
    weights, ends = from_bytes(stored), np.cumsum([len(bins) for bins in models])
    edges = np.unique([0, *np.searchsorted(ends, range(BINS_AT_A_TIME, ends[-1], BINS_AT_A_TIME)), len(models)])
    parts = (Batch.of(models[first:last]) for first, last in pairwise(edges))
    return np.concatenate([forward(weights, part)[0] for part in parts])


def forward(weights: Weights, batch: Batch) -> tuple[np.ndarray, list[np.ndarray]]:
    """The chances, and what each matrix was multiplied with."""
    seen = [batch.inputs]
    hidden = _times(seen[-1], weights[0])
    for matrix, taps in zip(weights[1:-1], batch.taps(), strict=True):
        seen.append(_gathered(np.maximum(hidden, 0), taps))
        hidden += _times(seen[-1], matrix)
    seen.append(np.maximum(hidden, 0))
    return 0.5 + 0.5 * np.tanh(_times(seen[-1], weights[-1]) / 2), seen


def gradients(weights: Weights, batch: Batch, targets: np.ndarray, importance: np.ndarray) -> Weights:
    """Of the cross-entropy, summed with these importances."""
    predicted, seen = forward(weights, batch)
    error = (predicted - targets) * importance
    result = [_of_matrix(seen[-1], error)]
    error = error @ weights[-1][:-1].T * (seen[-1] > 0)
    for matrix, taps, inputs in reversed(list(zip(weights[1:-1], batch.taps(), seen[1:-1], strict=True))):
        result.append(_of_matrix(inputs, error))
        turned = matrix[:-1].reshape(3, WIDTH, WIDTH)[::-1].transpose(0, 2, 1).reshape(-1, WIDTH)
        error += _gathered(error, taps) @ turned * (inputs[:, WIDTH : 2 * WIDTH] > 0)
    return [_of_matrix(seen[0], error), *reversed(result)]


def untrained(n_inputs: int, n_outputs: int, generator: np.random.Generator) -> Weights:
    shapes = [(n_inputs, WIDTH), *[(3 * WIDTH, WIDTH)] * len(DILATIONS), (WIDTH, n_outputs)]
    matrices = (generator.normal(0, 0.5 / np.sqrt(rows), (rows, columns)) for rows, columns in shapes)
    return [np.vstack([matrix, 0 * matrix[0]], dtype=np.float32) for matrix in matrices]


def to_bytes(weights: Weights) -> bytes:
    stream = io.BytesIO()
    for matrix in weights:
        np.save(stream, matrix)
    return stream.getvalue()


@lru_cache(4)
def from_bytes(stored: bytes) -> Weights:
    stream = io.BytesIO(stored)
    return [np.load(stream) for _ in range(len(DILATIONS) + 2)]


def _times(values: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    product = values @ matrix[:-1]
    product += matrix[-1]
    return product


def _of_matrix(values: np.ndarray, error: np.ndarray) -> np.ndarray:
    return np.vstack([values.T @ error, np.ones(len(error), error.dtype) @ error])


def _gathered(values: np.ndarray, taps: np.ndarray) -> np.ndarray:
    return np.take(np.vstack([values, 0 * values[0]]), taps, axis=0, mode="wrap").reshape(len(values), -1)
