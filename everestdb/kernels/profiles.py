"""Position-specific scores, estimated from one sequence or from an alignment.

A profile has a row of 32 signed bytes for each column, in quarter bits: the score of each residue code, then the
costs of opening gaps there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from everestdb.kernels.alphabet import BACKGROUND, END, SUBSTITUTION, UNKNOWN
from everestdb.kernels.compiler import kernel

ROW = 32
UNITS_PER_BIT = 4
INSERT_OPEN, DELETE_OPEN, CONSENSUS = 24, 25, 26  # Gaps open just after the column.
GAP_OPEN, GAP_EXTEND = 21, 2
# Together these keep any alignment's score within 16 bits.
MAX_SCORE, MAX_COLUMNS = 31, 2000

# In an alignment's cells, beside residue codes.
DELETED, ABSENT = 22, 23

PSEUDOCOUNTS = 10.0
GAP_PSEUDOCOUNTS = 6.0
LOCAL_NULL_SHARE, LOCAL_NULL_REACH = 0.1, 24
DEPTH_REACH = 10


class Profiles(NamedTuple):
    """Profile k is rows[offsets[k] : offsets[k + 1]]."""

    rows: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, profiles: Sequence[np.ndarray]) -> "Profiles":
        return cls(np.concatenate([np.empty((0, ROW), np.int8), *profiles]), np.cumsum([0, *map(len, profiles)]))

    def one(self, index: int) -> np.ndarray:
        return self.rows[self.offsets[index] : self.offsets[index + 1]]


def from_bytes(stored: bytes) -> np.ndarray:
    return np.frombuffer(stored, np.int8).reshape(-1, ROW).copy()


# The quarter bits of a ratio, by the leading bits of its float32 form: logarithms would take most of the time.
_LEADING = 17
with np.errstate(all="ignore"):
    _ratios = ((np.arange(1 << (31 - _LEADING), dtype=np.int32) << _LEADING) + (1 << (_LEADING - 1))).view(np.float32)
    _SCORES = np.nan_to_num(np.rint(UNITS_PER_BIT * np.log2(_ratios))).clip(-MAX_SCORE, MAX_SCORE).astype(np.int8)


@kernel
def _rows(emissions: np.ndarray) -> np.ndarray:
    """Log odds against a null that leans towards the nearby columns, so shared composition alone earns little."""
    length = len(emissions)
    running = np.zeros((length + 1, 20), np.float32)
    for column in range(length):
        for a in range(20):
            running[column + 1, a] = running[column, a] + emissions[column, a] - BACKGROUND[a]
    odds = np.empty((length, 20), np.float32)
    share = np.float32(LOCAL_NULL_SHARE / (2 * LOCAL_NULL_REACH + 1))
    for column in range(length):
        first, last = max(0, column - LOCAL_NULL_REACH), min(length, column + LOCAL_NULL_REACH + 1)
        for a in range(20):
            excess = max(np.float32(0), running[last, a] - running[first, a])
            odds[column, a] = emissions[column, a] / (BACKGROUND[a] + share * excess)
    leading = odds.view(np.int32)
    rows = np.zeros((length, ROW), np.int8)
    for column in range(length):
        for a in range(20):
            rows[column, a] = _SCORES[leading[column, a] >> _LEADING]
        rows[column, UNKNOWN], rows[column, END] = -1, -128
        rows[column, INSERT_OPEN] = rows[column, DELETE_OPEN] = GAP_OPEN
    return rows


@kernel
def from_sequence(codes: np.ndarray) -> np.ndarray:
    emissions = np.empty((len(codes), 20), np.float32)
    for column, code in enumerate(codes):
        for a in range(20):
            emissions[column, a] = SUBSTITUTION[code, a] if code < UNKNOWN else np.float32(0.85) * BACKGROUND[a]
    rows = _rows(emissions)
    for column, code in enumerate(codes):
        rows[column, CONSENSUS] = code
    return rows


@kernel
def sequence_weights(cells: np.ndarray) -> np.ndarray:
    """Henikoff's position-based weights, per aligned residue so that partial rows are not slighted."""
    counts = np.zeros((cells.shape[1], ABSENT + 1), np.float32)
    for row in cells:
        for column, code in enumerate(row):
            counts[column, code] += 1
    for column in range(len(counts)):
        kinds = 0
        for a in range(20):
            kinds += counts[column, a] > 0
        total = counts[column, :20].sum()
        for a in range(ABSENT + 1):
            # Against an equal share, so that a thin column does not outweigh a deep one.
            counts[column, a] = total / (kinds * counts[column, a]) if a < 20 and counts[column, a] else 0
    weights = np.zeros(len(cells), np.float32)
    for index, row in enumerate(cells):
        total, residues = 0.0, 0
        for column, code in enumerate(row):
            total += counts[column, code]
            residues += code < 20
        weights[index] = (total + 1) / (residues + 1)
    return weights


