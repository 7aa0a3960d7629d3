"""The end of step 8: the members of the most promising candidates are the next round's segments."""

from collections.abc import Iterator

import numpy as np

from everestdb.kernels.members import choose, thin_out
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.pool import POOL_TABLES, Pool
from everestdb.staging.sequences import WORKING_TABLES, working


@parameters("reseed")
class Seeding:
    min_score: float = parameter(0.12, "A candidate with a lower seed score seldom leads to a better model.", most=1)
    min_members: int = parameter(3, "A pair adds nothing to the alignment that found it.")
    alike: float = parameter(0.8, "Candidates that share this much of their ends and members count once.", most=1)
    depth: int = parameter(6, "Candidates over any stretch: enough for rival views of it.", least=1)


@stage(reads=[*WORKING_TABLES, *POOL_TABLES], writes=["segments"])
def reseed(step: Step, seeding: Seeding) -> Iterator[Output]:
    pool = Pool.read(step, working(step).sequences)
    scores, sizes = pool.candidates["seed_score"].to_numpy(), pool.members.sizes
    order = np.argsort(-scores * np.log(sizes + 2), kind="stable")
    order = thin_out(
        pool.members,
        order[(scores[order] >= seeding.min_score) & (sizes[order] >= seeding.min_members)],
        4 * seeding.depth,
    )
    distinct = order[choose(pool.members, order, False, seeding.alike, seeding.alike)[order]]
    yield "segments", pool.members_of(thin_out(pool.members, distinct, seeding.depth), "origin_id")
