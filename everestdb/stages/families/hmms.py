"""A HMMER3 model for each new family, with the scores that gather its members."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from pyhmmer.plan7 import HMM

from everestdb.database.alignment import aligned
from everestdb.engine import hmmer
from everestdb.kernels.fitting import evenly
from everestdb.staging.contract import Output, Step, stage

FAMILIES_PER_TASK = 20
MAX_ROWS = 200
LOST_SHARE = 0.06  # Of a family's members, that may fall below a threshold.
WEAK_SHARE, MIN_SCORED, MAX_SCORED = 0.2, 3, 60  # The members that are scored to place it.
CLEAR_BITS = 120  # A family whose weakest member has this many is placed by that one.
# A threshold is this share of the weak members' score, which flatters them because the model has seen them. But it
# is at least the score from which the vote finds what HMMER does, unless members lie below that.
GATHERING_SHARE, USUAL_GATHERING, LEAST_GATHERING = 0.7, 32.0, 5.0
WORN_SHARE = 0.9  # For a sequence, when units are weak: HMMER adds up even those too weak to report.
MOST_FOR_SEQUENCE = 64.0  # That is proof enough, and a sum over many biased units overstates HMMER's score.
FLANK_BITS = 5.0  # Inside its protein, a domain scores this much less, and a bit for each doubling of the length.


@stage(reads=["sequences", "family_records", "domain_records"], writes=["family_hmms"])
def hmms(step: Step) -> Iterator[Output]:
    families = step.read("hmm_members").group_by("family", maintain_order=True).agg(pl.all())
    for rows in step.resumable_map(_hmms, list(families.iter_slices(FAMILIES_PER_TASK))):
        yield "family_hmms", rows


def _hmms(families: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for family, residues, cigars, *members in families.iter_rows():
        a3m_rows = [aligned(residues[k], cigars[k]) for k in evenly(len(residues), MAX_ROWS)]
        hmm = hmmer.build_hmm(a3m_rows, hmmer.effective_number(a3m_rows))
        hmm.cutoffs.gathering = _, for_domain = _gathering(hmm, residues, *map(np.array, members))
        rows.append((family, for_domain, hmmer.to_bytes(hmm)))
    return pl.DataFrame(rows, ["family", "gathering", "hmm"], orient="row")


def _gathering(
    hmm: HMM, residues: list[str], bits: np.ndarray, sequence_ids: np.ndarray, sequence_lengths: np.ndarray
) -> tuple[float, float]:
    """For a whole sequence and for a domain: a worn unit of a repeat counts only among others."""

    def in_place(members: np.ndarray) -> np.ndarray:
        stretches = [residues[k] for k in members]
        flanks = FLANK_BITS + np.log2(sequence_lengths[members] / [len(stretch) for stretch in stretches])
        return np.maximum(0, hmmer.bit_scores(hmm, stretches) - flanks)

    weak = _weakest(bits)
    for_domain = _threshold(in_place(weak), len(bits), GATHERING_SHARE)
    _, sequence = np.unique(sequence_ids, return_inverse=True)
    if sequence.max() + 1 == len(bits):
        return for_domain, for_domain
    weak = sequence[_weakest(np.bincount(sequence, bits)[sequence])]
    on_weak = np.flatnonzero(np.isin(sequence, weak))
    totals = np.bincount(sequence[on_weak], in_place(on_weak))[weak]
    for_sequence = _threshold(totals, len(bits), WORN_SHARE if for_domain < USUAL_GATHERING else GATHERING_SHARE)
    return max(for_domain, min(for_sequence, MOST_FOR_SEQUENCE)), for_domain


def _weakest(bits: np.ndarray) -> np.ndarray:
    n_weak = 1 if bits.min() >= CLEAR_BITS else _n_weak(len(bits))
    return np.argsort(bits, kind="stable")[evenly(n_weak, MAX_SCORED)]


def _n_weak(n_members: int) -> int:
    return min(n_members, max(MIN_SCORED, int(WEAK_SHARE * n_members)))


def _threshold(weak_scores: np.ndarray, n_members: int, share: float) -> float:
    score = np.sort(weak_scores)[int(LOST_SHARE * n_members) * len(weak_scores) // _n_weak(n_members)]
    return round(float(max(share * score, min(USUAL_GATHERING, score), LEAST_GATHERING)), 1)
