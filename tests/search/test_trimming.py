"""The kernels that walk paths, against plain lists of matched pairs."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from everestdb.kernels import profiles, projection, trimming
from everestdb.kernels.paths import Paths

matches = st.integers(1, 9)
gaps = st.integers(-6, 6).filter(bool)
paths = st.tuples(matches, st.lists(st.tuples(gaps, matches), max_size=4)).map(lambda p: [p[0], *sum(p[1], ())])


def one_path(runs):
    return Paths(np.array([10]), np.array([3]), np.array([0, len(runs)]), np.array(runs, np.int16))


def pairs(runs, position=10, column=3):
    found = []
    for k, run in enumerate(runs):
        if k % 2 == 0:
            found += [(position + i, column + i) for i in range(run)]
        position += max(0, run)
        column += run if k % 2 == 0 else max(0, -run)
    return found


@given(paths, st.integers(0, 50), st.integers(1, 50))
def test_clip_keeps_exactly_the_pairs_in_the_window(runs, start, length):
    [ends], _, clipped = trimming.clip(one_path(runs), np.array([start]), np.array([start + length]))
    wanted = [pair for pair in pairs(runs) if start <= pair[0] < start + length]
    assert pairs(clipped, ends[0], ends[2]) == wanted
    if wanted:
        assert (ends[1] - 1, ends[3] - 1) == wanted[-1]
        assert len(clipped) % 2 == 1


@given(paths)
def test_parts_hold_every_pair_and_no_long_insertion(runs):
    parts = trimming.between_insertions(one_path(runs), 4)
    positions = [[position for position, _ in pairs(runs) if start <= position < stop] for _, start, stop in parts]
    assert [position for part in positions for position in part] == [position for position, _ in pairs(runs)]
    assert len(parts) == 1 + sum(gap >= 4 for gap in runs[1::2])
    assert all(np.diff(part).max(initial=1) <= 4 for part in positions)


@given(paths)
def test_a_position_is_projected_to_its_column(runs):
    positions, columns = np.array(pairs(runs)).T
    [found] = projection.columns_at(one_path(runs), np.zeros(1, np.uint32), np.arange(80)[None])
    assert list(found[:11]) == list(range(-7, 4)) and found[79] == columns[-1] + 79 - positions[-1]
    assert list(found[positions + 1]) == list(columns + 1)


@given(paths)
def test_identities_are_counted_over_the_pairs(runs):
    residues, queries = np.random.default_rng(1).integers(0, 3, (2, 90), np.int8)
    [count] = projection.identities(one_path(runs), residues, queries, np.array([5]))
    assert count == sum(residues[position] == queries[5 + column] for position, column in pairs(runs))


def core(scores, share, barrier_at=None):
    rows = np.zeros((3 + len(scores), profiles.ROW), np.int8)
    rows[3:, 0] = scores
    barriers = np.zeros(100, np.uint8)
    if barrier_at:
        barriers[10 + barrier_at] = 60
    arguments = profiles.Profiles.of([rows]), np.zeros(1, np.int32), np.zeros(100, np.int8), barriers, share
    return list(trimming.cores(one_path([len(scores)]), *arguments)[0] - 10)


def test_an_end_is_judged_by_the_rest_of_its_alignment():
    assert core([1] * 10 + [12] * 30, 0.2) == [10, 40]
    assert core([1] * 10 + [2] * 30, 0.2) == [0, 40]


def test_a_barrier_stops_a_small_gain_but_not_a_large_one():
    assert core([8] * 35, 0.2, barrier_at=30) == [0, 30]
    assert core([8] * 60, 0.2, barrier_at=30) == [0, 60]
