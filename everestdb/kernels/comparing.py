"""Profile against profile, after Söding (2005): two columns score the log odds that they emit the same residue.

The scores of a pair are laid out as a table of the alignment kernel, with each column of the target as a residue code.
"""

import numpy as np

from everestdb.kernels import align, profiles, reals, simd
from everestdb.kernels.alphabet import BACKGROUND
from everestdb.kernels.blocks import aligned_bytes
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import DELETE_OPEN, INSERT_OPEN, MAX_SCORE, ROW, Profiles

UNITS_PER_BIT = 8  # Finer than a profile's, because most pairs of columns score near zero.
SHIFT_BITS = 0.08  # Off each pair of columns, so that weak likeness does not add up.
GAP_SCALE, GAP_DISCOUNT = 3, 19  # Where members have gaps, remote relatives have them even more.
# In a homology the good columns come in runs: each pair within this reach adds a share of the product of their bits.
RUN_REACH, RUN_WEIGHT = 4, 0.05
# Sharp profiles score more by chance too, so a score is divided by this power of each one's mean bits a column.
SHARPNESS_POWER, LEAST_SHARPNESS = 0.2, 0.1
BITS, N_ALIGNED = range(2)

_ODDS = (2 ** (np.arange(256, dtype=np.uint8).view(np.int8) / profiles.UNITS_PER_BIT)).astype(np.float32)
# A float32's leading bits are its logarithm, in eighths of a bit and on average 0.057 bits low.
_ONE = (127 << 23) + round((SHIFT_BITS - 0.057) * 2**23) - (1 << 19)


@kernel
def emissions(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The probability of each residue in each column and in the profile as a whole, and what to divide scores by."""
    result, mean, sharpness = np.empty((len(rows), 20), np.float32), np.zeros(20, np.float32), 0.0
    for column in range(len(rows)):
        total = expected = np.float32(0)
        for a in range(20):
            result[column, a] = BACKGROUND[a] * _ODDS[np.uint8(rows[column, a])]
            total += result[column, a]
            expected += result[column, a] * rows[column, a]
        sharpness += (expected / total / profiles.UNITS_PER_BIT - np.log2(total)) / len(rows)
        for a in range(20):
            result[column, a] /= total
            mean[a] += result[column, a] / np.float32(len(rows))
    return result, mean, max(sharpness, LEAST_SHARPNESS) ** SHARPNESS_POWER


@kernel
def _column_scores(across: np.ndarray, other: np.ndarray, null: np.ndarray, table: np.ndarray) -> None:
    """table[ROW + i, j] for column i of the target and j of the query, whose emissions are `across`, by residue."""
    width = across.shape[1]
    odds, inverse = np.empty(width, np.float32), np.float32(1) / null
    leading = odds.view(np.int32)
    for i in range(len(other)):
        weights, line = other[i], table[ROW + i]
        for a in range(20):
            weights[a] *= inverse[a]
        for j in range(0, width, reals.LANES):
            total = reals.fill(np.float32(0))
            for a in range(20):
                total = reals.plus(total, reals.times(reals.fill(weights[a]), simd.load(across, a * width + j)))
            simd.store(odds, j, total)
        for j in range(width):
            line[j] = min(np.int32(MAX_SCORE), np.int32(leading[j] - np.int32(_ONE)) >> 20)


@kernel
def compare(query: np.ndarray, targets: Profiles, which: np.ndarray) -> np.ndarray:
    """For each of these targets, the BITS of its best local alignment with the query, and its N_ALIGNED columns."""
    width, longest = -(-len(query) // align.LANES) * align.LANES, 0
    for target in which:
        longest = max(longest, targets.offsets[target + 1] - targets.offsets[target])
    own, mean, divisor = emissions(query)
    across, table = np.zeros((20, width), np.float32), np.zeros((ROW + longest, width), np.int16)
    for j in range(len(query)):
        at = align.striped(j, width)
        for a in range(20):
            across[a, at] = own[j, a]
        for gap in (INSERT_OPEN, DELETE_OPEN):
            table[gap, at] = query[j, gap] * GAP_SCALE - GAP_DISCOUNT
    cells, tops = aligned_bytes(2 * (longest + align.SPARE_ROWS) * width).view(np.int16), np.empty(longest, np.int32)
    codes, runs = np.arange(ROW, ROW + longest), np.empty(4 * (longest + 1), np.int16)
    found = np.zeros((len(which), 2))
    for index, target in enumerate(which):
        rows = targets.rows[targets.offsets[target] : targets.offsets[target + 1]]
        other, other_mean, other_divisor = emissions(rows)
        # Against the pair's own composition, so that two membrane proteins earn nothing for being such.
        _column_scores(across, other, (mean + other_mean) / np.float32(2), table)
        align.fill(table, width, codes[: len(rows)], cells, tops, width)
        last = np.argmax(tops[: len(rows)])
        if tops[last] > 0:
            i, j, _, count = align.trace(table, width, codes, cells, last, tops[last], runs)
            bonus, found[index, N_ALIGNED] = _runs_bonus(table[ROW + i :], j, runs[:count][::-1])
            found[index, BITS] = (tops[last] / UNITS_PER_BIT + bonus) / (divisor * other_divisor)
    return found


@kernel
def _runs_bonus(scores: np.ndarray, j: int, path: np.ndarray) -> tuple[float, int]:
    """The bits that a path from column j of the first row gains for its runs, and its number of pairs."""
    recent = np.zeros(RUN_REACH, np.int64)
    i = count = total = 0
    for k, run in enumerate(path):
        if k % 2:
            i, j = i + max(0, run), j + max(0, -run)
            continue
        for _ in range(run):
            score = scores[i, align.striped(j, scores.shape[1])]
            total += score * recent.sum()
            recent[count % RUN_REACH] = score
            i, j, count = i + 1, j + 1, count + 1
    return RUN_WEIGHT * total / UNITS_PER_BIT**2, count
