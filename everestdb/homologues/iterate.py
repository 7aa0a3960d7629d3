"""Iterative search: each round's hits make the next round's profile."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine.search import Effort
from everestdb.homologues import guard
from everestdb.homologues.estimates import first_profile, next_profile
from everestdb.homologues.finding import find
from everestdb.homologues.queries import Query
from everestdb.homologues.targets import Targets
from everestdb.kernels.profiles import Profiles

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
    for round in range(1, plan.iterations + 1):
        searching = Profiles.of([rows[query] for query in active])
        hits = find(searching, targets.sequences, plan.effort)
        hits = hits.with_columns(raw_start="start", raw_stop="stop")
        if plan.guarded:
            hits = guard.trimmed(hits, searching, targets)
        hits = hits.with_columns(profile=active[hits["profile"].to_numpy()])
        hits, members = _with_history(hits, members, round)
        feeding = guard.held(hits, targets.sequences) if plan.guarded else hits
        for (query,), own in feeding.group_by("profile"):
            rows[query] = next_profile(queries[query], own, targets.sequences)
        active = np.unique(hits.filter(round=round)["profile"].to_numpy())
        last_hits.append(hits.filter(~pl.col("profile").is_in(active) | (round == plan.iterations)))
        if not len(active):
            break
    return Outcome(pl.concat(last_hits), Profiles.of(rows))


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
    hits = (
        hits.join(earlier, on="hit", how="left", maintain_order="left")
        .with_columns(pl.col(name).fill_null(value) for name, value in as_new.items())
        .drop("hit")
    )
    return hits, pl.concat([members, hits.filter(round=round).select(members.columns)])
