"""Cutting a model into ranges of columns, and the members that its hits give each range."""

from typing import NamedTuple

import numpy as np

from everestdb.kernels import profiles
from everestdb.kernels.compiler import kernel
from everestdb.kernels.ordering import stable_order
from everestdb.kernels.paths import Paths, lay_out
from everestdb.kernels.tracks import BIN

PEAK_REACH = 4  # A possible end has the highest chance within this many bins.
# What the network gives for each bin: the chances that a domain starts or stops before it, that it lies in one,
# and that the same domain lies a little way to either side.
CHANCES = ("starting", "stopping", "inside", "unbroken")
STARTING, STOPPING, INSIDE, UNBROKEN = range(len(CHANCES))
END_FIELDS = (
    *("prior", "start_chance", "stop_chance", "inner_start", "inner_stop", "inner_sum", "inner_cut"),
    *("least_unbroken", "unbroken_at_start", "unbroken_at_stop", "own_repeat"),
)
PRIOR, START_CHANCE, STOP_CHANCE, INNER_START, INNER_STOP, INNER_SUM, INNER_CUT = range(7)
LEAST_UNBROKEN, UNBROKEN_AT_START, UNBROKEN_AT_STOP, OWN_REPEAT = range(7, len(END_FIELDS))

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
def describe_ends(chances: np.ndarray, ranges: np.ndarray, steps: np.ndarray, min_peak: float) -> np.ndarray:
    """END_FIELDS for rows of first and last column. `chances` is by CHANCES and place between bins.

    A range's prior is the log chance of both its ends and of no cut between. `steps` is as `periods` gives it.
    """
    starting, stopping, unbroken = chances[STARTING], chances[STOPPING], chances[UNBROKEN]
    starts, stops = _peaks(starting, 0, min_peak), _peaks(stopping, len(stopping) - 1, min_peak)
    result = np.zeros((len(ranges), len(END_FIELDS)), np.float32)
    for index, row in enumerate(result):
        first, last = ranges[index, 0], ranges[index, 1]
        start, stop = (first + BIN // 2) // BIN, -(-last // BIN) if last == len(steps) else (last + BIN // 2) // BIN
        row[START_CHANCE], row[STOP_CHANCE] = starting[start], stopping[stop]
        row[PRIOR] = np.log((starting[start] + 0.02) * (stopping[stop] + 0.02))
        for peaks, of_side, field in ((starts, starting, INNER_START), (stops, stopping, INNER_STOP)):
            for peak in peaks:
                if start + PEAK_REACH < peak < stop - PEAK_REACH:
                    row[field] = max(row[field], of_side[peak])
                    row[INNER_SUM] += of_side[peak]
                    row[PRIOR] += 1.5 * np.log1p(-0.98 * of_side[peak])
                    if field == INNER_START:
                        stops_near = stopping[max(start + PEAK_REACH, peak - 10) : peak + 3].max()
                        row[INNER_CUT] = max(row[INNER_CUT], starting[peak] * stops_near)
        # A cut near an end would hardly change the range.
        margin = min(max(PEAK_REACH, (stop - start) // 5), (stop - start) // 2)
        row[LEAST_UNBROKEN] = unbroken[start + margin : stop - margin + 1].min()
        row[UNBROKEN_AT_START], row[UNBROKEN_AT_STOP] = unbroken[start], unbroken[stop]
        for column in range(first, last, BIN):
            row[OWN_REPEAT] += BIN * (0 < steps[column] < last - column) / (last - first)
    return result


@kernel
def likely_ranges(chances: np.ndarray, steps: np.ndarray, limits: Limits) -> np.ndarray:
    """Rows of first and last column, between peaks of the chances. Each is one of the best over some column."""
    starts = _peaks(chances[STARTING], 0, limits.min_peak)
    stops = _peaks(chances[STOPPING], chances.shape[1] - 1, limits.min_peak)
    ranges, count = np.empty((len(starts) * len(stops), 2), np.int64), 0
    for start in starts:
        for stop in stops:
            ranges[count, 0], ranges[count, 1] = start * BIN, min(len(steps), stop * BIN)
            count += limits.min_length <= ranges[count, 1] - ranges[count, 0]
    priors = describe_ends(chances, ranges[:count], steps, limits.min_peak)[:, PRIOR]
    depth, kept = np.zeros(chances.shape[1], np.int64), np.zeros(count, np.bool_)
    for index in stable_order(-priors):
        over = depth[ranges[index, 0] // BIN : ranges[index, 1] // BIN]
        if over.mean() < limits.ranges_over_column and priors[index] > priors.max() - limits.max_drop:
            kept[index] = True
            over += 1
    return ranges[:count][kept]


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
            first, last = ranges[index, 0], ranges[index, 1]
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
