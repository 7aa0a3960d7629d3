"""The prefilter: diagonals on which a profile and a sequence share a spaced word and a good ungapped window.

Every target position that has a given word is laid out one to a vector lane, so a profile column that expects the
word meets 64 of them at once.
"""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.alphabet import BACKGROUND, END, LETTERS
from everestdb.kernels.blocks import LANES, SQUARE, aligned_bytes, grown, transpose
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.profiles import MAX_COLUMNS, ROW, UNITS_PER_BIT

CLASSES = ("A", "ST", "C", "DN", "EQ", "KR", "G", "P", "H", "IV", "LM", "FY", "W")
N_CLASSES = len(CLASSES)
N_WORDS = N_CLASSES**4
SHAPES = np.array([(0, 1, 2, 4), (0, 3, 4, 7), (0, 2, 5, 6), (0, 1, 5, 8), (0, 3, 7, 9), (0, 4, 10, 11)])
BEFORE, WINDOW = 20, 48  # The window starts this far before the word.
STRETCH = 32  # Words compete within stretches of columns, so that a conserved domain cannot starve its neighbour.
# What a window costs of a column's allowance: a diagonal met before, a new one, and a new one that is surely real.
REPEATED_COST, NEW_COST, STRONG_COST = 1, 2, 8
ALLOWANCE_PER_DEPTH = 160
STRONG = 32 * UNITS_PER_BIT

# A diagonal is packed as profile, sequence, offset: sorting brings those of one pair together.
OFFSET_BITS, SEQUENCE_BITS = 21, 26

# A word with any other code falls below zero.
_CLASS = np.array(
    [next(k for k, c in enumerate(CLASSES) if a in c) for a in LETTERS] + [-N_WORDS] * (END - 19), np.int32
)
_CLASS_BACKGROUND = np.bincount(_CLASS[:20], BACKGROUND).astype(np.float32)
_ODDS = (2 ** (np.arange(256, dtype=np.uint8).view(np.int8) / UNITS_PER_BIT)).astype(np.float32)
_RECENT_BITS = 17


@kernel
def likely_classes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two classes with the best odds in each column, and those odds in quarter bits."""
    classes, scores = np.zeros((len(rows), 2), np.int8), np.zeros((len(rows), 2), np.int8)
    mass = np.empty(N_CLASSES, np.float32)
    for column in range(len(rows)):
        mass[:] = 0
        for a in range(20):
            mass[_CLASS[a]] += BACKGROUND[a] * _ODDS[np.uint8(rows[column, a])]
        for rank in range(2):
            # Gain over the background, since a rare class with good odds is seldom met.
            best, most = 0, np.float32(-np.inf)
            for k in range(N_CLASSES):
                gain = mass[k] - np.float32(1.5) * _CLASS_BACKGROUND[k] * (mass[k] > _CLASS_BACKGROUND[k])
                gain -= mass[k] <= _CLASS_BACKGROUND[k]
                if gain > most:
                    best, most = k, gain
            classes[column, rank] = best
            scores[column, rank] = round(UNITS_PER_BIT * np.log2(mass[best] / _CLASS_BACKGROUND[best] + 1e-3))
            mass[best] = 0
    return classes, scores


@kernel
def profile_words(
    classes: np.ndarray, scores: np.ndarray, offsets: np.ndarray, shape: np.ndarray, density: float
) -> tuple[np.ndarray, np.ndarray]:
    """About `density` words a column, the likeliest in homologues: (first index of each word, profile and column)."""
    words = np.empty(int(2 * density * len(classes)) + 16 * STRETCH, np.int32)
    places = np.empty(len(words), np.int32)
    totals, histogram = np.empty((STRETCH, 16), np.int32), np.empty(128, np.int32)
    count = 0
    for profile in range(len(offsets) - 1):
        n_columns = offsets[profile + 1] - offsets[profile] - shape[3]
        for first in range(0, n_columns, STRETCH):
            width = min(STRETCH, n_columns - first)
            histogram[:] = 0
            for i in range(width):
                at = offsets[profile] + first + i
                b, c, d = at + shape[1], at + shape[2], at + shape[3]
                for pick in range(16):
                    total = (
                        scores[at, pick & 1]
                        + scores[b, pick >> 1 & 1]
                        + scores[c, pick >> 2 & 1]
                        + scores[d, pick >> 3]
                    )
                    totals[i, pick] = min(127, max(0, total))
                    histogram[totals[i, pick]] += 1
            # A short profile has few chances, and costs little.
            wanted, bar = density * width * max(1.0, 100 / n_columns), 128
            while wanted > 0 and bar > 3 * UNITS_PER_BIT:
                bar -= 1
                wanted -= histogram[bar]
            if count + 16 * STRETCH > len(words):
                words, places = grown(words, len(words)), grown(places, len(places))
            for i in range(width):
                at = offsets[profile] + first + i
                for pick in range(16):
                    if totals[i, pick] >= bar:
                        word = 0
                        for k in range(4):
                            word = word * N_CLASSES + classes[at + shape[k], pick >> k & 1]
                        words[count], places[count] = word, profile * 2048 + first + i
                        count += 1
    firsts, order = _by_word(words[:count])
    for i in range(len(order)):
        order[i] = places[order[i]]
    return firsts, order


@kernel
def _by_word(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort that leaves out negative words: order[firsts[w] : firsts[w + 1]] are the indices of word w."""
    firsts = np.zeros(N_WORDS + 2, np.int32)
    for word in words:
        if word >= 0:
            firsts[np.uint32(word + 2)] += 1
    for word in range(N_WORDS):
        firsts[word + 2] += firsts[word + 1]
    order = np.empty(firsts[-1], np.int32)
    for index, word in enumerate(words):
        if word >= 0:
            order[np.uint32(firsts[np.uint32(word + 1)])] = index
            firsts[np.uint32(word + 1)] += 1
    return firsts, order


