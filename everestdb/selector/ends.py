"""What the classifier of domain ends sees at each place along a model."""

from collections.abc import Sequence

import numpy as np

from everestdb.kernels import columns
from everestdb.kernels.tracks import BIN, FLANK_BINS
from everestdb.selector import evidence
from everestdb.selector.searched import Searched

CHANNELS = (*columns.CHANNELS, *evidence.CHANNELS)
_OPPOSITE = {"starts": "stops", "stops": "starts"}
_MIRROR = np.array(
    [CHANNELS.index("_".join(_OPPOSITE.get(word, word) for word in name.split("_"))) for name in CHANNELS]
)
_WHOLE_MODEL = ("side", "columns_behind", "columns_ahead", "n_sure", "diversity")
FEATURES = (*(f"{name}_{window}" for window in range(columns.N_WINDOWS) for name in CHANNELS), *_WHOLE_MODEL)


def n_places(model: Searched) -> int:
    return len(model.bins) - 2 * FLANK_BINS + 1


def end_features(models: Sequence[Searched]) -> np.ndarray:
    """By place (of all the models, end to end), side (start, stop) and FEATURES."""
    sizes = np.array([n_places(model) for model in models], np.int64)
    firsts = np.cumsum(sizes) - sizes
    features = np.empty((sizes.sum(), 2, len(FEATURES)), np.float32)
    for model, first, size in zip(models, firsts, sizes, strict=True):
        columns.end_windows(
            np.ascontiguousarray(model.bins[:, : len(CHANNELS)]), _MIRROR, features[first : first + size]
        )
    behind = np.arange(len(features)) - np.repeat(firsts, sizes)
    distances = BIN * np.stack([behind, np.repeat(sizes - 1, sizes) - behind], axis=1)
    whole_model = {
        "side": (0, 1),
        "columns_behind": distances,
        "columns_ahead": distances[:, ::-1],
        "n_sure": np.repeat([model.n_sure for model in models], sizes)[:, None],
        "diversity": np.repeat([model.diversity for model in models], sizes)[:, None],
    }
    for name, values in whole_model.items():
        features[:, :, FEATURES.index(name)] = values
    return features
