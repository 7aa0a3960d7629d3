"""The engine's hits, judged more finely: all of a doubtful hit's alignments count, and shared composition does not."""

import numpy as np
import polars as pl

from everestdb.engine import composition, search, sifting
from everestdb.engine.statistics import Scale
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.profiles import Profiles
from everestdb.kernels.summing import summed_bits

THOROUGH = search.Effort(shapes=6, words_per_column=4.0, chance_windows=2000.0)
# Between these E-values of its best alignment, a hit is doubtful. The sum of its alignments seldom lifts a worse one.
SURE_EVALUE, FILTER_EVALUE = 1e-6, 3.0
# Chance hits whose summed odds reach x are this many times columns * residues / x. Fitted on shuffled proteins.
CHANCE_FACTOR = 2.2
REALIGNED_REACH = 200  # Residues on either side of an earlier hit.
COMPOSITION_REACH = 300  # Composition is taken over a hit and this many residues on either side.
# A hit pays what composition alone earns a column, for this many columns times the root of its length. Chance
# alignments are short and so pay in full; long ones are homologues, whose composition is alike by descent.
COMPOSITION_COLUMNS = 2.5
# Coiled coils and membrane helices fit one another in many registers, backwards as well as forwards. So a hit pays
# for each bit that it scores backwards beyond what is usual, and more, since one reversal is only a sample.
USUAL_BACKWARDS, BACKWARDS_COST = 6.5, 1.5


def find(profiles: Profiles, targets: Sequences, effort: search.Effort) -> pl.DataFrame:
    hits = sifting.find(profiles, targets, _space(targets), _looser(effort))
    return _judged(hits, profiles, targets, effort.max_evalue)


def find_again(profiles: Profiles, targets: Sequences, hits: pl.DataFrame, effort: search.Effort) -> pl.DataFrame:
    """As `find`, but only around hits of earlier profiles: at most one for each profile and sequence, in order."""
    chances = {k: Scale.of(profiles.one(k), _space(targets)).chances for k in hits["profile"].unique()}
    stretches = _widened(hits, targets, REALIGNED_REACH).with_columns(
        chances=pl.col("profile").replace_strict(chances, return_dtype=pl.Float64)
    )
    hits = search.find_within(profiles, targets, stretches, _looser(effort))
    return _judged(hits, profiles, targets, effort.max_evalue)


def _space(targets: Sequences) -> int:
    return int(targets.lengths.sum())


def _looser(effort: search.Effort) -> search.Effort:
    return effort._replace(max_evalue=max(effort.max_evalue, FILTER_EVALUE))


def _widened(hits: pl.DataFrame, targets: Sequences, reach: int) -> pl.DataFrame:
    return hits.with_columns(
        start=(pl.col("start") - reach).clip(0),
        stop=pl.min_horizontal(pl.col("stop") + reach, targets.lengths[hits["sequence_id"].to_numpy()]),
    )


def _judged(hits: pl.DataFrame, profiles: Profiles, targets: Sequences, max_evalue: float) -> pl.DataFrame:
    cost, chances = _composition_cost(hits, profiles, targets), hits["chances"].to_numpy()
    bits = hits["bit_score"].to_numpy() - cost
    doubtful = np.flatnonzero(chances * 2**-bits > SURE_EVALUE)
    bits[doubtful] = _summed(hits, doubtful, profiles, targets) - cost[doubtful]
    evalues = chances * 2 ** -bits.clip(-500)
    return hits.with_columns(bit_score=bits, evalue=evalues).filter(evalues <= max_evalue)


def _summed(hits: pl.DataFrame, which: np.ndarray, profiles: Profiles, targets: Sequences) -> np.ndarray:
    """The Forward scores of some of the hits, on the scale of their `bit_score`."""
    owners, ranks = hits["profile"].to_numpy(writable=True), hits["evalue"].to_numpy(writable=True)
    boxes = np.ascontiguousarray(np.column_stack([hits["first_column", "last_column"], *targets.spans(hits)]))
    forwards, backwards = summed_bits(profiles, targets.residues, boxes, owners, ranks, which).T
    chances = CHANCE_FACTOR * _space(targets) * np.diff(profiles.offsets)[owners]
    rescaling = np.log2(hits["chances"].to_numpy() / chances)[which]
    return forwards - BACKWARDS_COST * (backwards - USUAL_BACKWARDS).clip(0) + rescaling


def _composition_cost(hits: pl.DataFrame, profiles: Profiles, targets: Sequences) -> np.ndarray:
    """The bits that composition explains, as between any two membrane proteins."""
    earned = composition.earned(_widened(hits, targets, COMPOSITION_REACH), profiles, targets)
    return COMPOSITION_COLUMNS * earned / np.sqrt((hits["last_column"] - hits["first_column"]).to_numpy())
