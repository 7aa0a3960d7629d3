"""Further copies of a domain on the sequences that surely have one.

One sequence is a far smaller place to look than all of them, so chance scores less there and no filter is needed.
This finds the worn units of a repeat.
"""

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.boxes import MAX_RESIDUES
from everestdb.kernels.profiles import Profiles

SURE_STRENGTH = 13.0  # Of one hit, or of a profile's hits on one sequence together.
COMPANY_BITS = 4.0  # What each hit after the first adds to that: chance seldom strikes one sequence twice.
MIN_SPACE = 500  # A shorter sequence counts as this long.
MIN_GAP = 15
_PAIR = ("profile", "sequence_id")


def with_siblings(
    hits: pl.DataFrame, profiles: Profiles, targets: Sequences, space: int, effort: search.Effort
) -> pl.DataFrame:
    """The engine's hits, with the siblings that reach the effort's E-value within their own sequence.

    `credit` is the bits that a sibling gains by being judged there. Its `strength` includes them; `evalue` does not.
    """
    strength = pl.col("strength")
    together = hits.group_by(_PAIR).agg(strength.cast(pl.Float64).sum() + COMPANY_BITS * (pl.len() - 1))
    sure = together.filter(strength >= SURE_STRENGTH).select(_PAIR)
    kept = pl.concat(
        [hits.filter(strength >= SURE_STRENGTH), hits.join(sure, _PAIR, "anti").filter(strength < SURE_STRENGTH)]
    )
    widest = effort._replace(max_evalue=effort.max_evalue * max(1, space / MIN_SPACE))
    gaps = _gaps(sure, kept, targets).join(hits["profile", "chances"].unique(), "profile", maintain_order="left")
    found = search.find_within(profiles, targets, gaps, widest)
    narrowing = (space / targets.lengths[found["sequence_id"].to_numpy()].clip(MIN_SPACE)).clip(1)
    siblings = (
        found.with_columns(credit=np.log2(narrowing).astype(np.float32))
        .with_columns(strength + pl.col("credit"))
        .filter(found["evalue"] <= effort.max_evalue * narrowing)
    )
    return pl.concat([kept.with_columns(credit=pl.lit(0, pl.Float32)), siblings]).sort(*_PAIR, "start", "stop")


def _gaps(pairs: pl.DataFrame, hits: pl.DataFrame, targets: Sequences) -> pl.DataFrame:
    """What a profile's hits leave free of a sequence, for each of these pairs, in order of profile.

    No two share a residue, because the hits of one profile must not.
    """
    lengths = targets.lengths[pairs["sequence_id"].to_numpy()].astype(np.int32)
    walls = pl.concat(
        [hits.join(pairs, _PAIR).select(*_PAIR, "start", "stop"), pairs.with_columns(start=lengths, stop=lengths)]
    )
    return (
        walls.sort(*_PAIR, "start")
        .with_columns(start=pl.col("stop").shift(fill_value=0).over(_PAIR), stop="start")
        .filter(pl.col("stop") - pl.col("start") >= MIN_GAP)
        .with_columns(start=pl.int_ranges("start", "stop", MAX_RESIDUES))
        .explode("start")
        .with_columns(stop=pl.min_horizontal("stop", pl.col("start") + MAX_RESIDUES))
    )
