"""The first two steps of FIEFDom: a profile for each query, then the stretches of known domains that it matches."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine.search import Effort
from everestdb.homologues.finding import THOROUGH, find
from everestdb.homologues.iterate import Plan, iterate
from everestdb.homologues.queries import Query, in_pieces
from everestdb.homologues.targets import Targets
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.paths import Paths
from everestdb.kernels.projection import columns_at, identities

# Three rounds, as in the paper. A profile gains nothing from more than a few hundred members.
PROFILE_PLAN = Plan(3, Effort(max_evalue=0.002, shapes=3, depth=200))
# The paper goes to 10,000, but beyond 1 chance fragments outnumber true ones and only dilute the mean.
FRAGMENT_EFFORT = THOROUGH._replace(max_evalue=1.0)

LONGEST_LINKER = 60  # Domains this close share a boundary, halfway between them.
REACH = 30  # How far an alignment may stop short of a boundary and still place it.
ROOM = 60  # Residues that the query needs on either side of a boundary, unless the known domain there is tiny.
AMPLE_ROOM = 120  # Beyond a domain with no known neighbour, fewer residues than this may be only a tail.


class Reference(NamedTuple):
    sequences: Sequences
    domains: pl.DataFrame

    @classmethod
    def of(cls, sequences: Sequences, domains: pl.DataFrame, termini: bool) -> "Reference":
        """`domains` has sequence_id, start, stop, family and confidence, in order.

        Without `termini`, protein ends mark nothing.
        """
        start, stop = pl.col("start"), pl.col("stop")
        gap = pl.when(pl.col("sequence_id").diff() == 0).then(start - stop.shift())
        follows = gap.is_between(-REACH, LONGEST_LINKER).fill_null(False)
        precedes = follows.shift(-1, fill_value=False)
        length = pl.lit(sequences.lengths[domains["sequence_id"].to_numpy()])
        room = ((stop - start) // 2).clip(1, ROOM)
        joint = pl.min_horizontal("confidence", pl.col("confidence").shift())
        return cls(
            sequences,
            domains.select(
                "sequence_id",
                "family",
                "confidence",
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
                # A joint is no surer than the domain on either side. At a free end, one has to vouch for both sides.
                confidence_before=pl.when(follows).then(joint).otherwise(pl.col("confidence") ** 2),
                confidence_after=pl.when(precedes).then(joint.shift(-1)).otherwise(pl.col("confidence") ** 2),
            ),
        )


def known_hits(queries: list[Query], homologues: Targets, known: Sequences) -> pl.DataFrame:
    """The hits of each query's profile on the known proteins. They are too permissive to feed a profile."""
    return in_pieces(
        queries, lambda pieces: find(iterate(pieces, homologues, PROFILE_PLAN).profiles, known, FRAGMENT_EFFORT)
    )


def fragments(
    queries: list[Query], hits: pl.DataFrame, reference: Reference, max_identity: float | None
) -> pl.DataFrame:
    """A row for each known domain that a hit lies on, with places on the query.

    `first` and `last` bound the aligned part, and `query_start` and `query_stop` the whole domain, where the alignment
    comes near its ends. `cut_before` and `cut_after` are the boundaries that it implies, if any.
    """
    known, edges = reference.sequences, np.cumsum([0, *(query.length for query in queries)])
    paths, owners = Paths.of(hits, known.starts), hits["profile"].to_numpy()
    codes = np.concatenate([query.cells[0] for query in queries])
    hits = hits.with_row_index("hit").with_columns(
        identical=identities(paths, known.residues, codes, edges[owners]), length=np.diff(edges)[owners]
    )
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
    positions = found.select(pl.col(*places.values()).fill_null(0)).to_numpy(order="c")
    positions = positions + known.starts[found["sequence_id"].to_numpy(), None]
    columns = columns_at(paths, found["hit"].to_numpy(writable=True), positions)
    found = found.with_columns(
        *pl.DataFrame(columns.clip(0, found["length"].to_numpy()[:, None]), list(places), orient="row"),
        identity=pl.col("identical") / (pl.col("last_column") - pl.col("first_column")),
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
        *("profile", "sequence_id", "family", "low", "high", "first", "last", "evalue", "identity", "confidence"),
        confidence_before=pl.col("confidence_before") * _more_than_a_tail("left", before),
        confidence_after=pl.col("confidence_after") * _more_than_a_tail("right", length - after),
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


def _more_than_a_tail(side: str, outside: pl.Expr) -> pl.Expr:
    return pl.when(pl.col(f"{side}_room").is_null()).then((outside / AMPLE_ROOM).clip(0, 1)).otherwise(1)


def _too_similar(hits: pl.DataFrame, max_identity: float) -> pl.DataFrame:
    """The known proteins that reach this identity over most of the query, in one alignment or in all together."""
    pair = ["profile", "sequence_id"]
    alone = hits.select(*pair, "length", "identical", aligned=pl.col("last_column") - pl.col("first_column"))
    together = alone.group_by(*pair, "length").sum()
    return pl.concat([alone, together], how="vertical_relaxed").filter(
        2 * pl.col("aligned") > pl.col("length"), pl.col("identical") >= max_identity * pl.col("aligned")
    )
