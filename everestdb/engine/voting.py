"""Step 10: the domains that each family's models accept. A build, an add and a scan all find their domains here.

A family's leading model defines its domains. Any others are scouts, for members too remote or units too short for the
leader to find among all the sequences. Where a scout strikes, the leader has only one sequence to search.
"""

import numpy as np
import polars as pl

from everestdb.engine import search, sifting
from everestdb.engine.composition import with_charge
from everestdb.engine.siblings import with_siblings
from everestdb.engine.statistics import MAX_EVALUE, Scale
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.ends import whole_domains
from everestdb.kernels.paths import Paths, cigars
from everestdb.kernels.profiles import Profiles, from_bytes

EFFORT = search.Effort(max_evalue=1.0)
FULL_RESIDUES = 60_000_000  # The vote is the last word, so it keeps all its seeds for longer than the rounds do.
MIN_LENGTH = 10
MIN_COVER, MIN_EXTENT = 0.3, 0.5  # Of the model: a domain needs to be aligned with one share, or to span the other.

DOMAIN_SCHEMA = {
    "sequence_id": pl.Int32, "start": pl.Int32, "stop": pl.Int32, "aligned_start": pl.Int32, "aligned_stop": pl.Int32,
    "bit_score": pl.Float32, "evalue": pl.Float64, "support": pl.Float32, "cigar": pl.String,
}  # fmt: skip


def with_thresholds(models: pl.DataFrame, space: int) -> pl.DataFrame:
    thresholds = [np.log2(Scale.of(from_bytes(stored), space).chances / MAX_EVALUE) for stored in models["profile"]]
    return models.with_columns(threshold=pl.Series(thresholds, dtype=pl.Float64))


def voting_tasks(voters: pl.DataFrame, n_residues: int = 0) -> list[pl.DataFrame]:
    """Rows of set, voter, length, threshold and profile, by set and voter, in tasks for `accepted`.

    The tasks are larger where they will search many residues.
    """
    edges = np.append(np.flatnonzero(voters["voter"].to_numpy() == 0), len(voters))
    lengths = np.diff(np.append(0, np.cumsum(voters["length"].to_numpy()))[edges])
    tasks = search.tasks(lengths, search.task_columns(n_residues))
    return [voters[edges[task.start] : edges[task.stop]] for task in tasks]


def accepted(
    voters: pl.DataFrame, sequences: Sequences, space: int, vouched: pl.DataFrame | None = None
) -> pl.DataFrame:
    """`set` and DOMAIN_SCHEMA. Rows of set and sequence_id that are `vouched` for count as struck by a scout."""
    return voted(voters, sequences, space, vouched)[0]


def voted(
    voters: pl.DataFrame, sequences: Sequences, space: int, vouched: pl.DataFrame | None = None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The same, and the leaders' hits however weak: set, sequence_id, start, stop and evalue."""
    profiles = Profiles.of([from_bytes(stored) for stored in voters["profile"]])
    places = voters.with_row_index("row").select(
        "set", "threshold", leader=pl.col("row").min().over("set").cast(pl.Int32), n_voters=pl.len().over("set")
    )
    found = sifting.find(profiles, sequences, space, EFFORT.thinned(space, FULL_RESIDUES))
    found = with_charge(found, profiles, sequences)
    found = found.hstack(places[found["profile"]].drop("n_voters", "set"))
    strikes = found.filter(pl.col("bit_score") - pl.col("charge") >= pl.col("threshold")).select(
        "sequence_id", voter="profile", profile="leader"
    )
    scouted = strikes.filter(pl.col("voter") != pl.col("profile"))
    own = found.filter(pl.col("profile") == pl.col("leader")).drop("leader", "threshold")
    sure = scouted.drop("voter")
    if vouched is not None:
        leaders = places.select("set", profile="leader").unique()
        sure = pl.concat([sure, vouched.join(leaders, "set").select(sure.columns).cast(sure.schema)])
    hits = with_siblings(own, sure, profiles, sequences, space, places["threshold"].to_numpy())
    n_scouts = scouted.group_by("profile", "sequence_id").agg(n_scouts=pl.col("voter").n_unique())
    hits = hits.join(n_scouts, ["profile", "sequence_id"], "left", maintain_order="left").hstack(
        places[hits["profile"]]
    )
    hits = hits.with_columns(support=(1 + pl.col("n_scouts").fill_null(0)) / pl.col("n_voters"))
    domains = _whole(hits, profiles, sequences).select("set", *DOMAIN_SCHEMA).cast(DOMAIN_SCHEMA)  # type: ignore[arg-type]
    return domains, own.select("sequence_id", "start", "stop", "evalue", set=voters["set"].gather(own["profile"]))


def _whole(hits: pl.DataFrame, profiles: Profiles, sequences: Sequences) -> pl.DataFrame:
    """The hits, by profile and position, as whole domains with their `cigar`."""
    paths, bits = Paths.of(hits, sequences.starts), hits["bit_score"].to_numpy(writable=True)
    ids = hits["sequence_id"].to_numpy()
    walls = np.column_stack([sequences.starts[ids], sequences.starts[ids] + sequences.lengths[ids]])
    ends = np.column_stack([sequences.spans(hits)[1], hits["last_column"].to_numpy()])
    parts, lines = [np.empty((0, 4), np.int64)], []
    for index, own in search.runs(hits["profile"]):
        rows, local = profiles.one(index), paths.between(own.start, own.stop)
        kept, stops, whole = whole_domains(rows, local, ends[own], bits[own], walls[own], sequences.residues)
        parts.append(np.column_stack([own.start + kept, whole.starts, stops, np.full(len(kept), len(rows))]))
        lines += cigars(whole, np.arange(len(kept)), whole.starts, stops, len(rows))
    kept, starts, stops, n_columns = np.concatenate(parts).T
    length, aligned = pl.col("stop") - pl.col("start"), pl.col("last_column") - pl.col("first_column")
    return (
        hits[kept]
        .with_columns(
            aligned_start="start",
            aligned_stop="stop",
            start=starts - walls[kept, 0],
            stop=stops - walls[kept, 0],
            cigar=pl.Series(lines, dtype=pl.String),
            n_columns=n_columns,
        )
        .filter(
            length >= MIN_LENGTH,
            (aligned >= MIN_COVER * pl.col("n_columns")) | (length >= MIN_EXTENT * pl.col("n_columns")),
        )
    )
