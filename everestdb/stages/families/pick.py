"""Step 9: from the candidates of all rounds, one for each stretch, and the others that describe the same family."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.members import Members, choose, thin_out
from everestdb.kernels.overlaps import Filed, file_stretches
from everestdb.selector import boosters, consensus
from everestdb.selector.labels import GOOD, Verdicts
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.judging import read_reference, stored_or_shipped, train_folds
from everestdb.staging.keeping import Keeping
from everestdb.staging.pool import POOL_TABLES, Pool
from everestdb.staging.sequences import WORKING_TABLES, beyond_chance, working

CONFIDENCE_FEATURES = ("score", "agreement", "agreeing", "n_members")


@parameters("pick")
class Picking:
    min_score: float = parameter(0.04, "A candidate with a lower score is not heard.", most=1)
    depth: int = parameter(40, "Candidates heard over any stretch. More seldom change the verdict.", least=1)
    min_merit: float = parameter(
        0.009, "Below this product of score, size and agreement, a candidate claims no stretch."
    )
    leftover_factor: float = parameter(6.0, "What an add finds among the leftovers must do this many times better.")
    max_other_voters: int = parameter(2, "Models that vote beside a family's leading one.")
    min_alternative_score: float = parameter(
        0.3, "A view that lost must be this likely to be kept as an alternative family.", most=1
    )


@stage(
    reads=[*WORKING_TABLES, *POOL_TABLES, "segments", "reference_domains", "selectors"],
    writes=["picks", "pick_members", "selectors"],
    trained=lambda round: [boosters.shipped_file("confidence", round)],
)
def pick(step: Step, picking: Picking, keeping: Keeping, trains: bool) -> Iterator[Output]:
    sequences = working(step).sequences
    pool = Pool.read(step, sequences)
    # Of two candidates that are equally likely, the larger explains more.
    scores, size_bonus = pool.candidates["score"].to_numpy(), np.log(pool.members.sizes + 2) / 2
    order = np.argsort(-scores * size_bonus, kind="stable")
    heard = thin_out(pool.members, order[scores[order] >= picking.min_score], picking.depth)
    if not len(heard):
        return
    members, scores = pool.members.only(heard), scores[heard]
    batches = np.split(np.arange(len(heard)), range(consensus.AT_A_TIME, len(heard), consensus.AT_A_TIME))
    filed = file_stretches(members, step.spill.zeros)
    agreeing, voting = np.concatenate(list(step.map(consensus.agreement, batches, members, filed, scores))).T
    agreement = agreeing / voting
    order = np.argsort(-scores * agreement**2, kind="stable")
    order = order[(scores * size_bonus[heard] * agreement)[order] >= picking.min_merit]
    picked = order[choose(members, order, True, 0.5, 0.5)[order]]

    features = np.column_stack([scores, agreement, agreeing, members.sizes]).astype(np.float32)
    if trains and (reference := read_reference(step, sequences)):
        verdicts = Verdicts.of(members.only(picked), reference)
        examples = boosters.Examples(features[picked], verdicts.strict >= GOOD, np.ones(len(picked)), verdicts.folds)
        trained = train_folds(step, "confidence", CONFIDENCE_FEATURES, examples.only(verdicts.judged))[:1]
        booster = trained["booster"].to_list()
        yield "selectors", trained
    else:
        booster = stored_or_shipped(step, "confidence")
    confidence = boosters.predict(booster, CONFIDENCE_FEATURES, features, np.zeros(len(features), int))[:, 0]

    # What an add finds among the leftovers has been passed over once already, and must do better.
    bar = keeping.min_confidence * (1 if step.release == 1 else picking.leftover_factor)
    picked = picked[keeping.worth(confidence, members.sizes)[picked] >= bar]
    # A model scores its own seeds well even if chance brought them together, so a family needs other evidence too.
    stretches = pool.members_of(heard[picked], "candidate")
    picked = picked[
        step.read("anchored", members=stretches, beyond_chance=beyond_chance(sequences))["candidate"].to_numpy()
    ]
    others = np.concatenate([picked, order[(scores[order] >= picking.min_alternative_score) & ~np.isin(order, picked)]])
    chosen = np.concatenate(
        [picked, others[choose(members, others, False, 0.5, 0.6)[others] & ~np.isin(others, picked)]]
    )
    described = pool.candidates[heard].with_columns(confidence=confidence)
    leaders = pl.DataFrame({"pick_id": np.arange(len(chosen)), "other": chosen}).with_columns(voter=0)
    sets = pl.concat([leaders, _other_voters(members, filed, picked, described, picking)], how="vertical_relaxed")
    yield "picks", described[sets["other"]].select(
        "round", "model_id", "first_column", "last_column", "confidence",
        pick_id=sets["pick_id"], voter=sets["voter"], is_alternative=sets["pick_id"] >= len(picked),
    )  # fmt: skip
    yield "pick_members", pool.members_of(heard[chosen], "pick_id").drop("strength")


def _other_voters(
    members: Members, filed: Filed, picked: np.ndarray, described: pl.DataFrame, picking: Picking
) -> pl.DataFrame:
    """The best candidates, each of a different model, that have much the same ends and members as a pick."""
    pairs = consensus.relations(members, picked, filed)
    alike = pairs.filter(pl.min_horizontal("overlap", "members_in_other", "other_members_in") >= 0.75)
    # A pick's own model is among its voters, as the rounds made it.
    alike = pl.concat(
        [
            alike.select(pick_id="place", other="other"),
            pl.DataFrame({"pick_id": np.arange(len(picked)), "other": picked}),
        ]
    )
    return (
        alike.hstack(described[alike["other"]].select("round", "model_id", "score"))
        .sort("pick_id", -pl.col("score"), "other")
        .unique(["pick_id", "round", "model_id"], keep="first", maintain_order=True)
        .select("pick_id", "other", voter=pl.int_range(1, pl.len() + 1).over("pick_id"))
        .filter(pl.col("voter") <= picking.max_other_voters)
    )
