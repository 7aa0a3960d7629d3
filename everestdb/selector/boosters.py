"""The XGBoost models that judge candidates, alone and among their rivals. The only import of xgboost."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import xgboost

_COMMON = {"objective": "binary:logistic", "nthread": 1, "max_bin": 64}


class Examples(NamedTuple):
    features: pl.DataFrame
    targets: np.ndarray
    weights: np.ndarray

    def only(self, rows: np.ndarray) -> "Examples":
        return Examples(self.features.filter(rows), self.targets[rows], self.weights[rows])


def train(examples: Examples, n_trees: int, settings: dict[str, Any], start: bytes | None = None) -> bytes:
    """With `start`, the new trees correct that booster."""
    features, targets, weights = examples
    matrix = xgboost.DMatrix(features.to_numpy(), targets, weight=weights, feature_names=features.columns, nthread=1)
    earlier = bytearray(start) if start else None
    return bytes(xgboost.train(_COMMON | settings, matrix, n_trees, xgb_model=earlier).save_raw("ubj"))


def predict(booster: bytes, features: pl.DataFrame) -> np.ndarray:
    """By row and target."""
    if feature_names(booster) != features.columns:
        raise ValueError("This selector was trained on other features.")
    return _parsed(booster).inplace_predict(features.to_numpy(order="c"), validate_features=False)


def feature_names(booster: bytes) -> list[str]:
    return list(_parsed(booster).feature_names or ())


@lru_cache(8)
def _parsed(booster: bytes) -> xgboost.Booster:
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(booster))
