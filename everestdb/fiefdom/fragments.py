"""The first two steps of FIEFDom: a profile for each query, then the stretches of known domains that it matches."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine.search import Effort
from everestdb.homologues.iterate import Plan, iterate
from everestdb.homologues.targets import THOROUGH, Targets, find
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.paths import Paths, lay_out

# Three rounds, as in the paper. A profile gains nothing from more than a few hundred members.
PROFILE_PLAN = Plan(3, Effort(max_evalue=0.002, shapes=3, depth=200))
# The paper goes to 10,000, but beyond 1 chance fragments outnumber true ones and only dilute the mean.
FRAGMENT_EFFORT = THOROUGH._replace(max_evalue=1.0)

LONGEST_LINKER = 60  # Domains this close share a boundary, halfway between them.
REACH = 30  # How far an alignment may stop short of a boundary and still place it.
ROOM = 60  # Residues that the query needs on either side of a boundary, unless the known domain there is tiny.


class Reference(NamedTuple):
    sequences: Sequences
    domains: pl.DataFrame

    @classmethod
    def of(cls, sequences: Sequences, domains: pl.DataFrame, termini: bool) -> "Reference":
        """`domains` has sequence_id, start, stop and family, in order. Without `termini`, protein ends mark nothing."""
        start, stop = pl.col("start"), pl.col("stop")
        gap = start - stop.shift().over("sequence_id")
        follows = gap.is_between(-REACH, LONGEST_LINKER).fill_null(False)
        precedes = follows.shift(-1, fill_value=False)
        length = pl.lit(sequences.lengths[domains["sequence_id"].to_numpy()])
        room = ((stop - start) // 2).clip(1, ROOM)
        return cls(
            sequences,
            domains.select(
                "sequence_id",
                "family",
                domain_start=start,
                domain_stop=stop,
                room=room,
                # Where each side's boundary lies, and the room that the neighbour there needs, if there is one.
                left=pl.when(follows).then(start - gap // 2).when((start >= ROOM) | termini).then(start),
                right=pl.when(precedes)
                .then((start - gap // 2).shift(-1))
                .when((length - stop >= ROOM) | termini)
                .then(stop),
                left_room=pl.when(follows).then(room.shift()),
                right_room=pl.when(precedes).then(room.shift(-1)),
            ),
        )


def known_hits(queries: Sequences, homologues: Targets, known: Sequences) -> pl.DataFrame:
    """The hits of each query's profile on the known proteins. They are too permissive to feed a profile."""
    return find(iterate(queries, homologues, PROFILE_PLAN).profiles, known, FRAGMENT_EFFORT)


def fragments(queries: Sequences, hits: pl.DataFrame, reference: Reference, max_identity: float | None) -> pl.DataFrame:
    """A row for each known domain that a hit lies on, with places on the query.

    `first` and `last` bound the aligned part, and `query_start` and `query_stop` the whole domain, where the alignment
    comes near its ends. `cut_before` and `cut_after` are the boundaries that it implies, if any.
    """
    hits = hits.with_row_index("hit")
    low, high = pl.max_horizontal("start", "domain_start"), pl.min_horizontal("stop", "domain_stop")
    found = (
        hits.drop("path")
        .join(reference.domains, on="sequence_id", maintain_order="left_right")
        .with_columns(low=low, high=high)
        .filter(low < high)
    )
    places = {
        **{"first": "low", "last": "high", "query_start": "domain_start", "query_stop": "domain_stop"},
        **{"cut_before": "left", "cut_after": "right"},
    }
    known_places = found.select(pl.col(*places.values()).fill_null(0)).to_numpy()
    identical, columns = _projected(queries, hits, reference.sequences, found["hit"].to_numpy(), known_places)
    hits = hits.with_columns(identical=identical, length=queries.lengths[hits["profile"].to_numpy()])
    found = found.with_columns(
        *pl.DataFrame(columns, list(places), orient="row"),
        length=hits["length"].gather(found["hit"]),
        identity=identical[found["hit"].to_numpy()] / (found["last_column"] - found["first_column"]),
    )
    if max_identity is not None:
        found = found.join(
            _too_similar(hits, max_identity), on=["profile", "sequence_id"], how="anti", maintain_order="left"
        )
    near_start, near_stop = (
        pl.col("low") - pl.col("domain_start") <= REACH,
        pl.col("domain_stop") - pl.col("high") <= REACH,
    )
    before, after, length = pl.col("cut_before"), pl.col("cut_after"), pl.col("length")
    return found.select(
        *("profile", "sequence_id", "family", "low", "high", "first", "last", "evalue", "identity"),
        query_start=pl.when(near_start).then("query_start"),
        query_stop=pl.when(near_stop).then("query_stop"),
        cut_before=pl.when(near_start, _credible("left", before, length - before)).then(before),
        cut_after=pl.when(near_stop, _credible("right", length - after, after)).then(after),
    )


def _credible(side: str, outside: pl.Expr, inside: pl.Expr) -> pl.Expr:
    """Whether a known domain's edge is a boundary in a query that has this many residues on each side of it."""
    neighbour_room = pl.col(f"{side}_room")
    # With no neighbour to show that something else can follow, only a match of most of the domain is believed.
    mostly_aligned = 2 * (pl.col("high") - pl.col("low")) >= pl.col("domain_stop") - pl.col("domain_start")
    return (
        pl.col(side).is_not_null()
        & (inside >= pl.col("room"))
        & (outside >= neighbour_room.fill_null(ROOM))
        & (neighbour_room.is_not_null() | mostly_aligned)
    )


def _projected(
    queries: Sequences, hits: pl.DataFrame, known: Sequences, owners: np.ndarray, places: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each hit's identical residues; and places[k], on the protein of hit owners[k], as places on its query."""
    paths, origins = Paths.of(hits, known.starts), known.starts[hits["sequence_id"].to_numpy()]
    identical, columns = np.zeros(len(hits), np.int64), np.zeros(places.shape, np.int32)
    edges = np.searchsorted(hits["profile"].to_numpy(), np.arange(len(queries.starts) + 1))
    for query in np.flatnonzero(np.diff(edges)).tolist():
        first, last, codes = edges[query], edges[query + 1], queries.codes(query)
        cells, _, positions = lay_out(paths, np.arange(first, last), known.residues, len(codes))
        identical[first:last] = (cells == codes).sum(axis=1)
        for k in range(*np.searchsorted(owners, (first, last))):
            columns[k] = positions[owners[k] - first].searchsorted(origins[owners[k]] + places[k])
    return identical, columns


def _too_similar(hits: pl.DataFrame, max_identity: float) -> pl.DataFrame:
    """The known proteins that reach this identity over most of the query, in one alignment or in all together."""
    pair = ["profile", "sequence_id"]
    alone = hits.select(*pair, "length", "identical", aligned=pl.col("last_column") - pl.col("first_column"))
    together = alone.group_by(*pair, "length").sum()
    return pl.concat([alone, together], how="vertical_relaxed").filter(
        2 * pl.col("aligned") > pl.col("length"), pl.col("identical") >= max_identity * pl.col("aligned")
    )
