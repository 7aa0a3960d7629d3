"""Cutting a model into ranges of columns, and the members that its hits give each range."""

from typing import NamedTuple

import numpy as np

from everestdb.kernels import profiles
from everestdb.kernels.band import REACH, WIDTH, band_scores
from everestdb.kernels.compiler import kernel
from everestdb.kernels.paths import Paths, lay_out
from everestdb.kernels.tracks import BIN

PEAK_REACH = 4  # A possible end has the highest chance within this many bins.
RANGE_FIELDS = (
    "first",
    "last",
    "prior",
    "start_chance",
    "stop_chance",
    "inner_start",
    "inner_stop",
    "inner_cut",
    "inner_sum",
)
FIRST, LAST, PRIOR, START_CHANCE, STOP_CHANCE, INNER_START, INNER_STOP, INNER_CUT, INNER_SUM = range(len(RANGE_FIELDS))

# A part of a hit is judged by its own score, but the rest of the hit vouches for it up to this many bits.
MAX_VOUCHED = 18.0
MIN_COVER = 0.3
MEMBER_FIELDS = ("range", "hit", "start", "stop", "strength", "bits", "cover", "runs_on_before", "runs_on_after")
RANGE, HIT, START, STOP, STRENGTH, BITS, COVER, RUNS_ON_BEFORE, RUNS_ON_AFTER = range(len(MEMBER_FIELDS))


class Limits(NamedTuple):
    min_length: int
    min_peak: float
    ranges_over_column: float
    max_drop: float


@kernel
def _peaks(chances: np.ndarray, always: int, min_peak: float) -> np.ndarray:
    peak = np.zeros(len(chances), np.bool_)
    for at in range(len(chances)):
        first = max(0, at - PEAK_REACH)
        peak[at] = chances[at] >= min_peak and first + np.argmax(chances[first : at + PEAK_REACH + 1]) == at
    peak[always] |= not peak[max(0, always - PEAK_REACH) : always + PEAK_REACH + 1].any()
    return np.nonzero(peak)[0]


