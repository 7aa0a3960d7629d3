"""The end of step 8: the members of the most promising candidates are the next round's segments."""

from collections.abc import Iterator

import numpy as np

from everestdb.kernels.members import choose, thin_out
from everestdb.stages.contract import Output, Step
from everestdb.stages.pool import Pool
from everestdb.stages.rounds.cut import MIN_SEED_SCORE
from everestdb.stages.working import stored, working

ALIKE = 0.8  # Candidates that share this much of their ends and members count once.
DEPTH = 6  # About this many candidates over any stretch.


def reseed(step: Step) -> Iterator[Output]:
    pool = Pool.read(step, working(step).sequences)
    scores, sizes = pool.candidates["seed_score"].to_numpy(), pool.members.sizes
    order = np.argsort(-scores * np.log(sizes + 2), kind="stable")
    order = thin_out(pool.members, order[(scores[order] >= MIN_SEED_SCORE) & (sizes[order] >= 3)], 4 * DEPTH)
    distinct = order[choose(pool.members, order, False, ALIKE, ALIKE)[order]]
    yield "segments", stored(pool.members_of(thin_out(pool.members, distinct, DEPTH), "origin_id"))
