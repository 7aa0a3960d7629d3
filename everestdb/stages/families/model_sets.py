"""Step 9: each pick's models. A new one leads, built from the members that confirm one another. Where it would not
find them all among all the sequences, scouts go with it."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from everestdb.engine import search, voting
from everestdb.engine.confirming import confirmed_model
from everestdb.engine.models import build_models
from everestdb.engine.statistics import Scale
from everestdb.kernels import align
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import align_within
from everestdb.kernels.profiles import from_bytes
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.models import model_tasks
from everestdb.staging.sequences import WORKING_TABLES, beyond_chance, search_space, working
from everestdb.staging.units import whole_turns


@parameters("model_sets")
class Modelling:
    min_tandem_share: float = parameter(
        0.4, "When this share of its members recur at one period, a family's model spans that period.", most=1
    )
    max_scouts: int = parameter(2, "Further models for a family. Each costs a search of all the sequences.", most=2)
    short_model: int = parameter(50, "A model of at most this many columns may be too weak to find its members alone.")
    scout_reach: int = parameter(35, "Columns either side of such a model that its scout has too.", most=2000)
    clear_bits: float = parameter(4.0, "A member less far above the leader's threshold may be lost by the filters.")
    min_lost_share: float = parameter(0.02, "With fewer of its sequences lost, a family needs no scout.", most=1)


@stage(reads=[*WORKING_TABLES, "segments", "models", "picks", "pick_members"], writes=["model_sets"])
def model_sets(step: Step, modelling: Modelling) -> Iterator[Output]:
    def with_origins(seeds: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        return seeds, origins.filter(pl.col("model_id").is_between(seeds["model_id"][0], seeds["model_id"][-1]))

    sequences = working(step).sequences
    origins = step.read("pick_origins", short=modelling.short_model, reach=modelling.scout_reach)
    members = step.read("pick_seeds", beyond_chance=beyond_chance(sequences))
    tasks = model_tasks(whole_turns(members, sequences, modelling.min_tandem_share))
    for voters in step.resumable_map(_sets, tasks, sequences, search_space(step), modelling, load=with_origins):
        yield "model_sets", voters


def _sets(
    task: tuple[pl.DataFrame, pl.DataFrame], sequences: Sequences, space: int, modelling: Modelling
) -> pl.DataFrame:
    def confirmed(seeds: pl.DataFrame) -> pl.DataFrame:
        models = build_models(seeds, sequences, partial(confirmed_model, space=space), seeds["is_vouched"].to_numpy())
        return voting.with_thresholds(models, space)

    seeds, origins = task
    leaders = confirmed(seeds)
    lost = _lost(seeds.join(leaders, "model_id", "semi", maintain_order="left"), leaders, sequences, modelling)
    # The model that a pick was cut from is longer, so it finds what a short unit cannot. Remote members need their own.
    scouts = [voting.with_thresholds(origins.join(lost, "model_id", "semi"), space), confirmed(lost)]
    return (
        pl.concat([leaders, *scouts[: modelling.max_scouts]])
        .sort("model_id", maintain_order=True)
        .with_columns(voter=pl.int_range(pl.len()).over("model_id"))
        .rename({"model_id": "pick_id"})
    )


def _lost(seeds: pl.DataFrame, leaders: pl.DataFrame, sequences: Sequences, modelling: Modelling) -> pl.DataFrame:
    """The members that are no chance hits, on sequences where their leader has no clear hit."""
    (starts, stops), is_clear = sequences.spans(seeds), np.zeros(len(seeds), bool)
    for (_, own), stored, threshold in zip(
        search.runs(seeds["model_id"]), leaders["profile"], leaders["threshold"], strict=True
    ):
        hits, _ = align_within(from_bytes(stored), sequences.residues, starts[own], stops[own], 1)
        is_clear[own.start + hits[:, align.BOX]] = Scale.bits(hits[:, align.SCORE]) >= threshold + modelling.clear_bits
    is_lost = pl.col("is_vouched") & ~pl.col("is_clear").any().over("model_id", "sequence_id")
    return seeds.with_columns(is_clear=is_clear).filter(
        is_lost, is_lost.mean().over("model_id") >= modelling.min_lost_share
    )