@kernel
def column_counts(cells: np.ndarray, inserted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each column, the weight of each kind of cell and of the gaps that open after it."""
    counts = np.zeros((cells.shape[1], ROW), np.float32)
    for index, row in enumerate(cells):
        weight = weights[index]
        for column, code in enumerate(row):
            counts[column, code] += weight
            if inserted[index, column]:
                counts[column, INSERT_OPEN] += weight
            if code == DELETED and column and row[column - 1] != DELETED:
                counts[column - 1, DELETE_OPEN] += weight
    return counts


@kernel
def entropies(counts: np.ndarray) -> np.ndarray:
    """Of each column's residues, in nats."""
    result = np.zeros(len(counts), np.float32)
    for column in range(len(counts)):
        total = counts[column, :20].sum()
        for a in range(20):
            if counts[column, a] > 0:
                result[column] -= counts[column, a] / total * np.log(counts[column, a] / total)
    return result


@kernel
def from_counts(counts: np.ndarray) -> np.ndarray:
    """Observed frequencies, mixed with BLOSUM62's expectation by how many independent sequences stand behind them."""
    length = len(counts)
    entropy = entropies(counts)
    emissions = np.zeros((length, 20), np.float32)
    depths = np.empty(length, np.float32)
    for column in range(length):
        depths[column] = np.exp(entropy[max(0, column - DEPTH_REACH) : column + DEPTH_REACH + 1].mean())
        prior = PSEUDOCOUNTS / (PSEUDOCOUNTS + depths[column] - 1)
        total = counts[column, :20].sum()
        for a in range(20):
            if total == 0:
                emissions[column, a] = 0.85 * BACKGROUND[a]
            elif counts[column, a] > 0:
                emissions[column, a] += (1 - prior) * counts[column, a] / total
                expected = np.float32(prior * counts[column, a] / total)
                for b in range(20):
                    emissions[column, b] += expected * SUBSTITUTION[a, b]
    rows = _rows(emissions)
    usual = 2 ** (-GAP_OPEN / UNITS_PER_BIT)
    for column in range(length):
        spanning = counts[column, :ABSENT].sum() + 1e-6
        rows[column, CONSENSUS] = np.argmax(counts[column, : UNKNOWN + 1]) if counts[column, :20].sum() else UNKNOWN
        before, after = max(0, column - 1), min(length - 1, column + 1)
        for gap in (INSERT_OPEN, DELETE_OPEN):
            seen = min(1.0, (counts[before, gap] + 2 * counts[column, gap] + counts[after, gap]) / (4 * spanning))
            chance = (seen * (depths[column] - 1) + usual * GAP_PSEUDOCOUNTS) / (depths[column] - 1 + GAP_PSEUDOCOUNTS)
            rows[column, gap] = max(GAP_OPEN // 2, round(-UNITS_PER_BIT * np.log2(chance)))
    return rows
