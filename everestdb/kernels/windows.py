"""The prefilter: diagonals on which a profile and a sequence share a seed word and a good ungapped window.

Every target position that has a given word is laid out one to a vector lane, so a profile column that expects the
word meets 64 of them at once.
"""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.blocks import LANES, SQUARE, aligned_bytes, transpose
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.profiles import MAX_COLUMNS, ROW, UNITS_PER_BIT, Profiles

BEFORE, WINDOW = 20, 48  # The window starts this far before the word.
SPACING = WINDOW - BEFORE
# What a window costs of a column's allowance: a diagonal met before, a new one, and a new one that is surely real.
REPEATED_COST, NEW_COST, STRONG_COST = 1, 2, 8
ALLOWANCE_PER_DEPTH = 160
STRONG = 32 * UNITS_PER_BIT

# A diagonal is packed as profile, sequence, offset: sorting brings those of one pair together.
OFFSET_BITS, SEQUENCE_BITS = 21, 26

_BATCH = 8 * LANES  # Windows that stay in the first-level cache together.
_QUEUE = 128  # Good windows are booked so many at a time, so that their waits for memory overlap.
_FREE = -1


def spaced(profiles: Profiles) -> np.ndarray:
    """Their rows with SPACING more around each, on which nothing scores, so that every window can be whole."""
    lengths = np.diff(profiles.offsets)
    rows = aligned_bytes(ROW * (len(profiles.rows) + SPACING * (len(lengths) + 1))).reshape(-1, ROW)
    rows[:] = -128
    rows[np.arange(len(profiles.rows)) + SPACING * np.repeat(np.arange(len(lengths)) + 1, lengths)] = profiles.rows
    return rows


@inlined
def window_scores(rows: np.ndarray, tops: np.ndarray, k: int, lanes: np.ndarray, at: int) -> tuple[object, object]:
    """The best ungapped stretch in each lane, for the windows that start at rows tops[k] and tops[k + 1].

    Scores count from -128 for nothing, so that saturation restarts them for free. One window alone would leave the
    processor waiting on its own sums. The rows of the next two are fetched meanwhile.
    """
    one, other, next_one, next_other = ROW * tops[k], ROW * tops[k + 1], ROW * tops[k + 2], ROW * tops[k + 3]
    best = cell = other_best = other_cell = simd.fill8(-128)
    for two in range(0, WINDOW, 2):
        simd.prefetch(rows, next_one + two * ROW)
        simd.prefetch(rows, next_other + two * ROW)
        for step in range(2):
            codes, row = simd.load(lanes, at + (two + step) * LANES), (two + step) * ROW
            cell = simd.add(cell, simd.look_up(rows, one + row, codes))
            other_cell = simd.add(other_cell, simd.look_up(rows, other + row, codes))
            best, other_best = simd.maximum(best, cell), simd.maximum(other_best, other_cell)
    return best, other_best


