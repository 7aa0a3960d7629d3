"""A search's profiles. A family's model describes the members that it has, but these must reach beyond them."""

import numpy as np

from everestdb.homologues.queries import Query
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import BACKGROUND, SUBSTITUTION, UNKNOWN, Sequences
from everestdb.kernels.paths import Paths, lay_out
from everestdb.kernels.profiles import DELETE_OPEN, GAP_OPEN, INSERT_OPEN, UNITS_PER_BIT

SOFTENING = 0.35  # The share of each column that is left to what BLOSUM62 expects.
MODEL_SHARE = 0.5  # Of every later profile, when a search starts from an HMM: its members cannot speak for it.
FIRST_GAP_OPEN = GAP_OPEN - 2  # A hit keeps its first ends, so its first alignment should not stop at a gap.
GAP_EMPHASIS = 3  # Relatives yet to be found have more gaps than the members do, and in the same places.
# A gap costs up to this much more among conserved columns, and as much less among those that say nothing.
CONSERVED_GAP_COST = 2 * UNITS_PER_BIT
_AROUND_A_GAP = np.array([1, 2, 3, 3, 2, 1]) / 12
_GAPS = [INSERT_OPEN, DELETE_OPEN]


def first_profile(query: Query) -> np.ndarray:
    if query.model is not None:
        return query.model
    if len(query.cells) > 1:
        return _profile(query.cells.copy(), query.inserted.copy())
    rows = profiles.from_sequence(query.cells[0].clip(max=UNKNOWN))
    rows[:, _GAPS] = FIRST_GAP_OPEN
    return rows


def next_profile(query: Query, paths: Paths, which: np.ndarray, targets: Sequences) -> np.ndarray:
    cells, inserted, _ = lay_out(paths, which, targets.residues, query.length)
    rows = _profile(np.vstack([query.cells, cells]), np.vstack([query.inserted, inserted]))
    return rows if query.model is None else _mixed(rows, _odds(query.model), MODEL_SHARE)


def _profile(cells: np.ndarray, inserted: np.ndarray) -> np.ndarray:
    # Squared, since the members that are least like the others say most about those yet to be found.
    counts = profiles.column_counts(cells, inserted, profiles.sequence_weights(cells) ** 2)
    counts[:, _GAPS] *= GAP_EMPHASIS
    expected = (counts[:, :UNKNOWN] + 1e-6 * BACKGROUND) @ SUBSTITUTION
    expected_odds = expected / (expected.sum(axis=1, keepdims=True) * BACKGROUND)
    rows = _mixed(profiles.from_counts(counts), expected_odds, SOFTENING)
    costs = rows[:, _GAPS] + CONSERVED_GAP_COST * _conservation(rows)[:, None]
    rows[:, _GAPS] = np.rint(costs).clip(GAP_OPEN // 2)
    return rows


def _conservation(rows: np.ndarray) -> np.ndarray:
    """From -1 to 1: the information in the columns around each joint, against the profile's mean."""
    chances = _odds(rows) * BACKGROUND
    chances /= chances.sum(axis=1, keepdims=True)
    bits = np.convolve((chances * np.log2(chances / BACKGROUND)).sum(axis=1), _AROUND_A_GAP)[3 : 3 + len(rows)]
    return (bits / (bits.mean() + 1e-9) - 1).clip(-1, 1)


def _odds(rows: np.ndarray) -> np.ndarray:
    return 2 ** (rows[:, :UNKNOWN] / UNITS_PER_BIT)


def _mixed(rows: np.ndarray, odds: np.ndarray, share: float) -> np.ndarray:
    mixed = rows.copy()
    mixed[:, :UNKNOWN] = np.rint(UNITS_PER_BIT * np.log2((1 - share) * _odds(rows) + share * odds))
    return mixed
