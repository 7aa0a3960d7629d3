"""Seeds: spaced words of four classes of residue, as profiles expect them and as sequences have them."""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.alphabet import BACKGROUND, LETTERS
from everestdb.kernels.blocks import LANES, grown
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.profiles import UNITS_PER_BIT

CLASSES = ("A", "ST", "C", "DN", "EQ", "KR", "G", "P", "H", "IV", "LM", "FY", "W")
N_CLASSES = len(CLASSES)
N_WORDS = N_CLASSES**4
SHAPES = np.array([(0, 1, 2, 4), (0, 3, 4, 7), (0, 2, 5, 6), (0, 1, 5, 8), (0, 3, 7, 9), (0, 4, 10, 11)])
STRETCH = 32  # Words compete within stretches of columns, so that a conserved domain cannot starve its neighbour.

_CLASS = np.full(simd.TABLE_BYTES, -1, np.int8)
_CLASS[: len(LETTERS)] = [next(k for k, letters in enumerate(CLASSES) if a in letters) for a in LETTERS]
_CLASS_BACKGROUND = np.bincount(_CLASS[:20], BACKGROUND).astype(np.float32)
_ODDS = (2 ** (np.arange(256, dtype=np.uint8).view(np.int8) / UNITS_PER_BIT)).astype(np.float32)
_PIECE = 4096  # Positions that stay in the first-level cache together.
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
    """About `density` words a column, the likeliest in homologues, as (firsts, places).

    places[firsts[w] : firsts[w + 1]] are the profiles and columns that expect word w.
    """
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
    firsts, by_word = np.zeros(N_WORDS + 2, np.int32), np.empty(count, np.int32)
    for word in words[:count]:
        firsts[word + 2] += 1
    for word in range(N_WORDS):
        firsts[word + 2] += firsts[word + 1]
    _file(words[:count], places, firsts[1:], by_word)
    return firsts, by_word


@kernel
def _file(words: np.ndarray, values: np.ndarray, nexts: np.ndarray, by_word: np.ndarray) -> None:
    """The second half of a counting sort: each value goes to the next free place of its word."""
    for i in range(len(words)):
        if i + _AHEAD < len(words):
            simd.prefetch(by_word, nexts[words[i + _AHEAD]])
        word = words[i]
        by_word[np.uint32(nexts[word])] = values[i]
        nexts[word] += 1


@inlined
def _spell(residues: np.ndarray, shape: np.ndarray, classes: np.ndarray, words: np.ndarray) -> None:
    """The word at each of the first positions, or N_WORDS where it would hold an unknown residue."""
    for i in range(0, len(words) + LANES, LANES):
        at = min(i, len(words))
        simd.store(classes, at, simd.look_up(_CLASS, 0, simd.load(residues, at)))
    b, c, d = classes[shape[1] :], classes[shape[2] :], classes[shape[3] :]
    for i in range(len(words)):
        word = ((classes[i] * N_CLASSES + b[i]) * N_CLASSES + c[i]) * N_CLASSES + d[i]
        words[i] = word if (classes[i] | b[i] | c[i] | d[i]) >= 0 else N_WORDS


@kernel
def target_words(
    residues: np.ndarray, shape: np.ndarray, wanted: np.ndarray, by_word: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As (firsts, positions), for the words that the firsts `wanted` have. `by_word` is room for every position.

    The words are spelt twice, to count and to file them, which is quicker than keeping them.
    """
    n_positions = len(residues) - LANES  # The rest is padding.
    classes, words = np.empty(_PIECE + 2 * LANES, np.int8), np.empty(_PIECE, np.uint16)
    counts = np.zeros(N_WORDS + 1, np.int32)
    for first in range(0, n_positions, _PIECE):
        piece = words[: n_positions - first]
        _spell(residues[first:], shape, classes, piece)
        for i in range(len(piece)):
            counts[piece[i]] += 1
    firsts, is_wanted = np.zeros(N_WORDS + 2, np.int32), np.zeros(N_WORDS + 1, np.uint8)
    for word in range(N_WORDS):
        is_wanted[word] = wanted[word + 1] > wanted[word]
        firsts[word + 2] = firsts[word + 1] + counts[word] * is_wanted[word]
    positions = np.empty(_PIECE, np.int32)
    for first in range(0, n_positions, _PIECE):
        piece, count = words[: n_positions - first], np.uint64(0)
        _spell(residues[first:], shape, classes, piece)
        for i in range(len(piece)):
            word = piece[i]
            words[count], positions[count] = word, first + i
            count += is_wanted[word]
        _file(words[:count], positions, firsts[1:], by_word)
    return firsts, by_word[: firsts[N_WORDS]]
