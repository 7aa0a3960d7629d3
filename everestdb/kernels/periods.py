"""Repeats within a model: its columns aligned with those one unit further on, and the units that this gives.

Columns keep a period long after single sequences have lost it.
"""

import numpy as np

from everestdb.kernels.alphabet import BACKGROUND
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import MAX_SCORE, UNITS_PER_BIT
from everestdb.kernels.tracks import BIN

MIN_PERIOD, N_PERIODS = 14, 128
SHIFT, GAP_OPEN, GAP_EXTEND = np.float32(0.17), np.float32(1.7), np.float32(0.35)  # In cosines between columns.
LEVELLING = 0.3  # How far columns are scaled to one length. A conserved one should count for more, but not for all.
# Of a repeat's score, over what a model's length adds to chance. One model in twelve with no known repeat reaches it.
MIN_EXCESS = 4.7
REPEAT_FIELDS = ("first", "last", "period", "excess")
FIRST, LAST, PERIOD, EXCESS = range(len(REPEAT_FIELDS))
SHORTER_SHARE = 0.5  # Of the best score is enough for a shorter period.
MIN_UNIT_SHARE = 0.6  # Of the period. The rest may be linker.

# The root of a residue's probability, by residue and score.
_ROOTS = np.sqrt(np.outer(BACKGROUND, 2 ** (np.arange(-MAX_SCORE, MAX_SCORE + 1) / UNITS_PER_BIT)), dtype=np.float32)


@kernel
def _directions(rows: np.ndarray) -> np.ndarray:
    """By residue and column, with room after the last: how each differs from the mean, so composition earns nothing."""
    result = np.zeros((20, len(rows) + MIN_PERIOD + N_PERIODS), np.float32)
    squares = np.zeros(len(rows), np.float32)
    for a in range(20):
        own = result[a, : len(rows)]
        for column in range(len(rows)):
            own[column] = _ROOTS[a, rows[column, a] + MAX_SCORE]
        mean = own.sum() / np.float32(len(rows))
        for column in range(len(rows)):
            own[column] -= mean
            squares[column] += own[column] ** 2
    usual = squares.sum() / len(rows)
    for column in range(len(rows)):
        squares[column] = 1 / np.sqrt(LEVELLING * squares[column] + (1 - LEVELLING) * usual + 1e-4)
    for a in range(20):
        for column in range(len(rows)):
            result[a, column] *= squares[column]
    return result


@kernel
def _fill(directions: np.ndarray, n_periods: int) -> tuple[np.ndarray, np.ndarray]:
    """The best scores that end in a match and in a gap, by column and period, both from 1.

    A gap slides to the next period with each column.
    """
    shape = (directions.shape[1] - 2 * MIN_PERIOD - N_PERIODS + 1, n_periods + 2)
    matched, sliding = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for column in range(len(matched) - 1):
        # Unsigned, so that numba leaves out its test for negative indices and the loops become vectors.
        here, later, one = np.uint64(column), np.uint64(column + MIN_PERIOD), np.uint64(1)
        for d in range(np.uint64(n_periods)):
            likeness = -SHIFT
            for a in range(20):
                likeness += directions[a, here] * directions[a, later + d]
            matched[here + one, d + one] = likeness
        before, slid, now, slides = matched[column], sliding[column], matched[column + 1], sliding[column + 1]
        for d in range(n_periods):
            slides[d + 1] = max(max(before[d], before[d + 2]) - GAP_OPEN, max(slid[d], slid[d + 2]) - GAP_EXTEND)
        for d in range(n_periods):
            now[d + 1] = max(np.float32(0), now[d + 1] + max(before[d + 1], slides[d + 1]))
    return matched, sliding


@kernel
def _best_cell(matched: np.ndarray) -> tuple[int, int]:
    """Scores are never negative, so they sort as their bits do, which is far quicker."""
    bits, best, best_row = matched.view(np.int32), np.int32(0), 1
    for row in range(1, len(bits)):
        top = np.int32(0)
        for d in range(bits.shape[1]):
            top = max(top, bits[row, d])
        if top > best:
            best, best_row = top, row
    return best_row - 1, int(np.argmax(bits[best_row]))


