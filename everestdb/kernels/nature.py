"""What each residue looks like by its neighbours alone: disordered, biased, in a coiled coil or in a membrane.

The functions that give a value for each residue take one sequence's codes, or all the `residues` of Sequences: no
window reaches across the padding.
"""

import numpy as np

from everestdb.kernels import nature_weights
from everestdb.kernels.alphabet import END, LETTERS, UNKNOWN
from everestdb.kernels.compiler import kernel


def _by_code(hundredths: list[list[int]]) -> np.ndarray:
    return np.pad(np.array(hundredths) / 100, [(0, 0), (0, END + 1 - len(LETTERS))])


DISORDER_REACHES = (6, 16, 45)  # Residues to either side.
DISORDERED = 0.5
_DISORDER = _by_code(nature_weights.DISORDER)

# A signal peptide is judged by the residues around the place where it would be cut off, and by its length.
BEFORE_CUT, AFTER_CUT = 20, 3
MIN_SIGNAL, MAX_SIGNAL = 15, 40
_SIGNAL = _by_code(nature_weights.SIGNAL)
_SIGNAL_LENGTHS = np.array(nature_weights.SIGNAL_LENGTHS).ravel() / 100
_METHIONINE = LETTERS.index("M")

# Kyte and Doolittle's hydropathy in tenths, and their rule for a helix that crosses a membrane.
HYDROPATHY = np.array(
    [18, 25, -35, -35, 28, -4, -32, 45, -39, 38, 19, -35, -16, -35, -45, -8, -7, 42, -9, -13, 0, -999]
)
HELIX, HYDROPHOBIC = 19, 16
VERY_HYDROPHOBIC = 18  # Half as many soluble proteins have such a window.

# A coiled coil buries the first and fourth of every seven residues, and has few that break a helix.
_BURIED = [1.0 if a in "LIVM" else 0.5 if a in "AFYN" else -1.0 if a in "PG" else 0.0 for a in f"{LETTERS}X"]
_EXPOSED = [
    1.0 if a in "EKQR" else 0.5 if a in "ADNS" else -3.0 if a == "P" else -0.5 if a in "GFWC" else 0.0
    for a in f"{LETTERS}X"
]
_HEPTAD = np.array([[*(_BURIED if place in (0, 3) else _EXPOSED), -99] for place in range(7)])
_COILS = np.array([np.roll(_HEPTAD, -place, axis=0).T for place in range(7)], order="C")  # [place, code, register]
COIL, MIN_COIL = 28, 0.62

# The chance that two residues of a window are the same: twice the usual, and that of little but one or two kinds.
BIAS_WINDOW, BIASED, MONOTONOUS = 30, 0.14, 0.35


@kernel
def disorder(codes: np.ndarray) -> np.ndarray:
    """From 0 to 1, and above DISORDERED where a residue is called so: logistic in its windows' compositions."""
    log_odds = np.full(len(codes), nature_weights.DISORDER_OFFSET / 100, np.float32)
    for window, reach in enumerate(DISORDER_REACHES):
        weights, total, count = _DISORDER[window], 0.0, 0
        for i in range(-reach, len(codes)):
            if i + reach < len(codes):
                total, count = total + weights[codes[i + reach]], count + (codes[i + reach] < UNKNOWN)
            if i > reach:
                total, count = total - weights[codes[i - reach - 1]], count - (codes[i - reach - 1] < UNKNOWN)
            if i >= 0 and count:
                log_odds[i] += total / count
    for i in range(len(codes)):
        log_odds[i] = 1 / (1 + np.exp(-log_odds[i])) if codes[i] < END else 0
    return log_odds


@kernel
def signal_length(codes: np.ndarray) -> int:
    """The length of one sequence's signal peptide, or 0. It has one if the odds of all lengths add up to over 1."""
    odds, best, best_score = 0.0, 0, -np.inf
    for length in range(MIN_SIGNAL, min(MAX_SIGNAL, len(codes) - AFTER_CUT) + 1):
        score = _SIGNAL_LENGTHS[length - MIN_SIGNAL]
        for i in range(max(0, length - BEFORE_CUT), length + AFTER_CUT):
            score += _SIGNAL[i - length + BEFORE_CUT, codes[i]]
        odds += np.exp(score)
        if score > best_score:
            best, best_score = length, score
    return best if odds > 1 and codes[0] == _METHIONINE else 0


@kernel
def in_membrane(codes: np.ndarray, min_hydropathy: int) -> np.ndarray:
    covered, total = np.zeros(len(codes), np.bool_), 0
    for i in range(len(codes)):
        total += HYDROPATHY[codes[i]] - (HYDROPATHY[codes[i - HELIX]] if i >= HELIX else 0)
        if total >= min_hydropathy * HELIX:
            _cover(covered, i, HELIX)
    return covered


@kernel
def in_coiled_coil(codes: np.ndarray) -> np.ndarray:
    covered, totals = np.zeros(len(codes), np.bool_), np.zeros(7)
    for i in range(len(codes)):
        place, best = i % 7, 0.0
        for register in range(7):
            totals[register] += _COILS[place, codes[i], register]
            if i >= COIL:
                totals[register] -= _COILS[place, codes[i - COIL], register]
            best = max(best, totals[register])
        if best >= MIN_COIL * COIL:
            _cover(covered, i, COIL)
    return covered


@kernel
def is_biased(codes: np.ndarray, min_equal_share: float) -> np.ndarray:
    covered, counts, n_equal = np.zeros(len(codes), np.bool_), np.zeros(END + 1, np.int64), 0
    for i in range(len(codes)):
        if i >= BIAS_WINDOW and codes[i - BIAS_WINDOW] < END:
            counts[codes[i - BIAS_WINDOW]] -= 1
            n_equal -= counts[codes[i - BIAS_WINDOW]]
        if codes[i] < END:
            n_equal += counts[codes[i]]
            counts[codes[i]] += 1
        if 2 * n_equal >= min_equal_share * BIAS_WINDOW * (BIAS_WINDOW - 1):
            _cover(covered, i, BIAS_WINDOW)
    for i in range(len(codes)):
        covered[i] &= codes[i] < END
    return covered


@kernel
def _cover(covered: np.ndarray, last: int, width: int) -> None:
    for i in range(max(0, last + 1 - width), last + 1):
        covered[i] = True
