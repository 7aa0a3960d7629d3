"""Remote relations between profiles. The filters pair a profile with the other's consensus; then both are compared."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.engine.context import Views
from everestdb.kernels import comparing
from everestdb.kernels.align import START
from everestdb.kernels.alphabet import decode, encode
from everestdb.kernels.profiles import CONSENSUS, Profiles


class Meeting(NamedTuple):
    """How queries meet one kind of target. The last three are fitted on pairs of families of different Pfam clans."""

    effort: search.Effort
    size_weight: float  # Bits off for each doubling of either length.
    tail_start: float  # Beyond these bits, the share of pairs left falls by `decay` a bit.
    decay: float


# Among a build's own families each pair has two chances to pass the filters, and every build pays for them.
MUTUAL = Meeting(search.Effort(max_evalue=0.2, shapes=1, depth=30), 2.7, -27.5, 0.58)
WITH_LIBRARY = Meeting(search.Effort(max_evalue=8.0, chance_windows=3000, depth=100), 2.1, -20.5, 0.66)
# A query's reverse keeps its composition and its period, as of a coiled coil. What it scores beyond this share of
# unrelated pairs is taken off.
REVERSED_SHARE = 0.01
SHARP_SHARE, SHARP_GAIN = 0.3, 8.0  # Of the score; the bits by which it may raise a doubtful pair.
PAIR = pl.Schema({"query": pl.Int64, "target": pl.Int64})


def candidates(queries: Profiles, targets: Profiles, space: int, effort: search.Effort) -> pl.DataFrame:
    """Rows of PAIR, in order. `space` is the columns of all the targets, of which these may be a part."""
    letters = decode(targets.rows[:, CONSENSUS])
    consensus = encode(pl.Series([letters[a:b] for a, b in zip(targets.offsets, targets.offsets[1:], strict=False)]))
    found = [(index, boxes[:, START]) for index, _, boxes in search.promising(queries, consensus, space, effort)]
    query = np.repeat([index for index, _ in found], [len(places) for _, places in found])
    target = consensus.at(np.concatenate([np.empty(0, np.int64), *(places for _, places in found)]))
    return pl.DataFrame({"query": query, "target": target}).cast(PAIR).unique(maintain_order=True)


def related(
    pairs: pl.DataFrame, queries: Views, targets: Views, meeting: Meeting, n_targets: int, max_evalue: float
) -> pl.DataFrame:
    """Of pairs in order of query, those that reach an `evalue` for one query against `n_targets`.

    `of_shorter` and `of_longer` are the shares of the two profiles' columns that are aligned.
    """

    def scored(rows: pl.DataFrame, direction: int, bar: float) -> pl.DataFrame:
        """Those with so many `bits` past the tail's start. Only the promising are aligned in the sharp view too."""
        soft = _compared(rows, queries.soft, targets.soft, direction)
        rows = rows.with_columns(soft=soft[:, comparing.BITS], n_aligned=soft[:, comparing.N_ALIGNED])
        rows = rows.filter(pl.col("soft") - size >= bar - SHARP_GAIN)
        sharp = pl.Series(_compared(rows, queries.sharp, targets.sharp, direction)[:, comparing.BITS])
        return rows.with_columns(bits=(1 - SHARP_SHARE) * pl.col("soft") + SHARP_SHARE * sharp - size)

    lengths = {
        name: np.diff(side.soft.offsets)[pairs[name]] for name, side in zip(PAIR, (queries, targets), strict=True)
    }
    pairs = pairs.with_columns(shorter=np.minimum(*lengths.values()), longer=np.maximum(*lengths.values()))
    size = meeting.size_weight * (pl.col("shorter") * pl.col("longer")).log(2) + meeting.tail_start
    bar = np.log(n_targets / max_evalue) / meeting.decay
    found = scored(pairs, 1, bar).filter(pl.col("bits") >= bar)
    excess = scored(found, -1, -np.inf)["bits"] + np.log(REVERSED_SHARE) / meeting.decay
    return found.select(
        *PAIR,
        evalue=n_targets * (-meeting.decay * (pl.col("bits") - excess.clip(0))).exp(),
        of_shorter=pl.col("n_aligned") / pl.col("shorter"),
        of_longer=pl.col("n_aligned") / pl.col("longer"),
    ).filter(pl.col("evalue") <= max_evalue)


def _compared(pairs: pl.DataFrame, queries: Profiles, targets: Profiles, direction: int) -> np.ndarray:
    which = pairs["target"].to_numpy(writable=True)
    parts = (
        comparing.compare(queries.one(query)[::direction].copy(), targets, which[own])
        for query, own in search.runs(pairs["query"])
    )
    return np.concatenate([np.empty((0, 2)), *parts])
