"""The three XGBoost models of the selector: domain ends, candidates and confidence. The only import of xgboost."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xgboost

# With a reference, each known family is judged by boosters that never saw its clan: otherwise the next booster
# would learn to trust them too much. Fold 0 stands for no known family, and its booster sees them all.
N_FOLDS = 3
SHIPPED_ROUNDS = 3

_COMMON = {"objective": "binary:logistic", "nthread": 1, "max_bin": 64}
SETTINGS: dict[str, tuple[int, dict[str, Any]]] = {
    "ends": (160, {"max_depth": 8, "eta": 0.08, "min_child_weight": 30, "colsample_bynode": 0.15, "lambda": 20}),
    "candidates": (200, {"max_depth": 7, "eta": 0.06, "min_child_weight": 3, "colsample_bynode": 0.25, "lambda": 10}),
    "confidence": (120, {"max_depth": 2, "eta": 0.06, "min_child_weight": 8, "monotone_constraints": (1, 1, 1, 0)}),
}


class Examples(NamedTuple):
    features: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    folds: np.ndarray

    def only(self, rows: np.ndarray) -> "Examples":
        return Examples(*(part[rows] for part in self))


def train(fold: int, name: str, feature_names: Sequence[str], examples: Examples) -> bytes:
    features, targets, weights, _ = examples.only(examples.folds != fold) if fold else examples
    n_trees, settings = SETTINGS[name]
    matrix = xgboost.QuantileDMatrix(
        features, targets, weight=weights, feature_names=list(feature_names), max_bin=64, nthread=1
    )
    return bytes(xgboost.train(_COMMON | settings, matrix, n_trees).save_raw("ubj"))


def shipped(name: str, round: int) -> bytes:
    return shipped_file(name, round).read_bytes()


def shipped_file(name: str, round: int) -> Path:
    return Path(__file__).with_name(file_name(name, min(round, SHIPPED_ROUNDS)))


def file_name(name: str, round: int) -> str:
    return f"{name}_{round}.ubj"


@lru_cache(2 * (N_FOLDS + 1))
def _parsed(booster: bytes) -> xgboost.Booster:
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(booster))


def predict(
    boosters: Sequence[bytes], feature_names: Sequence[str], features: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """By row and target. Each row is judged by the booster of its fold."""
    result = np.empty((len(features), 0), np.float32)
    for fold in np.unique(folds):
        booster = _parsed(boosters[fold])
        if booster.feature_names != list(feature_names):
            raise ValueError("This selector was trained on other features.")
        rows = folds == fold
        values = booster.inplace_predict(features if rows.all() else features[rows], validate_features=False).reshape(
            rows.sum(), -1
        )
        if not result.size:
            result = np.empty((len(features), values.shape[1]), np.float32)
        result[rows] = values
    return result
