"""Examples for the network that finds domain ends, and fitting it to them."""

from typing import NamedTuple

import numpy as np
from adamw import AdamW

from everestdb.kernels import columns, cuts
from everestdb.kernels.matching import Known
from everestdb.kernels.tracks import BIN, DEPTH_STEPS
from everestdb.selector import network
from everestdb.selector.searched import CHANNELS, Searched

END_SPREAD = 10  # Residues: how exactly a reference places a domain's end.
NEAR_BINS = 6  # This far outside a known domain, another one's like end is unlikely.
UNBROKEN_BINS = 3
N_FOLDS = 3
N_OUTPUTS = len(cuts.CHANCES)
IMPORTANCE = np.array([1, 1, 0.15, 0.4], np.float32)
# Seen backwards and stretched, a family is harder to learn by heart. The last steps learn how the two ends differ.
DISTORTED_SHARE, WARP = 0.35, 0.15
_OPPOSITE = {"starts": "stops", "stops": "starts", "starting": "stopping", "stopping": "starting"}
_COLUMNS = [
    *CHANNELS,
    *(f"{kind}_{name}" for kind in ("judged", "right") for name in cuts.CHANCES),
    *map(str, range(N_FOLDS)),
]
_MIRROR = [_COLUMNS.index("_".join(_OPPOSITE.get(word, word) for word in name.split("_"))) for name in _COLUMNS]
_BEFORE_BIN = [k for k, name in enumerate(_COLUMNS) if name.endswith(("starting", "stopping"))]
BATCH_BINS, RATE, DECAY = 2048, 4e-3, 0.15


class Example(NamedTuple):
    bins: np.ndarray  # By CHANNELS, how far each output is judged, that times its target, and the share of each fold.
    weight: float


def label_tracks(known: Known, folds: np.ndarray, n_bins: int) -> np.ndarray:
    """Tracks to put after the evidence, so that they are averaged along each model in the same way."""
    judged, right = np.zeros((2, n_bins, N_OUTPUTS), np.uint8)
    judged[:, cuts.INSIDE] = 255
    around = np.arange(-NEAR_BINS, NEAR_BINS + 1)
    in_fold = np.zeros((n_bins, N_FOLDS), np.uint8)
    for start, stop, fold in zip(known.starts, known.stops, folds[known.families], strict=True):
        first, last = start // BIN, stop // BIN
        in_fold[first - UNBROKEN_BINS : last + UNBROKEN_BINS + 1, fold] = 255
        judged[first - NEAR_BINS : last - 1, cuts.STARTING] = judged[
            first + 2 : last + NEAR_BINS + 1, cuts.STOPPING
        ] = 255
        judged[first - UNBROKEN_BINS : last + UNBROKEN_BINS, cuts.UNBROKEN] = right[first:last, cuts.INSIDE] = 255
        right[first + UNBROKEN_BINS : last - UNBROKEN_BINS + 1, cuts.UNBROKEN] = 255
        for output, end in ((cuts.STARTING, start), (cuts.STOPPING, stop)):
            near, spread = end // BIN + around, min(END_SPREAD, (stop - start) / 6)
            bell = 255 * np.exp(-(((near * BIN - end) / spread) ** 2) / 2)
            right[near, output] = np.maximum(right[near, output], bell)
    return np.hstack([judged, np.minimum(right, judged), in_fold])


def example_of(model: Searched) -> Example | None:
    """Stretches count about equally, however many models describe them."""
    own = model.bins[model.bins[:, columns.IN_MODEL] > 0].mean(axis=0)
    n_sure, n_models = np.exp(own[columns.N_SURE]), 2 ** (own[CHANNELS.index("model_track_depth")] * 255 / DEPTH_STEPS)
    weight = min(1, 2 * min(n_sure, 10) / n_models) ** 0.7 * min(n_sure, 6) / 6
    is_labelled = own[len(CHANNELS) + cuts.UNBROKEN] > 0.1
    return Example(model.bins.astype(np.float16), weight) if is_labelled else None


def mirrored(bins: np.ndarray) -> np.ndarray:
    turned = bins[::-1, _MIRROR]
    turned[1:, _BEFORE_BIN] = turned[:-1, _BEFORE_BIN]
    return turned


def warped(bins: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    pace = np.exp(generator.normal() * WARP)
    places = pace * np.cumsum(generator.uniform(0.6, 1.4, int(len(bins) / pace)))
    return bins[np.minimum(places.astype(int), len(bins) - 1)]


def fitted(examples: list[Example], n_steps: int, start: network.Weights | None, unseen: int | None) -> network.Weights:
    """By AdamW, without the labels of one fold. Inputs are scaled to unit spread, and then the first layer is."""
    generator, n_inputs = np.random.default_rng(0), len(CHANNELS)

    def seen(bins: np.ndarray) -> np.ndarray:
        return np.ones(len(bins), np.float32) if unseen is None else np.maximum(0, 1 - 3 * bins[:, unseen - N_FOLDS])

    def seen_share(bins: np.ndarray) -> float:
        return float(np.average(seen(bins), weights=bins[:, n_inputs + cuts.UNBROKEN].astype(np.float32)))

    chances = np.array([weight * (seen_share(bins) > 0.25) for bins, weight in examples], np.float64)
    drawn = iter(generator.choice(len(examples), n_steps * BATCH_BINS // 25 + 2000, p=chances / chances.sum()))
    sample = np.concatenate([examples[next(drawn)].bins[:, :n_inputs] for _ in range(2000)], dtype=np.float64)
    mean, spread = sample.mean(axis=0).astype(np.float32), sample.std(axis=0).astype(np.float32) + 0.01
    weights = network.untrained(n_inputs, N_OUTPUTS, generator)
    if start:
        weights = [np.vstack([start[0][:-1] * spread[:, None], start[0][-1] + mean @ start[0][:-1]]), *start[1:]]
    optimiser = AdamW(weights, n_steps, RATE, DECAY)
    for step in range(1, n_steps + 1):
        models = []
        while sum(map(len, models)) < BATCH_BINS:
            bins = examples[next(drawn)].bins
            if step < DISTORTED_SHARE * n_steps:
                bins = warped(mirrored(bins) if generator.random() < 0.5 else bins, generator)
            models.append(bins)
        bins, sizes = network.Batch.of(models)
        inputs, judged, right, _ = np.split(bins, n_inputs + N_OUTPUTS * np.arange(3), axis=1)
        importance = judged**2 * IMPORTANCE * seen(bins)[:, None] / BATCH_BINS
        batch = network.Batch((inputs - mean) / spread, sizes)
        slopes = network.gradients(weights, batch, right / (judged + 1e-4), importance)
        optimiser.descend(step, slopes)
    scaled = weights[0][:-1] / spread[:, None]
    return [np.vstack([scaled, weights[0][-1] - mean @ scaled]), *weights[1:]]
