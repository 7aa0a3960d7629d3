"""With a reference: the shipped judge of candidates, corrected on the user's known domains and calibrated.

No candidate is judged or calibrated by a model that saw its clan, so `evaluate` on the same reference is fair.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from everestdb.selector import boosters
from everestdb.selector.labels import Reference, Verdicts

N_FOLDS, MIN_CLANS = 3, 10
N_TREES = 40
SETTINGS = {"max_depth": 4, "eta": 0.05, "min_child_weight": 10, "lambda": 20}


class Refitted(NamedTuple):
    chances: np.ndarray
    booster: bytes  # It saw every clan, and is for proteins that are added later.


def refitted(shipped: bytes, features: pl.DataFrame, verdicts: Verdicts, reference: Reference) -> Refitted | None:
    """None if too few clans lie under the candidates."""
    examples = boosters.Examples(features, verdicts.targets()[:, :2], verdicts.weights(reference))
    clans = np.append(reference.clans, "")[verdicts.families]
    if len(set(clans[verdicts.judged])) < MIN_CLANS:
        return None
    booster = boosters.train(examples.only(verdicts.judged), N_TREES, SETTINGS, shipped)
    # A candidate that lies on no known domain has no label to leak.
    chances, labelled = boosters.predict(booster, features), np.flatnonzero(verdicts.families >= 0)
    for split in GroupKFold(N_FOLDS).split(labelled, groups=clans[labelled]):
        taught, judged = (labelled[rows] for rows in split)
        seen = examples.only(np.isin(np.arange(len(clans)), taught) & verdicts.judged)
        own = boosters.predict(boosters.train(seen, N_TREES, SETTINGS, shipped), features)
        calibration = fit_shares(_odds(own[taught, :1]), examples.targets[taught, 0], examples.weights[taught])
        chances[judged] = own[judged]
        chances[judged, 0] = calibration.predict_proba(_odds(own[judged, :1]))[:, 1]
    return Refitted(chances, booster)


def fit_shares(features: np.ndarray, shares: np.ndarray, weights: np.ndarray) -> LogisticRegression:
    """Platt's calibration, for targets that are shares: each row is a success and a failure, weighted."""
    outcomes = np.repeat([True, False], len(shares))
    both = np.concatenate([weights * shares, weights * (1 - shares)])
    return LogisticRegression(max_iter=1000).fit(np.vstack([features, features]), outcomes, both)


def _odds(chances: np.ndarray) -> np.ndarray:
    return np.log(chances / (1 - chances))
