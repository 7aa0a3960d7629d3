"""A family's HMMER3 model, made so that `hmmsearch --cut_ga` finds the family's members.

Every member is scored in its protein as hmmsearch would score it, and the model yields wherever it would lose them.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from pyhmmer.plan7 import HMM

from everestdb.database.alignment import aligned
from everestdb.engine import hmmer, hmmsearch
from everestdb.kernels.alphabet import Sequences, encode
from everestdb.kernels.envelopes import BITS, IS_SAMPLED, SEQUENCE_BITS, START, STOP, TARGET
from everestdb.kernels.fitting import evenly

MAX_ROWS = 200
SHARPNESSES = (1, 2, 4, 16)  # Times the usual weight of the members against the prior, tried in turn.
LOST_SHARE, MOST_LOST = 0.04, 0.08  # Of the members: to either threshold, and in all.
# A threshold is this share of the weak members' score, which flatters them because the model has seen them. But it
# is at least the score from which the vote finds what HMMER does, unless members lie below that.
GATHERING_SHARE, USUAL_GATHERING, LEAST_GATHERING = 0.7, 32.0, 3.0
MOST_FOR_SEQUENCE = 64.0  # That is proof enough, however many units the members have.
# Scores differ from HMMER's by rounding, and where it samples alignments by chance too.
MARGIN_BITS, SAMPLED_SHARE = 0.5, 0.85


class _Members(NamedTuple):
    target: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    copies: np.ndarray  # The proteins that have this sequence.


def gathering_model(family: pl.DataFrame) -> HMM:
    """From a row for each sequence: `residues`, `n_proteins`, and `domains` of start, stop, bits and cigar."""
    sequences, residues = encode(family["residues"]), family["residues"].to_list()
    listed = sorted(
        (domain["bits"], target, domain["start"], domain["stop"], copies, domain["cigar"])
        for target, (copies, domains) in enumerate(zip(family["n_proteins"], family["domains"].to_list(), strict=True))
        for domain in domains
    )
    members = _Members(*np.array([member[1:5] for member in listed]).T)
    sample = (listed[k] for k in evenly(len(listed), MAX_ROWS))
    rows = [aligned(residues[target][start:stop], cigar) for _, target, start, stop, _, cigar in sample]
    for sharpness in SHARPNESSES:
        hmm = hmmer.build_hmm(rows, sharpness * hmmer.effective_number(rows))
        if _fit_thresholds(hmm, sequences, members) <= MOST_LOST:
            break
    return hmm


def _fit_thresholds(hmm: HMM, sequences: Sequences, members: _Members) -> float:
    """Set the model's thresholds and filters. Returns the share of members that it still loses."""
    model, targets = hmmsearch.Model.of(hmm), np.arange(len(sequences.starts))
    found = hmmsearch.domains(model, sequences, targets, np.zeros(len(targets)), LEAST_GATHERING)
    as_domain, as_sequence = _scores(found, members)
    for_domain = _threshold(_weak(as_domain, members.copies))
    for_sequence = max(for_domain, min(MOST_FOR_SEQUENCE, _threshold(_weak(as_sequence, members.copies))))
    hmm.cutoffs.gathering = for_sequence, for_domain
    is_gathered = (as_domain >= for_domain) & (as_sequence >= for_sequence)
    is_gathered[is_gathered] = _open_filters(
        hmm, model, sequences, members.target[is_gathered], as_sequence[is_gathered]
    )
    return float(1 - np.average(is_gathered, weights=members.copies))


def _scores(found: np.ndarray, members: _Members) -> np.ndarray:
    """What each member is sure to score, as a domain and as a sequence: nothing, unless an envelope meets it."""
    sure = found[:, [BITS, SEQUENCE_BITS]] * np.where(found[:, [IS_SAMPLED]], SAMPLED_SHARE, 1) - MARGIN_BITS
    firsts, lasts = (np.searchsorted(found[:, TARGET], members.target, side) for side in ("left", "right"))
    scores = np.zeros((len(firsts), 2))
    for rank in range((lasts - firsts).max()):
        own = np.flatnonzero(firsts + rank < lasts)
        rows = firsts[own] + rank
        (start, stop), a, b = found[rows][:, [START, STOP]].T, members.start[own], members.stop[own]
        meets = 2 * (np.minimum(stop, b) - np.maximum(start, a)) >= np.minimum(stop - start, b - a)
        scores[own] = np.maximum(scores[own], sure[rows] * meets[:, None])
    return scores.T


def _weak(scores: np.ndarray, copies: np.ndarray) -> float:
    """The score that all but LOST_SHARE reach, whether identical proteins count once or each."""
    return float(min(np.sort(each)[int(LOST_SHARE * len(each))] for each in (scores, np.repeat(scores, copies))))


def _threshold(weak: float) -> float:
    return float(np.floor(10 * max(GATHERING_SHARE * weak, min(USUAL_GATHERING, weak), LEAST_GATHERING)) / 10)


def _open_filters(
    hmm: HMM, model: hmmsearch.Model, sequences: Sequences, targets: np.ndarray, bits: np.ndarray
) -> np.ndarray:
    """Let these sequences through hmmsearch's filters, by what only the filters read. Returns which now pass.

    A member that needs it shows that the family's composition is part of its signal, or that its alignments are
    too broken for the ungapped filter.
    """
    statistics = model.statistics
    forward_bar = statistics.forward_bar(hmmsearch.FORWARD_P)
    ungapped_bar = statistics.ungapped_bar(hmmsearch.GAPPED_P) + MARGIN_BITS  # From here the gapped filter is skipped.
    bias, ungapped = hmmsearch.screened(model, sequences, targets)
    if (bits - bias < forward_bar).any():
        np.asarray(hmm.composition)[:] = hmmer.BACKGROUND
        bias, ungapped = hmmsearch.screened(hmmsearch.Model.of(hmm), sequences, targets)
    if (shortfall := ungapped_bar - ungapped.min(initial=np.inf)) > 0:
        np.asarray(hmm.evalue_parameters.as_vector())[0] -= shortfall
    return bits - bias >= forward_bar
