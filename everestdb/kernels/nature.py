"""Whether a stretch looks like something that resembles others without being related to them."""

import numpy as np

from everestdb.kernels.alphabet import LETTERS, UNKNOWN
from everestdb.kernels.compiler import kernel

FLAGS = ("low_complexity", "coiled_coil", "membrane")
FLAG_SHARES = np.array([0.4, 0.4, 0.2])  # Of a family's residues.

# Kyte and Doolittle's hydropathy, and their rule for a helix that crosses a membrane.
_HYDROPATHY = np.array(
    [1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8, 1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3, 0]
)
HELIX, MIN_HYDROPATHY = 19, 1.6

# A coiled coil buries the first and fourth of every seven residues, and has few that break a helix.
_BURIED = np.array([1.0 if a in "LIVM" else 0.5 if a in "AFYN" else -1.0 if a in "PG" else 0.0 for a in f"{LETTERS}X"])
_EXPOSED = np.array(
    [
        1.0 if a in "EKQR" else 0.5 if a in "ADNS" else -3.0 if a == "P" else -0.5 if a in "GFWC" else 0.0
        for a in f"{LETTERS}X"
    ]
)
COIL, MIN_COIL = 28, 0.62

BIASED, MIN_EQUAL_SHARE = 30, 0.14  # Twice the usual chance that two residues are the same.


@kernel
def flagged_shares(residues: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """For each of FLAGS, the mean share of these stretches that it covers."""
    shares = np.zeros(len(FLAGS))
    for k in range(len(starts)):
        codes = residues[starts[k] : stops[k]]
        covered = np.zeros((len(FLAGS), len(codes)), np.bool_)
        counts, equal, hydropathy, coils = np.zeros(UNKNOWN + 1, np.int64), 0, 0.0, np.zeros(7)
        for i, code in enumerate(codes):
            equal += counts[code]
            counts[code] += 1
            hydropathy += _HYDROPATHY[code] - (_HYDROPATHY[codes[i - HELIX]] if i >= HELIX else 0)
            if i >= BIASED:
                counts[codes[i - BIASED]] -= 1
                equal -= counts[codes[i - BIASED]]
            for phase in range(7):
                values = _BURIED if (i + phase) % 7 in (0, 3) else _EXPOSED
                coils[phase] += values[code] - (values[codes[i - COIL]] if i >= COIL else 0)
            tests = (
                2 * equal >= MIN_EQUAL_SHARE * BIASED * (BIASED - 1),
                coils.max() >= MIN_COIL * COIL,
                hydropathy >= MIN_HYDROPATHY * HELIX,
            )
            for flag, width in enumerate((BIASED, COIL, HELIX)):
                if tests[flag]:
                    covered[flag, max(0, i + 1 - width) : i + 1] = True
        for flag in range(len(FLAGS)):
            shares[flag] += covered[flag].sum() / (len(codes) * len(starts))
    return shares
