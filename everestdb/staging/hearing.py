"""The best candidates over each stretch, described among their rivals, for the stage that picks and for training."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels import overlaps
from everestdb.kernels.chains import regrets
from everestdb.kernels.members import Members, thin_out
from everestdb.staging.contract import Step, parameter, parameters
from everestdb.staging.pool import POOL_TABLES, Pool
from everestdb.staging.sequences import WORKING_TABLES, working

HEARING_TABLES = (*WORKING_TABLES, *POOL_TABLES)
SAMPLE = 12  # Members by which a large candidate is compared.
AT_A_TIME = 4096
_NOT_FEATURES = ("round", "model_id", "first_column", "last_column", "first_member")


@parameters("pick")
class Listening:
    min_score: float = parameter(0.06, "A candidate with a lower score is not heard.", most=1)
    depth: int = parameter(40, "Candidates heard over any stretch. More seldom change the verdict.", least=1)


class Hearing(NamedTuple):
    pool: Pool  # Of those heard alone.
    filed: overlaps.Filed
    features: pl.DataFrame

    @classmethod
    def of(cls, step: Step, listening: Listening) -> "Hearing | None":
        pool = Pool.read(step, working(step).sequences)
        scores, family_scores = (pool.candidates[name].to_numpy() for name in ("score", "family_score"))
        order = np.argsort(-merit(scores, family_scores, pool.members), kind="stable")
        heard = thin_out(pool.members, order[scores[order] >= listening.min_score], listening.depth)
        if not len(heard):
            return None
        pool = pool._replace(candidates=pool.candidates[heard], members=pool.members.only(heard))
        filed, scores = overlaps.file_stretches(pool.members, step.spill.zeros), scores[heard].astype(np.float64)
        batches = np.split(np.arange(len(heard)), range(AT_A_TIME, len(heard), AT_A_TIME))
        company = np.concatenate(list(step.map(_company, batches, pool.members, filed, scores)))
        features = pool.candidates.drop(_NOT_FEATURES).with_columns(
            *pl.DataFrame(company, overlaps.FIELDS, orient="row"),
            length=pool.candidates["last_column"] - pool.candidates["first_column"],
            regret=regrets(pool.members, filed, scores, 0.0),
            regret_by_length=regrets(pool.members, filed, scores, 1.0),
        )
        return cls(pool, filed, features.cast(pl.Float32))


def merit(scores: np.ndarray, family_scores: np.ndarray, members: Members) -> np.ndarray:
    """A logarithm. Of two candidates that are equally likely, the larger explains more."""
    return np.log(scores**1.5 * (family_scores + 0.03)) + 1.7 * np.log(np.log(members.sizes + 2))


def _company(candidates: np.ndarray, members: Members, filed: overlaps.Filed, scores: np.ndarray) -> np.ndarray:
    return overlaps.company(members, filed, scores, candidates, SAMPLE).astype(np.float32)