@kernel
def repeats_in(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of REPEAT_FIELDS that do not overlap, and for each column in one the distance to its like in the next."""
    found, count = np.zeros((len(rows) // MIN_PERIOD + 1, len(REPEAT_FIELDS)), np.float32), 0
    steps, waiting = np.zeros(len(rows), np.int64), [(0, len(rows))]
    while waiting:
        low, high = waiting.pop()
        if high - low < 2 * MIN_PERIOD:
            continue
        directions = _directions(rows[low:high])
        matched, sliding = _fill(directions, min(N_PERIODS, high - low - MIN_PERIOD))
        end, d = _best_cell(matched)
        chance = 1.2 * np.log2(max(len(rows), 70) / 100)
        excess = matched[end + 1, d] - chance
        if excess < MIN_EXCESS:
            continue
        # Units are often more like the next but one than like the next.
        while 2 * d > MIN_PERIOD + 2:
            shorter = _fill(directions, (2 * d - MIN_PERIOD) // 3)
            other_end, other_d = _best_cell(shorter[0])
            if shorter[0][other_end + 1, other_d] - chance < max(MIN_EXCESS, SHORTER_SHARE * excess):
                break
            (matched, sliding), end, d = shorter, other_end, other_d
        column, is_sliding, last = end, False, min(high, low + end + MIN_PERIOD + d)
        steps[low + end : last] = MIN_PERIOD + d - 1
        while True:
            steps[low + column] = MIN_PERIOD + d - 1
            before, slid = matched[column], sliding[column]
            if is_sliding or sliding[column + 1, d] > max(0, before[d]):
                opened, extended = max(before[d - 1], before[d + 1]), max(slid[d - 1], slid[d + 1])
                is_sliding = extended - GAP_EXTEND > opened - GAP_OPEN
                source = slid if is_sliding else before
                d += 1 if source[d + 1] > source[d - 1] else -1
            elif before[d] <= 0:
                break
            column -= 1
        first, period = low + column, np.argmax(np.bincount(steps[low + column : low + end + 1]))
        # Two like stretches far apart are not a tandem repeat.
        if end - column >= MIN_UNIT_SHARE * period:
            repeat, count = found[count], count + 1
            repeat[FIRST], repeat[LAST], repeat[PERIOD], repeat[EXCESS] = first, last, period, excess
        else:
            steps[first:last] = 0
        waiting.append((low, first))
        waiting.append((last, high))
    return found[:count], steps


@kernel
def _step(repeat: np.ndarray, steps: np.ndarray, column: int) -> int:
    is_aligned = repeat[FIRST] <= column < repeat[LAST] - repeat[PERIOD]
    return steps[column] if is_aligned else int(repeat[PERIOD])


@kernel
def _chain(repeat: np.ndarray, steps: np.ndarray, column: int) -> list[int]:
    """A column's likes in each unit, from just before the repeat to just after it."""
    first, last, slack = int(repeat[FIRST]), int(repeat[LAST]), int(repeat[PERIOD]) // 3
    chain = [column][:0]
    while column <= min(last + slack, len(steps)):
        if column >= max(0, first - slack):
            chain.append(column)
        column += _step(repeat, steps, column)
    return chain


@kernel
def _chance_at(chances: np.ndarray, column: int) -> float:
    share = column % BIN / BIN
    return (1 - share) * chances[column // BIN] + share * chances[min(column // BIN + 1, len(chances) - 1)]


@kernel
def units_of(repeat: np.ndarray, steps: np.ndarray, starting: np.ndarray, stopping: np.ndarray) -> np.ndarray:
    """Rows of register, first and last column. The chances of ends are by bin.

    The registers tried are the likeliest over all the units, that of the likeliest single start, and the repeat's own.
    """
    period = int(repeat[PERIOD])
    origin = int(repeat[FIRST]) - period
    folded = np.zeros((3, period))
    for phase in range(period):
        chain = _chain(repeat, steps, origin + phase)
        for column in chain:
            folded[0, phase] += _chance_at(starting, column) / len(chain)
            folded[1, phase] = max(folded[1, phase], _chance_at(starting, column))
            folded[2, phase] += _chance_at(stopping, column) / len(chain)
    phases = (int(np.argmax(folded[0])), int(np.argmax(folded[1])), 0)
    units, count = np.empty((3 * (len(steps) // MIN_PERIOD + 2), 3), np.int64), 0
    for register, phase in enumerate(phases):
        is_new = True
        for earlier in range(register):
            is_new &= period / 8 < abs(phase - phases[earlier]) < period * 7 / 8
        length = period
        for shorter in range(period, int(MIN_UNIT_SHARE * period), -1):
            if folded[2, (phase + shorter) % period] > folded[2, (phase + length) % period] + 0.01:
                length = shorter
        for column in _chain(repeat, steps, origin + phase):
            stop = min(len(steps), column + _step(repeat, steps, column) - (period - length))
            if is_new and min(stop, repeat[LAST] + period // 3) - column >= max(MIN_PERIOD, 0.7 * length):
                units[count, 0], units[count, 1], units[count, 2] = register, column, stop
                count += 1
    return units[:count]
