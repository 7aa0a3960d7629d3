"""Remote relations between profiles. The filters pair a profile with the other's consensus; then both are compared."""

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels import comparing
from everestdb.kernels.align import START
from everestdb.kernels.alphabet import decode, encode
from everestdb.kernels.profiles import CONSENSUS, Profiles

# Among a build's own families each pair has two chances to pass the filters, and every build pays for them.
MUTUAL = search.Effort(max_evalue=1.0, shapes=1, depth=30)
ONE_WAY = search.Effort(max_evalue=3.0, shapes=3, words_per_column=3, chance_windows=10_000)
SIZE_WEIGHT = 1.4  # Bits off for each doubling of either length.
# Fitted on pairs of Pfam families of different clans: beyond these bits, the share left falls by this much a bit.
TAIL_START, DECAY = -13.6, 0.52
# A query's reverse keeps its composition and its period, as of a coiled coil. Its bits beyond these are taken off.
REVERSED_SLACK = 0.0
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
    pairs: pl.DataFrame, queries: Profiles, targets: Profiles, n_targets: int, max_evalue: float
) -> pl.DataFrame:
    """Of pairs in order of query, those that reach an `evalue` for one query against `n_targets`.

    `of_shorter` and `of_longer` are the shares of the two profiles' columns that are aligned.
    """
    lengths = np.column_stack(
        [np.diff(side.offsets)[pairs[name]] for side, name in ((queries, "query"), (targets, "target"))]
    )
    size = SIZE_WEIGHT * np.log2(lengths.prod(axis=1))
    found = _compared(pairs, queries, targets, 1)
    bits, bar = found[:, comparing.BITS] - size, TAIL_START + np.log(n_targets / max_evalue) / DECAY
    passed = bits >= bar
    backwards = _compared(pairs.filter(passed), queries, targets, -1)[:, comparing.BITS] - size[passed]
    bits[passed] -= np.maximum(0, backwards - REVERSED_SLACK)
    return pairs.with_columns(
        evalue=n_targets * np.exp(-DECAY * (bits - TAIL_START)),
        of_shorter=found[:, comparing.N_ALIGNED] / lengths.min(axis=1),
        of_longer=found[:, comparing.N_ALIGNED] / lengths.max(axis=1),
    ).filter(bits >= bar)


def _compared(pairs: pl.DataFrame, queries: Profiles, targets: Profiles, direction: int) -> np.ndarray:
    which = pairs["target"].to_numpy(writable=True)
    parts = (
        comparing.compare(queries.one(query)[::direction].copy(), targets, which[own])
        for query, own in search.runs(pairs["query"])
    )
    return np.concatenate([np.empty((0, 2)), *parts])
