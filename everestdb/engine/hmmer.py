"""HMMER3 models, made with pyhmmer."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from pyhmmer import easel, plan7

from everestdb.kernels import profiles
from everestdb.kernels.alphabet import END, UNKNOWN, codes_of

_ALPHABET = easel.Alphabet.amino()
# A quarter of hmmbuild's random sequences, which leaves E-values uncertain by a factor of about 1.3.
# The first two only place its filters.
_CALIBRATION: dict[str, Any] = {"EmN": 20, "EvN": 20, "EfN": 50}
BACKGROUND = np.array(plan7.Background(_ALPHABET).residue_frequencies)
_INSERTED = bytes(range(ord("a"), ord("z") + 1))


def build_hmm(a3m_rows: Sequence[str], weight: float | None = None) -> plan7.HMM:
    """A calibrated model with a match state for each capital or dash of a row.

    The rows count as `weight` sequences against the prior: by default, as hmmbuild chooses.
    """
    text = "".join(f">{number}\n{row}\n" for number, row in enumerate(a3m_rows))
    # HMMER's A2M reader drops O, which in that format is not a residue.
    with easel.MSAFile(
        io.BytesIO(text.replace("O", "K").replace("o", "k").encode()), "a2m", digital=True, alphabet=_ALPHABET
    ) as file:
        alignment = file.read()
    assert isinstance(alignment, easel.DigitalMSA)
    alignment.name = "model"
    builder = plan7.Builder(
        _ALPHABET,
        architecture="hand",
        effective_number=weight or "entropy",
        **_CALIBRATION,
    )
    hmm, _, _ = builder.build_msa(alignment, plan7.Background(_ALPHABET))
    hmm.creation_time = hmm.command_line = None
    return hmm


def effective_number(a3m_rows: Sequence[str]) -> float:
    """What hmmbuild's entropy weighting would choose, to within about a quarter, for rows that span the columns.

    Its own search is most of its time.
    """
    cells = codes_of("".join(a3m_rows).encode().translate(None, _INSERTED)).reshape(len(a3m_rows), -1)
    counts = profiles.column_counts(cells, np.zeros(cells.shape, np.uint8), profiles.sequence_weights(cells))
    length = cells.shape[1]
    # It aims at 0.59 bits a column, and at more for a model too short to reach 45 bits that way.
    shortness = max(1, (45 + np.log2(length * (length + 1) / 2)) / (0.59 * length))
    return float(min(len(a3m_rows), 0.26 * np.exp(1.64 * profiles.entropies(counts).mean()) * shortness**1.5))


def odds_of(hmm: plan7.HMM) -> np.ndarray:
    """By column and residue code: the odds of a match against HMMER's background. UNKNOWN has the mean score."""
    odds = np.maximum(np.asarray(hmm.match_emissions)[1:] / BACKGROUND, 1e-9)  # type: ignore[attr-defined]
    return np.column_stack([odds, np.exp((np.log(odds) * BACKGROUND).sum(axis=1))])


def profile_of(hmm: plan7.HMM) -> np.ndarray:
    """The engine's rows for a model of any length. The engine searches at most MAX_COLUMNS of them at a time."""
    step, to = np.asarray(hmm.transition_probabilities)[1:], plan7.Transitions  # type: ignore[attr-defined]
    gaps = np.column_stack([step[:, to.MI] * step[:, to.IM], step[:, to.MD] * np.roll(step[:, to.DM], -1)])
    scores = np.rint(profiles.UNITS_PER_BIT * np.log2(odds_of(hmm)))
    costs = np.rint(-profiles.UNITS_PER_BIT * np.log2(np.maximum(gaps, 1e-9)))
    rows = np.zeros((hmm.M, profiles.ROW), np.int8)
    rows[:, : UNKNOWN + 1], rows[:, END] = scores.clip(-profiles.MAX_SCORE, profiles.MAX_SCORE), -128
    rows[:, [profiles.INSERT_OPEN, profiles.DELETE_OPEN]] = costs.clip(profiles.GAP_OPEN // 2, 2 * profiles.GAP_OPEN)
    rows[:, profiles.CONSENSUS] = np.asarray(hmm.match_emissions)[1:].argmax(axis=1)  # type: ignore[attr-defined]
    return rows
