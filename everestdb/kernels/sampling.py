"""Where several domains may share a region, HMMER samples alignments and clusters their ends. So does this."""

import numpy as np

from everestdb.kernels import simd
from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.blocks import grown
from everestdb.kernels.compiler import inlined, kernel
from everestdb.kernels.forward import (
    BEGIN,
    DELETE,
    DONE,
    END,
    ENTRY,
    EXIT,
    INSERT,
    KEEP_DELETING,
    KEEP_INSERTING,
    MATCH,
    ROW,
    SCALE,
    STOP_DELETING,
    places,
)
from everestdb.kernels.ordering import stable_order
from everestdb.kernels.reals import LANES, fill, plus, times

N_SAMPLES = 200
MIN_OVERLAP, MAX_DRIFT = 0.8, 4  # Two sampled domains are alike with this overlap, and ends on near diagonals.
MIN_SHARE, MIN_END_SHARE = 0.25, 0.02  # Of the samples for a domain, and of its samples for an end.

_START, _STOP, _FIRST, _LAST, _SAMPLE = range(5)


@kernel
def sampled_domains(
    model: np.ndarray, codes: np.ndarray, cells: np.ndarray, notes: np.ndarray, move: float, bias: np.ndarray
) -> np.ndarray:
    """The domains of each sample, from Forward's `cells` and `notes`. `bias` gets what composition earns a residue."""
    place, odds, gains = places(len(model)), np.empty(ROW, np.float32), np.zeros(len(codes), np.float32)
    found, count, dice = np.empty((2 * N_SAMPLES, 5), np.int64), 0, np.ones(1, np.uint64)
    for sample in range(N_SAMPLES):
        i = len(codes) - 1
        while i >= 0:
            while i and _roll(dice) * notes[i, DONE] > notes[i, END]:
                i -= 1
            last, roll = len(model) - 1, 2 * _roll(dice) * notes[i, END]
            while last and (roll := roll - cells[i, place[last]] * model[last, codes[i]] * model[last, EXIT]) > 0:
                last -= 1
            start, first = _walk_back(model, place, codes, cells, notes, i, last, odds, dice)
            for code in range(UNKNOWN + 1):
                odds[code] = odds[code] / (i + 1 - start) - 1
            for at in range(start + 1, i + 1):
                gains[np.uint64(at)] += odds[np.uint8(codes[np.uint64(at)])]
            if count == len(found):
                found = grown(found, count)
            domain, count = found[count], count + 1
            domain[_START], domain[_STOP], domain[_SAMPLE] = start, i + 1, sample
            domain[_FIRST], domain[_LAST] = first, last + 1
            i = start - 1
            if i >= 0 and _roll(dice) * notes[start, BEGIN] > notes[i, DONE] * move * _shrink(notes, i, start):
                break
    for at in range(len(codes)):
        bias[at] = np.log2(1 + gains[at] / N_SAMPLES)
    return found[:count]


