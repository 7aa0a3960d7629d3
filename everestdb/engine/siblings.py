"""Further copies of a domain on the sequences that surely have one.

One sequence is a far smaller place to look than all of them, so chance scores less there and no filter is needed.
This finds the worn units of a repeat.
"""

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.engine.composition import with_charge
from everestdb.engine.statistics import MAX_EVALUE, Scale
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.boxes import MAX_RESIDUES
from everestdb.kernels.profiles import Profiles

SURE_STRENGTH = 13.0  # Of a profile's hits on one sequence together.
COMPANY_BITS = 4.0  # What each hit after the first adds to that: chance seldom strikes one sequence twice.
MIN_SPACE = 500  # A shorter sequence counts as this long.
MIN_GAP = 15
# A unit that follows another directly has few places to lie, so it needs this many bits less.
NEIGHBOUR_BITS, NEIGHBOUR_GAP = 5.0, 1.0  # The gap is in lengths of the model.
MIN_STRONG = 2
_PAIR = ("profile", "sequence_id")


def with_siblings(
    hits: pl.DataFrame,
    scouted: pl.DataFrame,
    profiles: Profiles,
    targets: Sequences,
    space: int,
    thresholds: np.ndarray,
) -> pl.DataFrame:
    """The engine's hits that reach their profile's threshold, and those that do so within a sure sequence alone.

    A sequence is sure by its hits together, or because it is among the `scouted` pairs of profile and sequence_id.
    """
    strength = pl.col("strength")
    together = hits.group_by(_PAIR).agg((strength - pl.col("charge")).sum() + COMPANY_BITS * (pl.len() - 1))
    sure = pl.concat([together.filter(strength >= SURE_STRENGTH).select(_PAIR), scouted.select(_PAIR)]).unique()
    margins = (hits["bit_score"] - hits["charge"]).to_numpy() - thresholds[hits["profile"].to_numpy()]
    # A weak hit may be a part of a better one that the filters lost, so a sure sequence's are sought again.
    kept = hits.with_columns(margin=margins).filter(pl.col("margin") >= 0)
    chances = pl.DataFrame({"profile": sure["profile"].unique()})
    chances = chances.with_columns(
        chances=np.array([Scale.of(profiles.one(k), space).chances for k in chances["profile"]])
    )
    gaps = _gaps(sure, kept, targets).join(chances, "profile", maintain_order="left")
    widest = MAX_EVALUE * max(1, space / MIN_SPACE) * 2**NEIGHBOUR_BITS
    found = with_charge(
        search.find_within(profiles, targets, gaps, search.Effort(max_evalue=widest)), profiles, targets
    )
    narrowing = (space / targets.lengths[found["sequence_id"].to_numpy()].clip(MIN_SPACE)).clip(1)
    margins = np.log2(MAX_EVALUE * narrowing / found["evalue"].to_numpy().clip(1e-300)) - found["charge"].to_numpy()
    both = pl.concat([kept, found.with_columns(margin=margins)], how="vertical_relaxed").sort(*_PAIR, "start", "stop")
    return _in_company(both, np.diff(profiles.offsets)).drop("margin")


def _in_company(hits: pl.DataFrame, lengths: np.ndarray) -> pl.DataFrame:
    """Those with a `margin`, and the others that lie in an unbroken run of units with two of them."""
    origin = pl.col("start") - pl.col("first_column")
    follows = (pl.struct(_PAIR) == pl.struct(_PAIR).shift()) & (
        origin - origin.shift() <= (1 + NEIGHBOUR_GAP) * pl.Series(lengths[hits["profile"].to_numpy()])
    )
    is_strong = pl.col("margin") >= 0
    return (
        hits.with_columns(run=(~follows).fill_null(True).cum_sum())
        .filter(is_strong | ((pl.col("margin") >= -NEIGHBOUR_BITS) & (is_strong.sum().over("run") >= MIN_STRONG)))
        .drop("run")
    )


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
