"""What a profile's remote relatives have in each column, as a small network predicts it from the columns around.

A few close members say little about a column, but its neighbours show whether it is buried, in a helix or in a turn.
The idea is that of context-specific pseudocounts (Biegert and Söding 2009).
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from everestdb import trained
from everestdb.engine.search import tasks
from everestdb.kernels.alphabet import BACKGROUND, SUBSTITUTION
from everestdb.kernels.profiles import DELETE_OPEN, GAP_OPEN, INSERT_OPEN, MAX_SCORE, UNITS_PER_BIT, Profiles

REACH = 6
N_INPUTS = 43
COLUMNS_AT_A_TIME = 2048  # So many stay in the processor's cache.
MEMBERS_SHARE, LIBRARY_POWER, SHARP_GAP = 0.45, 1.3, 14
# From a profile's odds back to its members' residues, at the share of BLOSUM62 that a usual family has.
_BLUR = 0.84
_UNBLURRING = (BACKGROUND[:, None] * np.linalg.inv((1 - _BLUR) * np.eye(20) + _BLUR * SUBSTITUTION)).astype(np.float32)


class Weights(NamedTuple):
    """Each matrix's last row is its bias."""

    column: np.ndarray  # From a column's inputs to its traits.
    window: np.ndarray  # From the traits within reach to the context.
    output: np.ndarray  # From the inputs, traits and context to the log odds of each residue.


class Views(NamedTuple):
    """The same profiles twice. One view finds a shared motif, and the other a faint likeness all along."""

    soft: Profiles
    sharp: Profiles


def of_own(own: Profiles, which: np.ndarray | None = None, so_far: Views | None = None) -> Views:
    """The soft view is the network's. The sharp one mixes that with the members' own residues.

    With `which`, only those profiles are done, and the others stay as they are `so_far`.
    """
    which = np.arange(len(own.offsets) - 1) if which is None else which
    soft, sharp = (view.rows.copy() for view in so_far or (own, own))
    firsts, lengths = own.offsets[which], np.diff(own.offsets)[which]
    for task in tasks(lengths, COLUMNS_AT_A_TIME, 1):
        offsets = np.append(0, np.cumsum(lengths[task]))
        columns = np.arange(offsets[-1]) + np.repeat(firsts[task] - offsets[:-1], lengths[task])
        rows = own.rows[columns]
        remote, _ = forward(_shipped(), inputs_of(rows), spaced(offsets))
        members = np.maximum(np.exp2(rows[:, :20] / np.float32(UNITS_PER_BIT)) @ _UNBLURRING, 0)
        members *= MEMBERS_SHARE / (members.sum(axis=1, keepdims=True) + 1e-9)
        soft[columns, :20], sharp[columns, :20] = _scores(remote), _scores(members + (1 - MEMBERS_SHARE) * remote)
    sharp[:, [INSERT_OPEN, DELETE_OPEN]] = SHARP_GAP
    return Views(Profiles(soft, own.offsets), Profiles(sharp, own.offsets))


def of_library(models: Profiles) -> Views:
    """HMMER has softened its models already."""
    sharp = models.rows.copy()
    sharp[:, :20] = np.rint(np.float32(LIBRARY_POWER) * sharp[:, :20]).clip(-MAX_SCORE, MAX_SCORE)
    return Views(models, Profiles(sharp, models.offsets))


def _scores(emitted: np.ndarray) -> np.ndarray:
    return np.rint(UNITS_PER_BIT * np.log2(emitted / BACKGROUND)).clip(-MAX_SCORE, MAX_SCORE)


@cache
def _shipped() -> Weights:
    with np.load(trained.context_file()) as stored:
        return Weights(**stored)


def inputs_of(rows: np.ndarray) -> np.ndarray:
    """By column. The last input tells a column from the blanks between profiles."""
    bits = rows[:, :20].astype(np.float32) / UNITS_PER_BIT
    gaps = (GAP_OPEN - rows[:, [INSERT_OPEN, DELETE_OPEN]].astype(np.float32)) / UNITS_PER_BIT
    return np.hstack([bits, (np.exp2(bits) - 1) * np.sqrt(5 * BACKGROUND), gaps, np.ones((len(rows), 1), np.float32)])


def spaced(offsets: np.ndarray) -> np.ndarray:
    """Where each column lies if there are REACH blanks around every profile."""
    return np.arange(offsets[-1]) + REACH * np.repeat(np.arange(1, len(offsets)), np.diff(offsets))


def forward(weights: Weights, inputs: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each column's probabilities, and what the last two matrices were multiplied with."""
    traits = np.maximum(0, inputs @ weights.column[:-1] + weights.column[-1])
    laid_out = np.zeros((places[-1] + REACH + 1, traits.shape[1]), np.float32)
    laid_out[places] = traits
    windows = sliding_window_view(laid_out, (2 * REACH + 1, traits.shape[1]))[places - REACH].reshape(len(places), -1)
    both = np.hstack([inputs, traits, np.maximum(0, windows @ weights.window[:-1] + weights.window[-1])])
    emitted = BACKGROUND * np.exp((both @ weights.output[:-1] + weights.output[-1]).clip(-20, 20))
    return emitted / emitted.sum(axis=1, keepdims=True), [windows, both]
