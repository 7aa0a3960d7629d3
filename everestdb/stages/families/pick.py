"""Step 9: from the candidates of all rounds, one for each stretch, and the best of those that see it otherwise."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb import trained
from everestdb.engine.tiling import calibrated, log_odds
from everestdb.kernels.chains import regrets
from everestdb.kernels.members import choose
from everestdb.selector import boosters
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.hearing import HEARING_TABLES, Hearing, Listening, merit
from everestdb.staging.keeping import Keeping
from everestdb.staging.sequences import beyond_chance


@parameters("pick")
class Picking:
    regret_weight: float = parameter(
        3.0, "How much it counts against a candidate that its proteins could be divided better without it."
    )
    min_worth: float = parameter(
        0.1, "A candidate with a lower score is so seldom right that a blank is better.", most=1
    )
    min_family_score: float = parameter(
        0.2, "A pick with a lower one is a few members of a larger family, which will find them itself.", most=1
    )
    small_family: int = parameter(20, "Past this size the family score may be lower in proportion.", least=1)
    max_taken: float = parameter(0.5, "A candidate goes when better ones have more than this share of it.", most=1)
    min_alternative_score: float = parameter(
        0.3, "A view that lost must be this likely to be kept as an alternative family.", most=1
    )


def family_traits(picks: pl.DataFrame) -> pl.DataFrame:
    return picks.select(log_odds(pl.col("score", "family_score")), size=pl.col("n_members").log())


@stage(
    reads=[*HEARING_TABLES, "segments", "selectors", "refitted_scores"],
    writes=["picks", "pick_members"],
    trained=lambda round: [trained.choice_file(), trained.confidence_file()],
)
def pick(step: Step, listening: Listening, picking: Picking, keeping: Keeping) -> Iterator[Output]:
    if not (hearing := Hearing.of(step, listening)):
        return
    pool, members, refitted = hearing.pool, hearing.pool.members, step.read("refitted_scores")
    booster, *_ = *step.read("refitted_choice")["booster"], trained.choice_file().read_bytes()
    chances = refitted.to_numpy() if len(refitted) else boosters.predict(booster, hearing.features)
    scores, family_scores = np.ascontiguousarray(chances.T, np.float64)
    regret = regrets(members, hearing.filed, scores, 0.0)
    order = np.argsort(picking.regret_weight * regret - merit(scores, family_scores, members), kind="stable")
    order = order[keeping.worth(scores, members.sizes)[order] >= picking.min_worth]
    picked = order[choose(members, order, True, 0.5, picking.max_taken)[order]]
    wholeness = family_scores * np.maximum(1, members.sizes / picking.small_family)
    picked = picked[wholeness[picked] >= picking.min_family_score]
    # A model scores its own seeds well even if chance brought them together, so a family needs other evidence too.
    stretches = pool.members_of(picked, "candidate")
    anchored = step.read("anchored", members=stretches, beyond_chance=beyond_chance(pool.sequences))
    picked = picked[anchored["candidate"].to_numpy()]

    is_other_view = (scores[order] * np.sqrt(family_scores[order]) >= picking.min_alternative_score) & ~np.isin(
        order, picked
    )
    views = np.concatenate([picked, order[is_other_view]])
    chosen = np.concatenate([picked, views[choose(members, views, False, 0.5, 0.6)[views] & ~np.isin(views, picked)]])
    picks = pool.candidates[chosen].select(
        *("round", "model_id", "first_column", "last_column", "n_units", "n_members"),
        pick_id=pl.int_range(pl.len()),
        is_alternative=pl.int_range(pl.len()) >= len(picked),
        score=scores[chosen],
        family_score=family_scores[chosen],
    )
    # A refitted judge is calibrated already.
    yield (
        "picks",
        picks.with_columns(confidence=pl.col("score") if len(refitted) else calibrated("family", family_traits(picks))),
    )
    yield "pick_members", pool.members_of(chosen, "pick_id").drop("strength")
