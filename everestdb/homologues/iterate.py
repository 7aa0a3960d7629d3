"""Iterative search: each round's hits make the next round's profile."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine.search import Effort
from everestdb.homologues import guard
from everestdb.homologues.finding import find
from everestdb.homologues.queries import Query
from everestdb.homologues.targets import Targets
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import BACKGROUND, SUBSTITUTION, UNKNOWN, Sequences
from everestdb.kernels.paths import Paths, lay_out
from everestdb.kernels.profiles import DELETE_OPEN, INSERT_OPEN, UNITS_PER_BIT, Profiles

# A family's model describes the members it has, but a search must reach beyond them: this share of each column is
# left to what BLOSUM62 expects.
SOFTENING = 0.35
GAP_EMPHASIS = 3  # Relatives yet to be found have more gaps than the members do, and in the same places.
MODEL_SHARE = 0.5  # Of every later profile, when a search starts from an HMM: its members cannot speak for it.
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
    rows = [_first_profile(query) for query in queries]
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
            rows[query] = _next_profile(queries[query], own, targets.sequences)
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


def _first_profile(query: Query) -> np.ndarray:
    if query.model is not None:
        return query.model
    if len(query.cells) == 1:
        return profiles.from_sequence(query.cells[0].clip(max=UNKNOWN))
    return _profile(query.cells.copy(), query.inserted.copy())


def _next_profile(query: Query, hits: pl.DataFrame, targets: Sequences) -> np.ndarray:
    cells, inserted, _ = lay_out(Paths.of(hits, targets.starts), np.arange(len(hits)), targets.residues, query.length)
    rows = _profile(np.vstack([query.cells, cells]), np.vstack([query.inserted, inserted]))
    return rows if query.model is None else _mixed(rows, _odds(query.model), MODEL_SHARE)


def _profile(cells: np.ndarray, inserted: np.ndarray) -> np.ndarray:
    # Squared, since the members that are least like the others say most about those yet to be found.
    counts = profiles.column_counts(cells, inserted, profiles.sequence_weights(cells) ** 2)
    counts[:, [INSERT_OPEN, DELETE_OPEN]] *= GAP_EMPHASIS
    expected = (counts[:, :UNKNOWN] + 1e-6 * BACKGROUND) @ SUBSTITUTION
    expected_odds = expected / (expected.sum(axis=1, keepdims=True) * BACKGROUND)
    return _mixed(profiles.from_counts(counts), expected_odds, SOFTENING)


def _odds(rows: np.ndarray) -> np.ndarray:
    return 2 ** (rows[:, :UNKNOWN] / UNITS_PER_BIT)


def _mixed(rows: np.ndarray, odds: np.ndarray, share: float) -> np.ndarray:
    mixed = rows.copy()
    mixed[:, :UNKNOWN] = np.rint(UNITS_PER_BIT * np.log2((1 - share) * _odds(rows) + share * odds))
    return mixed