@kernel
def likely_ranges(starting: np.ndarray, stopping: np.ndarray, n_columns: int, limits: Limits) -> np.ndarray:
    """Rows of RANGE_FIELDS, from the chances that a domain starts or stops before each bin.

    A range's prior is the chance of both its ends and of no cut between. It stays if it is one of the best over
    some column.
    """
    starts, stops = _peaks(starting, 0, limits.min_peak), _peaks(stopping, len(stopping) - 1, limits.min_peak)
    ranges, count = np.zeros((len(starts) * len(stops), len(RANGE_FIELDS)), np.float32), 0
    for start in starts:
        for stop in stops:
            if min(n_columns, stop * BIN) - start * BIN < limits.min_length:
                continue
            row = ranges[count]
            row[FIRST], row[LAST] = start * BIN, min(n_columns, stop * BIN)
            row[START_CHANCE], row[STOP_CHANCE] = starting[start], stopping[stop]
            row[PRIOR] = np.log((starting[start] + 0.02) * (stopping[stop] + 0.02))
            for peaks, chances, field in ((starts, starting, INNER_START), (stops, stopping, INNER_STOP)):
                for peak in peaks:
                    if start + PEAK_REACH < peak < stop - PEAK_REACH:
                        row[field] = max(row[field], chances[peak])
                        row[INNER_SUM] += chances[peak]
                        row[PRIOR] += 1.5 * np.log1p(-0.98 * chances[peak])
            for peak in starts:
                if start + PEAK_REACH < peak < stop - PEAK_REACH:
                    stops_near = stopping[max(start + PEAK_REACH, peak - 10) : peak + 3].max()
                    row[INNER_CUT] = max(row[INNER_CUT], starting[peak] * stops_near)
            count += 1
    ranges = ranges[:count][np.argsort(-ranges[:count, PRIOR], kind="mergesort")]
    depth, kept = np.zeros(len(starting), np.int64), np.zeros(count, np.bool_)
    for index in range(count):
        over = depth[int(ranges[index, FIRST]) // BIN : int(ranges[index, LAST]) // BIN]
        if over.mean() < limits.ranges_over_column and ranges[index, PRIOR] > ranges[0, PRIOR] - limits.max_drop:
            kept[index] = True
            over += 1
    return ranges[kept]


@kernel
def self_similarity(rows: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """Each range's best score against its own consensus, off the diagonal: high when it spans several repeats."""
    consensus, result = rows[:, profiles.CONSENSUS].copy(), np.zeros(len(ranges), np.float32)
    for index in range(len(ranges)):
        first, last = int(ranges[index, FIRST]), int(ranges[index, LAST])
        offsets = np.arange(REACH + 12, max(last - first, REACH + 13), WIDTH - 8)
        starts, lengths = np.full(len(offsets), first), np.full(len(offsets), last - first)
        result[index] = band_scores(rows[first:last], consensus, starts, lengths, offsets, np.int64(255))[:, 0].max()
    return result / profiles.UNITS_PER_BIT


@kernel
def range_members(
    rows: np.ndarray,
    ranges: np.ndarray,
    paths: Paths,
    bits: np.ndarray,
    strengths: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    residues: np.ndarray,
) -> np.ndarray:
    """Rows of MEMBER_FIELDS. Hits come by position. A member spans its whole range, as far as its sequence and its
    neighbours allow, because local alignments of distant homologues stop short.
    """
    members, count = np.empty((len(ranges) * len(bits), len(MEMBER_FIELDS))), 0
    previous, aligned_stop = np.full(len(ranges), -1), np.zeros(len(ranges), np.int64)
    running, one = np.zeros(len(rows) + 1), np.zeros(1, np.int64)
    for hit in range(len(bits)):
        one[0] = hit
        cells, inserted, positions = lay_out(paths, one, residues, len(rows))
        head = tail = paths.first_columns[hit]
        running[head] = 0
        while tail < len(rows) and cells[0, tail] != profiles.ABSENT:
            if cells[0, tail] != profiles.DELETED:
                score = rows[tail, cells[0, tail]]
            else:
                score = (
                    -profiles.GAP_EXTEND
                    if cells[0, tail - 1] == profiles.DELETED
                    else -rows[tail - 1, profiles.DELETE_OPEN]
                )
            if inserted[0, tail]:
                score -= rows[tail, profiles.INSERT_OPEN] + (inserted[0, tail] - 1) * profiles.GAP_EXTEND
            running[tail + 1], tail = running[tail] + score, tail + 1
        for index in range(len(ranges)):
            first, last = int(ranges[index, FIRST]), int(ranges[index, LAST])
            low, high = max(first, head), min(last, tail)
            cover = (high - low) / (last - first)
            if high <= low:
                continue
            own = bits[hit] * (running[high] - running[low]) / max(1.0, running[tail])
            vouched = min(max(0.0, bits[hit] - own), MAX_VOUCHED * min(1.0, 1.5 * cover), 2 * max(0.0, own))
            strength = strengths[hit] - bits[hit] + own + vouched
            start, stop = max(firsts[hit], positions[0, first]), min(lasts[hit], positions[0, last - 1] + 1)
            aligned_start = positions[0, low]
            if (
                strength < 0
                or positions[0, high - 1] - aligned_start < 8
                or (cover < MIN_COVER and stop - start < 0.5 * (last - first))
            ):
                continue
            slot = count
            if previous[index] >= 0 and start < members[previous[index], STOP]:
                before = members[previous[index]]
                if before[STOP] - start > 0.5 * min(stop - start, before[STOP] - before[START]):
                    # Two parts of one domain, either side of a long insertion, or two registers of a repeat.
                    if strength <= before[STRENGTH]:
                        continue
                    slot = previous[index]
                else:
                    start = int(min(max((start + before[STOP]) // 2, aligned_stop[index]), aligned_start))
                    before[STOP] = start
            row = members[slot]
            row[RANGE], row[HIT], row[START], row[STOP] = index, hit, start, stop
            row[STRENGTH], row[BITS], row[COVER] = strength, own, cover
            row[RUNS_ON_BEFORE], row[RUNS_ON_AFTER] = running[low], running[tail] - running[high]
            previous[index], aligned_stop[index] = slot, positions[0, high - 1] + 1
            count += slot == count
    return members[:count]
