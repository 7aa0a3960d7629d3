"""The prefilter: diagonals on which a profile and a sequence share a spaced word and a good ungapped window.

Every target position that has a given word is laid out one to a vector lane, so a profile column that expects the
word meets 64 of them at once.
"""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.alphabet import BACKGROUND, LETTERS
from everestdb.kernels.blocks import LANES, SQUARE, aligned_bytes, grown, transpose
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.profiles import MAX_COLUMNS, ROW, UNITS_PER_BIT, Profiles

CLASSES = ("A", "ST", "C", "DN", "EQ", "KR", "G", "P", "H", "IV", "LM", "FY", "W")
N_CLASSES = len(CLASSES)
N_WORDS = N_CLASSES**4
SHAPES = np.array([(0, 1, 2, 4), (0, 3, 4, 7), (0, 2, 5, 6), (0, 1, 5, 8), (0, 3, 7, 9), (0, 4, 10, 11)])
BEFORE, WINDOW = 20, 48  # The window starts this far before the word.
SPACING = WINDOW - BEFORE
STRETCH = 32  # Words compete within stretches of columns, so that a conserved domain cannot starve its neighbour.
# What a window costs of a column's allowance: a diagonal met before, a new one, and a new one that is surely real.
REPEATED_COST, NEW_COST, STRONG_COST = 1, 2, 8
ALLOWANCE_PER_DEPTH = 160
STRONG = 32 * UNITS_PER_BIT

# A diagonal is packed as profile, sequence, offset: sorting brings those of one pair together.
OFFSET_BITS, SEQUENCE_BITS = 21, 26

_CLASS = np.full(simd.TABLE_BYTES, -1, np.int8)
_CLASS[: len(LETTERS)] = [next(k for k, letters in enumerate(CLASSES) if a in letters) for a in LETTERS]
_CLASS_BACKGROUND = np.bincount(_CLASS[:20], BACKGROUND).astype(np.float32)
_ODDS = (2 ** (np.arange(256, dtype=np.uint8).view(np.int8) / UNITS_PER_BIT)).astype(np.float32)
_RECENT_BITS = 17
_BATCH, _PIECE = 8 * LANES, 4096  # Windows, and positions, that stay in the first-level cache together.
_AHEAD = 32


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
    words = np.empty(int(2 * density * len(classes)) + 16 * STRETCH, np.uint16)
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
    return _by_word(words[:count], places)


@kernel
def _by_word(words: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: ordered[firsts[w] : firsts[w + 1]] are the values that go with word w."""
    firsts = np.zeros(N_WORDS + 2, np.int32)
    counts, nexts = firsts[2:], firsts[1:]
    for i in range(len(words)):
        counts[words[i]] += 1
    for word in range(N_WORDS):
        counts[word] += nexts[word]
    ordered = np.empty(len(words), np.int32)
    for i in range(len(words)):
        if i + _AHEAD < len(words):
            simd.prefetch(ordered, nexts[words[i + _AHEAD]])
        word = words[i]
        ordered[np.uint32(nexts[word])] = values[i]
        nexts[word] += 1
    return firsts, ordered


@kernel
def target_words(residues: np.ndarray, shape: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions by word, for the words that `wanted` (first indices, as returned here) has."""
    is_wanted = np.zeros(N_WORDS + 1, np.uint8)
    for word in range(N_WORDS):
        is_wanted[word] = wanted[word + 1] > wanted[word]
    n_positions = len(residues) - LANES  # The rest is padding.
    words, positions, count = np.empty(n_positions + 1, np.uint16), np.empty(n_positions + 1, np.int32), np.uint64(0)
    classes, piece = np.empty(_PIECE + 2 * LANES, np.int8), np.empty(_PIECE, np.uint16)
    b, c, d = classes[shape[1] :], classes[shape[2] :], classes[shape[3] :]
    for first in range(0, n_positions, _PIECE):
        size = min(_PIECE, n_positions - first)
        for i in range(0, size + LANES, LANES):
            at = min(i, size)
            simd.store(classes, at, simd.look_up(_CLASS, 0, simd.load(residues, first + at)))
        for i in range(size):
            word = ((classes[i] * N_CLASSES + b[i]) * N_CLASSES + c[i]) * N_CLASSES + d[i]
            piece[i] = word if (classes[i] | b[i] | c[i] | d[i]) >= 0 else N_WORDS
        for i in range(size):
            word = piece[i]
            words[count], positions[count] = word, first + i
            count += is_wanted[word]
    return _by_word(words[:count], positions)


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
    recent = np.full(1 << _RECENT_BITS, -1, np.int64)
    found, count, fetched = np.empty(1 << 16, np.int64), 0, 0
    for word in range(N_WORDS):
        for first in range(position_firsts[word], position_firsts[word + 1], _BATCH):
            if count > most:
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
            if count + _BATCH * n_live > len(found):
                found = grown(found, count + _BATCH * n_live)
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
                    profile, column = live[k + side] >> 11, live[k + side] & 2047
                    bar, account = simd.fill8(bars[profile] - 128), accounts[profile] + (column >> 4)
                    if not simd.at_least(other_best if side else best, bar):
                        continue
                    for block in range(0, size, LANES):
                        passed = simd.at_least(simd.load(bests, side * _BATCH + block), bar) * (allowance[account] > 0)
                        while passed:
                            target = block + simd.lowest_bit(passed)
                            passed &= passed - 1
                            position = by_word[first + target]
                            if position < first_positions[profile]:
                                continue
                            sequence = sequence_at[position >> 6]
                            offset = position - starts[sequence] - column + MAX_COLUMNS
                            key = (profile << SEQUENCE_BITS | sequence) << OFFSET_BITS | offset
                            slot = key * 0x2545F4914F6CDD1D >> (64 - _RECENT_BITS) & ((1 << _RECENT_BITS) - 1)
                            new_cost = STRONG_COST if bests[side * _BATCH + target] >= STRONG - 128 else NEW_COST
                            allowance[account] -= REPEATED_COST if recent[slot] == key else new_cost
                            found[count] = key
                            count += recent[slot] != key
                            recent[slot] = key
    return found[:count].copy()