@kernel
def target_words(residues: np.ndarray, shape: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions by word, for the words that `wanted` (first indices, as returned here) has."""
    words = np.empty(len(residues) - shape[3], np.int32)
    b, c, d = residues[shape[1] :], residues[shape[2] :], residues[shape[3] :]
    for i in range(len(words)):
        pair = _CLASS[np.uint8(residues[i])] * N_CLASSES + _CLASS[np.uint8(b[i])]
        word = (pair * N_CLASSES + _CLASS[np.uint8(c[i])]) * N_CLASSES + _CLASS[np.uint8(d[i])]
        known = np.uint32(max(word, 0))
        words[i] = word if wanted[known + np.uint32(1)] > wanted[known] else -1
    return _by_word(words)


@inlined
def window_scores(rows: np.ndarray, row: int, lanes: np.ndarray, at: int, width: int) -> object:
    """The best ungapped stretch in each lane, from -128 for nothing, so that saturation restarts it for free."""
    best = cell = simd.fill8(-128)
    for i in range(width):
        cell = simd.add(cell, simd.look_up(rows, (row + i) * ROW, simd.load(lanes, at + i * LANES)))
        best = simd.maximum(best, cell)
    return best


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
    """Packed diagonals, with repeats, whose window reaches its profile's bar at or after its first position.

    Each uses up some of `allowance`, a count for every 16 columns of each profile;
    where that is spent, the looking stops. It gives up altogether soon after it has found more than `most`.
    """
    # Padding keeps two sequences out of any 64 positions.
    sequence_at, sequence = np.zeros(len(residues) // 64 + 1, np.int32), 0
    for block in range(len(sequence_at)):
        sequence += sequence + 1 < len(starts) and starts[sequence + 1] >> 6 == block
        sequence_at[block] = sequence
    (word_firsts, places), (position_firsts, by_word) = words, positions
    batch = 8 * LANES  # Targets whose windows stay in the first-level cache together.
    lanes, scratch, window_starts = aligned_bytes(batch * LANES), aligned_bytes(SQUARE), np.zeros(LANES, np.int64)
    recent = np.full(1 << _RECENT_BITS, -1, np.int64)
    found, count = np.empty(1 << 16, np.int64), 0
    strong = simd.fill8(STRONG - 128)
    n_accounts = (offsets[1:] - offsets[:-1]) // 16 + 1
    accounts = np.cumsum(n_accounts) - n_accounts
    for word in range(N_WORDS):
        for first in range(position_firsts[word], position_firsts[word + 1], batch):
            if count > most:
                break
            size = min(batch, position_firsts[word + 1] - first)
            for block in range(0, size, LANES):
                for lane in range(LANES):
                    window_starts[lane] = by_word[first + block + lane] - BEFORE if block + lane < size else 0
                transpose(residues, window_starts, lanes, block * LANES, scratch)
            room = batch * (word_firsts[word + 1] - word_firsts[word])
            if count + room > len(found):
                found = grown(found, count + room)
            for index in range(word_firsts[word], word_firsts[word + 1]):
                profile, column = places[index] >> 11, places[index] & 2047
                row = offsets[profile] + column
                account = accounts[profile] + (column >> 4)
                back = min(BEFORE, column)
                width = back + min(WINDOW - BEFORE, offsets[profile + 1] - row)
                bar = simd.fill8(bars[profile] - 128)
                for block in range(0, size, LANES):
                    if allowance[account] <= 0:
                        break
                    if by_word[first + min(size, block + LANES) - 1] < first_positions[profile]:
                        continue
                    best = window_scores(rows, row - back, lanes, (block + BEFORE - back) * LANES, width)
                    passed = simd.at_least(best, bar)
                    while passed:
                        lane = simd.lowest_bit(passed)
                        passed &= passed - 1
                        position = by_word[first + block + lane]
                        sequence = sequence_at[position >> 6]
                        offset = position - starts[sequence] - column + MAX_COLUMNS
                        key = (profile << SEQUENCE_BITS | sequence) << OFFSET_BITS | offset
                        slot = key * 0x2545F4914F6CDD1D >> (64 - _RECENT_BITS) & ((1 << _RECENT_BITS) - 1)
                        if position >= first_positions[profile]:
                            new_cost = STRONG_COST if simd.at_least(best, strong) >> lane & 1 else NEW_COST
                            allowance[account] -= REPEATED_COST if recent[slot] == key else new_cost
                            found[count] = key
                            count += recent[slot] != key
                            recent[slot] = key
    return found[:count].copy()
