"""Step 10: the domains that sets of models accept, and which family gets a stretch that several want.

A build, an add and a scan all find their domains here.
"""

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.engine.siblings import with_siblings
from everestdb.engine.statistics import MAX_EVALUE, Scale
from everestdb.kernels import align, cuts
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import align_within
from everestdb.kernels.members import Members, choose
from everestdb.kernels.paths import Paths, cigars
from everestdb.kernels.profiles import Profiles, from_bytes

EFFORT = search.Effort(max_evalue=1.0)
# The leading model has seen every member, so this many bits above its threshold it needs no one's agreement.
SURE_MARGIN = 3.0
# The others may have been seeded with the very stretch that they judge, so their approval is worth no more than this.
MAX_LENT = 1.0
MAX_OVERLAP = 0.5  # Of the shorter of two domains.
MIN_LENGTH = 10

DOMAIN_SCHEMA = {
    "sequence_id": pl.Int32, "start": pl.Int32, "stop": pl.Int32,
    "bit_score": pl.Float32, "evalue": pl.Float64, "support": pl.Float32, "cigar": pl.String,
}  # fmt: skip


def threshold(rows: np.ndarray, space: int) -> float:
    return float(np.log2(Scale.of(rows, space).chances / MAX_EVALUE))


def voting_tasks(voters: pl.DataFrame) -> list[pl.DataFrame]:
    """Rows of set, voter, length, threshold and profile, by set and voter, in tasks for `accepted`."""
    leaders = _set_edges(voters)
    return [
        voters[leaders[task.start] : leaders[task.stop]]
        for task in search.tasks(voters["length"].to_numpy()[leaders[:-1]])
    ]


def accepted(voters: pl.DataFrame, sequences: Sequences, space: int) -> pl.DataFrame:
    """Each set's leading model searches, and all of them vote on what it finds: `set` and DOMAIN_SCHEMA."""
    leaders = _set_edges(voters)
    stored, thresholds = voters["profile"].to_list(), voters["threshold"].to_numpy()
    profiles = Profiles.of([from_bytes(stored[leader]) for leader in leaders[:-1]])
    hits = search.find(profiles, sequences, space, EFFORT)
    hits = with_siblings(hits, profiles, sequences, space, EFFORT._replace(max_evalue=MAX_EVALUE))
    credits = hits["credit"].to_numpy()
    paths, bits = Paths.of(hits, sequences.starts), hits["bit_score"].to_numpy(writable=True)
    strengths, firsts = hits["strength"].to_numpy(writable=True), sequences.starts[hits["sequence_id"].to_numpy()]
    lasts = firsts + sequences.lengths[hits["sequence_id"].to_numpy()]
    parts, lines = [np.empty((0, 4))], []
    for index, own in search.runs(hits["profile"]):
        rows, in_set = profiles.one(index), range(leaders[index], leaders[index + 1])
        whole, own_paths = np.array([[0, len(rows)]], np.float32), paths.between(own.start, own.stop)
        members = cuts.range_members(
            rows, whole, own_paths, bits[own], strengths[own], firsts[own], lasts[own], sequences.residues
        )
        which, starts, stops = np.ascontiguousarray(members[:, [cuts.HIT, cuts.START, cuts.STOP]].T, np.int64)
        others = [_bits(from_bytes(stored[voter]), sequences.residues, starts, stops) for voter in in_set[1:]]
        margins = np.array([bits[own][which], *others]) - thresholds[in_set, None] + credits[own][which]
        lent = np.minimum(margins[1:], MAX_LENT).sum(axis=0) / len(margins)
        kept = ((margins[0] >= SURE_MARGIN) | (margins[0] + lent >= 0)) & (stops - starts >= MIN_LENGTH)
        parts.append(np.column_stack([own.start + which, starts, stops, (margins >= 0).mean(axis=0)])[kept])
        lines += cigars(own_paths, which[kept], starts[kept], stops[kept], len(rows))
    hit, starts, stops, support = np.concatenate(parts).T
    found, origins = hits[hit.astype(np.int64)], firsts[hit.astype(np.int64)]
    domains = found.with_columns(
        start=starts - origins, stop=stops - origins, support=support, cigar=pl.Series(lines, dtype=pl.String)
    )
    return domains.select(voters["set"].gather(leaders[found["profile"].to_numpy()]), *DOMAIN_SCHEMA).cast(
        DOMAIN_SCHEMA
    )  # type: ignore[arg-type]


def _set_edges(voters: pl.DataFrame) -> np.ndarray:
    """The row of each set's leading model, and then the number of rows."""
    return np.append(np.flatnonzero(voters["voter"].to_numpy() == 0), len(voters))


def _bits(rows: np.ndarray, residues: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    hits, _ = align_within(rows, residues, starts, stops, 1)
    return Scale.bits(np.bincount(hits[:, align.BOX], hits[:, align.SCORE], len(starts)))


def winners(domains: pl.DataFrame) -> pl.DataFrame:
    """Where domains overlap, the one that fits best for its length, allowing for its family's `confidence`.

    They come back by position, with `resolved_start` and `resolved_stop` meeting halfway across any small overlap.
    """
    merit = pl.col("bit_score") / (pl.col("stop") - pl.col("start")) ** 0.75 * pl.col("confidence").sqrt()
    ranked = domains.sort(-merit, "start", "stop", "cigar", maintain_order=True)
    # The sequences end to end, each as long as its domains need.
    ids, starts, stops = (ranked[name].to_numpy().astype(np.int64) for name in ("sequence_id", "start", "stop"))
    lengths = np.zeros(ids.max(initial=0) + 1, np.int64)
    np.maximum.at(lengths, ids, stops)
    origins, order = (np.cumsum(lengths) - lengths)[ids], np.arange(len(ranked))
    singly = Members(order, np.ones_like(order), origins + starts, origins + stops)
    start, stop, sequence = pl.col("start"), pl.col("stop"), pl.col("sequence_id")
    before, after = (
        pl.when(sequence == sequence.shift()).then(stop.shift()),
        pl.when(sequence == sequence.shift(-1)).then(start.shift(-1)),
    )
    return (
        ranked.filter(choose(singly, order, True, MAX_OVERLAP, 0.0))
        .sort("sequence_id", "start")
        .with_columns(
            resolved_start=pl.max_horizontal(start, (start + before) // 2),
            resolved_stop=pl.min_horizontal(stop, (stop + after) // 2),
        )
    )
