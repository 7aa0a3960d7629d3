"""What lies between the domains. Each kind in turn takes the residues that are still free."""

import numpy as np
import polars as pl

from everestdb.kernels import nature
from everestdb.kernels.alphabet import END, Sequences

MIN_SIGNAL_SHARE = 0.6  # A domain may run a little way into a signal peptide.
MIN_HELIX, MIN_COIL, MIN_BIASED, MIN_DISORDER = 15, 21, 20, 15
MIN_LINKER, MAX_LINKER = 5, 40
MAX_DIP = 12  # Too few residues to fold, so disorder goes on through them.

Spans = tuple[np.ndarray, np.ndarray]  # Starts and stops in the `residues` of Sequences.


def regions_of(sequences: Sequences, domains: pl.DataFrame) -> pl.DataFrame:
    """Rows of sequence_id, start, stop and kind, which overlap neither one another nor these resolved domains.

    The domains are rows of sequence_id, start and stop. On both sides, sequence_id is an index into `sequences`.
    """
    codes = sequences.residues
    is_free, found = codes < END, []
    taken = sequences.spans(domains)
    _fill(is_free, taken, False)

    def take(kind: str, spans: Spans, min_length: int = 1) -> None:
        starts, stops = (ends[spans[1] - spans[0] >= min_length] for ends in spans)
        _fill(is_free, (starts, stops), False)
        ids = sequences.at(starts)
        rows = {"sequence_id": ids, "start": starts - sequences.starts[ids], "stop": stops - sequences.starts[ids]}
        found.append(pl.DataFrame(rows).with_columns(kind=pl.lit(kind)))

    take("signal_peptide", _signal_peptides(sequences, is_free))
    take("membrane", _runs(is_free & nature.in_membrane(codes, nature.VERY_HYDROPHOBIC)), MIN_HELIX)
    take("low_complexity", _runs(is_free & nature.is_biased(codes, nature.MONOTONOUS)), MIN_BIASED)
    take("coiled_coil", _runs(is_free & nature.in_coiled_coil(codes)), MIN_COIL)
    take("linker", _short_gaps(is_free, taken), MIN_LINKER)
    take("disorder", _through_dips(nature.disorder(codes) > nature.DISORDERED, is_free), MIN_DISORDER)
    take("low_complexity", _runs(is_free & nature.is_biased(codes, nature.BIASED)), MIN_BIASED)
    return _joined(pl.concat(found).sort("sequence_id", "start"))


def _signal_peptides(sequences: Sequences, is_free: np.ndarray) -> Spans:
    lengths = np.array([nature.signal_length(sequences.codes(k)) for k in range(len(sequences.starts))], np.int64)
    starts, lengths = sequences.starts[lengths > 0], lengths[lengths > 0]
    room = is_free[starts[:, None] + np.arange(nature.MAX_SIGNAL)].cumprod(axis=1).sum(axis=1)
    fits = room >= MIN_SIGNAL_SHARE * lengths
    return starts[fits], (starts + np.minimum(lengths, room))[fits]


def _short_gaps(is_free: np.ndarray, domains: Spans) -> Spans:
    starts, stops = _runs(is_free)
    is_gap = np.isin(starts, domains[1]) & np.isin(stops, domains[0]) & (stops - starts <= MAX_LINKER)
    return starts[is_gap], stops[is_gap]


def _through_dips(is_called: np.ndarray, is_free: np.ndarray) -> Spans:
    """The free runs of called residues, with the short stretches between and beside them."""
    is_called = is_called & is_free
    starts, stops = _runs(is_free & ~is_called)
    is_dip = (stops - starts <= MAX_DIP) & (is_called[starts - 1] | is_called[stops])
    _fill(is_called, (starts[is_dip], stops[is_dip]), True)
    return _runs(is_called)


def _joined(regions: pl.DataFrame) -> pl.DataFrame:
    """One row for neighbours of a kind that touch."""
    is_first = pl.struct("sequence_id", "kind", end="start").ne_missing(
        pl.struct("sequence_id", "kind", end="stop").shift()
    )
    return (
        regions.group_by(is_first.cum_sum().alias("run"), maintain_order=True)
        .agg(pl.col("sequence_id", "start").first(), pl.col("stop", "kind").last())
        .drop("run")
    )


def _runs(flags: np.ndarray) -> Spans:
    """The padding at both ends is never flagged."""
    edges = np.flatnonzero(flags[1:] != flags[:-1]) + 1
    return edges[::2], edges[1::2]


def _fill(flags: np.ndarray, spans: Spans, value: bool) -> None:
    for start, stop in zip(spans[0].tolist(), spans[1].tolist(), strict=True):
        flags[start:stop] = value
