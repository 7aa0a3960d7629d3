"""Iterative search: each round's hits make the next round's profile."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine.search import Effort, runs
from everestdb.homologues import guard
from everestdb.homologues.estimates import first_profile, next_profile
from everestdb.homologues.finding import find, find_again
from everestdb.homologues.queries import Query
from everestdb.homologues.targets import Targets
from everestdb.kernels.paths import Paths
from everestdb.kernels.profiles import Profiles

NEAR_MISS_EVALUE = 3.0
_PAIR = ["profile", "sequence_id"]


class Plan(NamedTuple):
    iterations: int
    effort: Effort  # Its `max_evalue` is the threshold of inclusion.
    guarded: bool = True


class Outcome(NamedTuple):
    hits: pl.DataFrame
    profiles: Profiles


def iterate(queries: Sequence[Query], targets: Targets, plan: Plan) -> Outcome:
    """Each query's hits in its last round, and the profile that they make.

    Beside the engine's columns, a hit has the `round` in which it joined, the `joined_evalue`, `joined_start` and
    `joined_stop` it had then, and the `raw_start` and `raw_stop` of its alignment before the guard cut it.
    `profile` is the query's index. A query's search ends with the first round that brings no new hit.
    """
    rows = [first_profile(query) for query in queries]
    active, members, last_hits = np.arange(len(rows), dtype=np.int32), None, []
    sequences, is_included = targets.sequences, pl.col("evalue") <= plan.effort.max_evalue
    generous = plan.effort._replace(max_evalue=max(plan.effort.max_evalue, NEAR_MISS_EVALUE))

    def learn(hits: pl.DataFrame) -> None:
        feeding = (guard.held(hits, sequences) if plan.guarded else hits).sort("profile", maintain_order=True)
        paths = Paths.of(feeding, sequences.starts)
        for query, own in runs(feeding["profile"]):
            rows[query] = next_profile(queries[query], paths, np.arange(own.start, own.stop), sequences)

    for round in range(1, plan.iterations + 1):
        found = find(Profiles.of([rows[query] for query in active]), sequences, generous)
        found = found.with_columns(profile=active[found["profile"].to_numpy()])
        n_members = 0 if members is None else len(members)
        hits, members = _with_history(_guarded(found.filter(is_included), rows, targets, plan), members, round)
        learn(hits)
        active = np.unique(members["profile"][n_members:].to_numpy())
        last_hits.append(hits.filter(~pl.col("profile").is_in(active) | (round == plan.iterations)))
        if round == plan.iterations or not len(active):
            break
        # The next round begins with this one's near misses, which costs little and often saves a later round.
        missed = found.filter(pl.col("profile").is_in(active)).join(hits, on=_PAIR, how="anti")
        missed = missed.sort(*_PAIR, "evalue", "start").unique(_PAIR, keep="first", maintain_order=True)
        late = find_again(Profiles.of(rows), sequences, missed, plan.effort)
        late, members = _with_history(_guarded(late, rows, targets, plan), members, round + 1)
        learn(pl.concat([hits.filter(pl.col("profile").is_in(late["profile"].implode())), late]))
    return Outcome(pl.concat(last_hits), Profiles.of(rows))


def _guarded(hits: pl.DataFrame, rows: list[np.ndarray], targets: Targets, plan: Plan) -> pl.DataFrame:
    hits = hits.with_columns(raw_start="start", raw_stop="stop")
    return guard.trimmed(hits, Profiles.of(rows), targets) if plan.guarded else hits


def _with_history(hits: pl.DataFrame, members: pl.DataFrame | None, round: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The hits, each with the record of the members that it overlaps; and the members, joined by the other hits."""
    as_new = {"round": pl.lit(round, pl.Int32)} | {
        f"joined_{name}": pl.col(name) for name in ("evalue", "start", "stop")
    }
    if members is None:
        members = hits.select(*_PAIR, **as_new).clear()
    hits = hits.with_row_index("hit")
    shared = pl.min_horizontal("stop", "joined_stop") - pl.max_horizontal("start", "joined_start")
    shorter = pl.min_horizontal(pl.col("stop") - pl.col("start"), pl.col("joined_stop") - pl.col("joined_start"))
    earlier = (
        hits.select("hit", *_PAIR, "start", "stop")
        .join(members, on=_PAIR)
        .filter(2 * shared >= shorter)
        .group_by("hit")
        .agg(pl.col("round", "joined_evalue", "joined_start").min(), pl.col("joined_stop").max())
    )
    hits = hits.join(earlier, on="hit", how="left", maintain_order="left").drop("hit")
    newcomers = hits.filter(pl.col("round").is_null()).select(*_PAIR, **as_new)
    hits = hits.with_columns(pl.col(name).fill_null(value) for name, value in as_new.items())
    return hits, pl.concat([members, newcomers])