@inlined
def _roll(dice: np.ndarray) -> float:
    """From 0 to 1, by Knuth's linear congruence: numpy's generator would be a third of the work."""
    dice[0] = dice[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(dice[0] >> np.uint64(11)) * 2.0**-53


@inlined
def _shrink(notes: np.ndarray, earlier: int, later: int) -> float:
    return 1.0 if notes[earlier, SCALE] == notes[later, SCALE] else 2.0 ** (notes[earlier, SCALE] - notes[later, SCALE])


@kernel
def _walk_back(
    model: np.ndarray,
    place: np.ndarray,
    codes: np.ndarray,
    cells: np.ndarray,
    notes: np.ndarray,
    i: int,
    k: int,
    odds: np.ndarray,
    dice: np.ndarray,
) -> tuple[int, int]:
    """From a domain's last match to its first. `odds` gets the sum of the rows of the columns on the way."""
    low, high, emitted = fill(0.0), fill(0.0), 1
    while True:
        # HMMER counts an inserted residue for the column before it.
        low = plus(low, times(fill(emitted), simd.load(model, k * ROW)))
        high = plus(high, times(fill(emitted), simd.load(model, k * ROW + LANES)))
        roll = _roll(dice) * cells[i, place[k]] - notes[i, BEGIN] * model[k, ENTRY]
        if roll <= 0 or not i or not k:
            simd.store(odds, 0, low)
            simd.store(odds, LANES, high)
            return i, k
        i, k, emitted = i - 1, k - 1, 1
        near = _shrink(notes, i, i + 1)
        roll -= cells[i, place[k]] * model[k, codes[i]] * model[k, MATCH] * near
        inserting, deleting, gap = np.float64(model[k, INSERT]), model[k, STOP_DELETING] * near, 0
        while roll > 0 and (gap := gap + 1) <= max(i, k):
            if gap <= k:
                roll -= cells[i, place[k - gap]] * model[k - gap, codes[i]] * model[k - gap, DELETE] * deleting
                deleting *= model[k - gap, KEEP_DELETING]
                k -= gap * (roll <= 0)
            if gap <= i and roll > 0:
                roll -= cells[i - gap, place[k]] * model[k, codes[i - gap]] * inserting * _shrink(notes, i - gap, i + 1)
                inserting *= model[k, KEEP_INSERTING]
                if roll <= 0:
                    i, emitted = i - gap, 1 + gap


@kernel
def envelopes(domains: np.ndarray, length: int) -> np.ndarray:
    """Start, stop and number of samples for each large cluster of sampled domains, less those that a larger covers."""
    cluster = _clusters(domains)
    found, count = np.empty((len(domains) // int(MIN_SHARE * N_SAMPLES), 3), np.int64), 0
    sizes, last_sample = np.zeros(len(domains), np.int64), np.full(len(domains), -1, np.int64)
    for index in range(len(domains)):
        sizes[cluster[index]] += last_sample[cluster[index]] != domains[index, _SAMPLE]
        last_sample[cluster[index]] = domains[index, _SAMPLE]
    for root in range(len(domains)):
        if sizes[root] >= MIN_SHARE * N_SAMPLES:
            starts, stops = np.zeros(length + 1, np.int64), np.zeros(length + 1, np.int64)
            for index in range(len(domains)):
                starts[domains[index, _START]] += cluster[index] == root
                stops[length - domains[index, _STOP]] += cluster[index] == root
            enough = MIN_END_SHARE * sizes[root]
            found[count, 0], found[count, 1] = _first_common(starts, enough), length - _first_common(stops, enough)
            found[count, 2] = sizes[root]
            count += found[count, 0] < found[count, 1]
    kept, n_kept = found.copy(), 0
    for index in range(count):
        is_covered = False
        for other in range(count):
            is_larger = (found[other, 2], other) > (found[index, 2], index)
            is_covered |= is_larger and _overlap(found[index], found[other], _START, 0)
        for field in range(3):
            kept[n_kept, field] = found[index, field]
        n_kept += not is_covered
    return kept[:n_kept]


@kernel
def _first_common(counts: np.ndarray, enough: float) -> int:
    """The first place with enough, or else the one with most."""
    best = 0
    for at in range(len(counts)):
        if counts[best] < enough and counts[at] > counts[best]:
            best = at
    return best


@inlined
def _overlap(a: np.ndarray, b: np.ndarray, at: int, less: int) -> bool:
    shared = min(a[at + 1], b[at + 1]) - max(a[at], b[at]) - less
    return shared >= MIN_OVERLAP * min(a[at + 1] - a[at], b[at + 1] - b[at])


@kernel
def _clusters(domains: np.ndarray) -> np.ndarray:
    """For each domain, one that stands for all those linked with it by chains of likeness."""
    n, n_taken = len(domains), 0
    cluster, taken = np.empty(n, np.int64), np.empty(n, np.int64)
    # Those in no cluster yet are chained by start, from place n round to n, so a look ends where overlaps do.
    following, before = np.empty(n + 1, np.int64), n
    for one in stable_order(domains[:, _START].copy()):
        following[before], following[one], before = one, n, one
    for index in range(n):
        if index == n_taken:
            taken[index] = cluster[following[n]] = following[n]
            following[n], n_taken = following[following[n]], n_taken + 1
        one, before = taken[index], n
        while following[before] < n and domains[following[before], _START] < domains[one, _STOP]:
            other = following[before]
            if _alike(domains[one], domains[other]):
                cluster[other], taken[n_taken], following[before] = cluster[one], other, following[other]
                n_taken += 1
            else:
                before = other
    return cluster


@inlined
def _alike(a: np.ndarray, b: np.ndarray) -> bool:
    at_start = a[_START] - a[_FIRST] - b[_START] + b[_FIRST]
    at_stop = a[_STOP] - a[_LAST] - b[_STOP] + b[_LAST]
    return (min(abs(at_start), abs(at_stop)) <= MAX_DRIFT) & _overlap(a, b, _START, 0) & _overlap(a, b, _FIRST, 1)