@kernel
def _sequence_by_block(starts: np.ndarray, n_residues: int) -> np.ndarray:
    """Padding keeps two sequences out of any 64 positions."""
    sequences, sequence = np.empty(n_residues // 64 + 1, np.int32), 0
    for block in range(len(sequences)):
        sequence += sequence + 1 < len(starts) and starts[sequence + 1] >> 6 == block
        sequences[block] = sequence
    return sequences


@kernel
def _lay_out(
    residues: np.ndarray, positions: np.ndarray, lanes: np.ndarray, window_starts: np.ndarray, scratch: np.ndarray
) -> None:
    """The window around each position, one to a lane. Spare lanes get padding."""
    for block in range(0, len(positions), LANES):
        for lane in range(LANES):
            window_starts[lane] = positions[block + lane] - BEFORE if block + lane < len(positions) else 0
        transpose(residues, window_starts, lanes, block * LANES, scratch)


@inlined
def _slot(met: np.ndarray, key: int) -> np.int64:
    return np.int64(np.uint64(key) * np.uint64(0x2545F4914F6CDD1D) >> np.uint64(33)) & (len(met) - 1)


@inlined
def _is_added(met: np.ndarray, key: int) -> bool:
    """Put a key in a hash set, and tell whether it is new."""
    slot = _slot(met, key)
    while met[slot] != key and met[slot] != _FREE:
        slot = (slot + 1) & (len(met) - 1)
    is_new = met[slot] == _FREE
    met[slot] = key
    return is_new


@kernel
def _book(
    queue: np.ndarray,
    starts: np.ndarray,
    sequence_at: np.ndarray,
    accounts: np.ndarray,
    allowance: np.ndarray,
    met: np.ndarray,
    n_met: int,
) -> tuple[np.ndarray, int]:
    """Add the diagonals of rows of place, position and cost to the set `met`, as far as their allowance goes."""
    while 3 * (n_met + len(queue)) > 2 * len(met):
        old, met = met, np.full(2 * len(met), _FREE, np.int64)
        for key in old:
            if key != _FREE:
                _is_added(met, key)
    for i in range(len(queue)):
        profile, column, position = queue[i, 0] >> 11, queue[i, 0] & 2047, queue[i, 1]
        sequence = sequence_at[position >> 6]
        key = (profile << SEQUENCE_BITS | sequence) << OFFSET_BITS | position - starts[sequence] - column + MAX_COLUMNS
        queue[i, 0], queue[i, 1] = accounts[profile] + (column >> 4), key
        simd.prefetch(met, _slot(met, key))
    for i in range(len(queue)):
        if allowance[queue[i, 0]] > 0:
            is_new = _is_added(met, queue[i, 1])
            allowance[queue[i, 0]] -= queue[i, 2] if is_new else REPEATED_COST
            n_met += is_new
    return met, n_met


@kernel
def diagonals(
    rows: np.ndarray,
    offsets: np.ndarray,
    words: tuple[np.ndarray, np.ndarray],
    residues: np.ndarray,
    starts: np.ndarray,
    positions: tuple[np.ndarray, np.ndarray],
    bars: np.ndarray,
    first_positions: np.ndarray,
    allowance: np.ndarray,
    most: int,
) -> np.ndarray:
    """Packed diagonals whose window reaches its profile's bar at or after its first position, among negative blanks.

    The rows are `spaced`. Each diagonal uses up some of `allowance`, a count for every 16 columns of each profile;
    where that is spent, the looking stops. It gives up altogether soon after it has found more than `most`.
    """
    sequence_at = _sequence_by_block(starts, len(residues))
    (word_firsts, places), (position_firsts, by_word) = words, positions
    accounts = np.zeros(len(offsets), np.int64)
    for k in range(len(bars)):
        accounts[k + 1] = accounts[k] + (offsets[k + 1] - offsets[k]) // 16 + 1
    lanes, scratch, window_starts = aligned_bytes(_BATCH * LANES), aligned_bytes(SQUARE), np.zeros(LANES, np.int64)
    bests = aligned_bytes(2 * _BATCH)
    # The columns that still look at a batch, and their windows' first rows.
    live, tops = np.zeros(len(places) + 4, np.int32), np.zeros(len(places) + 4, np.int32)
    queue, met = np.empty((_QUEUE + 2 * _BATCH, 3), np.int64), np.full(1 << 12, _FREE, np.int64)
    n_queued = n_met = fetched = 0
    for word in range(len(word_firsts) - 2):
        for first in range(position_firsts[word], position_firsts[word + 1], _BATCH):
            if n_met > most:
                break
            size, n_live = min(_BATCH, position_firsts[word + 1] - first), 0
            last_position = by_word[first + size - 1]
            for index in range(word_firsts[word], word_firsts[word + 1]):
                profile, column = np.uint32(places[index] >> 11), places[index] & 2047
                live[n_live], tops[n_live] = places[index], offsets[profile] + SPACING * (profile + 1) + column - BEFORE
                has_allowance = allowance[accounts[profile] + (column >> 4)] > 0
                n_live += has_allowance & (last_position >= first_positions[profile])
            if not n_live:
                continue
            _lay_out(residues, by_word[first : first + size], lanes, window_starts, scratch)
            fetched, enough = max(fetched, first + size), min(first + size + _BATCH, len(by_word))
            for k in range(0, n_live, 2):
                best = other_best = simd.fill8(-128)
                for block in range(0, size, LANES):
                    for ahead in range(fetched, min(fetched + 8, enough)):  # The next batch's residues.
                        simd.prefetch(residues, by_word[ahead] - BEFORE)
                        simd.prefetch(residues, by_word[ahead] - BEFORE + LANES - 1)
                    fetched = min(fetched + 8, enough)
                    one, other = window_scores(rows, tops, k, lanes, block * LANES)
                    simd.store(bests, block, one)
                    simd.store(bests, _BATCH + block, other)
                    best, other_best = simd.maximum(best, one), simd.maximum(other_best, other)
                for side in range(min(2, n_live - k)):
                    profile = live[k + side] >> 11
                    bar = simd.fill8(bars[profile] - 128)
                    if not simd.at_least(other_best if side else best, bar):
                        continue
                    for block in range(0, size, LANES):
                        passed = simd.at_least(simd.load(bests, side * _BATCH + block), bar)
                        while passed:
                            target = block + simd.lowest_bit(passed)
                            passed &= passed - 1
                            position, is_strong = by_word[first + target], bests[side * _BATCH + target] >= STRONG - 128
                            queue[n_queued, 0], queue[n_queued, 1] = live[k + side], position
                            queue[n_queued, 2] = STRONG_COST if is_strong else NEW_COST
                            n_queued += position >= first_positions[profile]
                if n_queued >= _QUEUE:
                    met, n_met = _book(queue[:n_queued], starts, sequence_at, accounts, allowance, met, n_met)
                    n_queued = 0
    met, _ = _book(queue[:n_queued], starts, sequence_at, accounts, allowance, met, n_met)
    return met
