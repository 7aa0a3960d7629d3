"""From a draft to models and domains, as a build does it: model the seeds, search, and settle the overlaps."""

from functools import partial

import numpy as np
import polars as pl

from everestdb.curation.drafts import SPAN, Draft, Shape
from everestdb.curation.state import State
from everestdb.engine import tiling, voting
from everestdb.engine.models import build_models
from everestdb.engine.precedence import clear_of, meets
from everestdb.errors import InputError
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import fit
from everestdb.kernels.levels import MIN_DOMAINS
from everestdb.kernels.profiles import MAX_COLUMNS
from everestdb.library.stretches import mostly_free, resolved_around
from everestdb.staging.sequences import on_own_proteins

PASSES = 3  # Of fitting a profile to its seeds, as for a build's larger families.
MIN_FREED = 30  # Residues. Fewer are not worth a search with every other family.

_stack = partial(pl.concat, how="diagonal_relaxed")


def models(state: State, draft: Draft) -> pl.DataFrame:
    """Rows of `family_models`. The parents' models stay as scouts.

    Part of a domain may score too little to be found among all sequences, but the whole shows where to look.
    """
    sets = []
    for shape in draft.shapes:
        scouts = state.read("curation/voters", families=shape.parents)
        if draft.dropped is not None:  # The earlier leader is the new one, but for what it learnt from that member.
            scouts = scouts.filter(pl.col("voter") > 0)
        voters = _stack([_leader(state, shape), scouts]).unique("profile", keep="first", maintain_order=True)
        sets.append(voters.with_columns(family=pl.lit(shape.family), voter=pl.int_range(pl.len())))
    return _stack(sets).sort("family", "voter")


def domains(state: State, draft: Draft, voters: pl.DataFrame, confidences: pl.DataFrame) -> pl.DataFrame:
    """Every domain of the database after the edit. `confidences` has one for each family."""
    seeds = _stack(shape.seeds.select(SPAN).with_columns(family=pl.lit(shape.family)) for shape in draft.shapes)
    former = state.members(*draft.replaced)
    is_known = pl.col("origin").is_not_null()
    others = state.domains.filter(~is_known, ~pl.col("family").is_in(draft.replaced))

    found = _accepted(voters, state.masked, state.space)
    is_own = meets(found, seeds, "family")
    own = found.filter(is_own)
    edited = others.join(state.read("stages/edited_domains"), ["family", *SPAN], "semi")
    further = clear_of(clear_of(found.filter(~is_own), dropped(state, draft), "family"), _stack([own, edited]))

    touched = pl.col("sequence_id").is_in(_stack([former, own, further])["sequence_id"].implode())
    drawn = _settled(state, [clear_of(others.filter(touched), own), own, further], confidences)
    drawn = _settled(state, [drawn, _newcomers(state, draft, drawn)], confidences)

    for shape in draft.shapes:
        if (drawn["family"] == shape.family).sum() < MIN_DOMAINS:
            raise _too_weak(shape)
    if draft.must_keep:
        _require_kept(former, drawn.filter(family=draft.shapes[0].family))
    every = _stack([state.domains.filter(is_known), others.filter(~touched), drawn]).select(state.domains.columns)
    every = on_own_proteins(every, state.read("stages/own_sequences"))
    if lost := [shape.family for shape in draft.shapes if shape.family not in every["family"]]:
        raise InputError(
            f"{lost[0]} would lie only on outside homologues, so nothing was changed.",
            hint="To be rid of a family, give it the verdict rejected.",
        )
    return every


def dropped(state: State, draft: Draft) -> pl.DataFrame:
    """The stretches that the drafted families must not have."""
    return draft.inherited(state.dropped if draft.dropped is None else _stack([state.dropped, draft.dropped]))


def _leader(state: State, shape: Shape) -> pl.DataFrame:
    if len(shape.seeds) < MIN_DOMAINS:
        raise _too_weak(shape)
    if len(shape.columns) > MAX_COLUMNS:
        raise InputError(f"The model would have {len(shape.columns):,} columns, and the limit is {MAX_COLUMNS:,}.")
    built = build_models(shape.seeds.sort(SPAN).with_columns(model_id=0), state.masked, partial(_fitted, shape.columns))
    if built["length"].item() < voting.MIN_LENGTH:
        raise _too_weak(shape)
    return voting.with_thresholds(built.drop("model_id"), state.space)


def _fitted(columns: np.ndarray, residues: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    return fit(columns, residues, starts, stops, PASSES)


def _accepted(voters: pl.DataFrame, sequences: Sequences, space: int) -> pl.DataFrame:
    found = [voting.accepted(task, sequences, space) for task in voting.voting_tasks(voters.rename({"family": "set"}))]
    return _stack([pl.DataFrame(schema={"set": pl.String, **voting.DOMAIN_SCHEMA}), *found]).rename({"set": "family"})


def _newcomers(state: State, draft: Draft, drawn: pl.DataFrame) -> pl.DataFrame:
    """What other families find where the edit has left room. A build keeps no record of those that lost."""
    former = state.members(*draft.replaced)
    start, stop = pl.col("start"), pl.col("stop")
    shared = (pl.min_horizontal(stop, "stop_right") - pl.max_horizontal(start, "start_right")).clip(0)
    freed = (
        former.select(SPAN)
        .join(drawn.select(SPAN), "sequence_id", "left")
        .group_by(SPAN)
        .agg(covered=shared.filter(pl.col("start_right").is_not_null()).sum())
        .filter(stop - start - pl.col("covered") >= MIN_FREED)
    )
    if freed.is_empty():
        return drawn.clear()
    ids = freed["sequence_id"].unique().sort()
    voters = state.read("stages/family_models").rename({"set": "family"})
    rivals = voters.join(state.known, "family", "anti", maintain_order="left")
    rivals = rivals.filter(~pl.col("family").is_in(draft.replaced))
    found = _accepted(rivals, state.masked.take(ids.to_numpy()), state.space)
    found = found.with_columns(ids.gather(found["sequence_id"]))
    return clear_of(clear_of(found.filter(meets(found, freed)), drawn), state.dropped, "family")


def _settled(state: State, parts: list[pl.DataFrame], confidences: pl.DataFrame) -> pl.DataFrame:
    """The winners among these domains, in the room that known domains leave."""
    offered = _stack(parts).drop("resolved_start", "resolved_stop", "confidence")
    won = tiling.winners(mostly_free(offered, state.known).join(confidences, "family", maintain_order="left"))
    return resolved_around(won, state.known)


def _require_kept(former: pl.DataFrame, merged: pl.DataFrame) -> None:
    shares = former.select("family", kept=meets(former, merged)).group_by("family").agg(pl.sum("kept"), pl.len())
    for family, n_kept, n_members in shares.sort("family").iter_rows():
        if 2 * n_kept < n_members:
            raise InputError(
                f"One model would find only {n_kept:,} of the {n_members:,} domains of {family}.",
                hint="Sisters are alike in sequence. For two pieces that lie side by side, use join.",
            )


def _too_weak(shape: Shape) -> InputError:
    return InputError(
        f"The new model of {shape.family} would have fewer than {MIN_DOMAINS} members, so nothing was changed.",
        hint="Its members may have too little in common there, or only residues of low complexity.",
    )
