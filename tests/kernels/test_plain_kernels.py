import numpy as np
import polars as pl
import pytest
import twins

from everestdb.kernels import linkage
from everestdb.kernels.alphabet import BACKGROUND, UNKNOWN, decode, encode
from everestdb.kernels.complexity import masked
from everestdb.kernels.copies import Likeness, representatives
from everestdb.kernels.grouping import overlap_groups
from everestdb.kernels.members import Members, choose, thin_out
from everestdb.kernels.ordering import stable_order
from everestdb.kernels.tandem import tandem_repeats


def random_protein(length, seed):
    return decode(np.random.default_rng(seed).choice(20, length, p=BACKGROUND))


def members(*candidates):
    sizes = np.array([len(stretches) for stretches in candidates])
    return Members(np.cumsum(sizes) - sizes, sizes, *np.concatenate(candidates).T.copy())


@pytest.mark.parametrize("seed", range(10))
def test_average_linkage_merges_what_its_twin_does(seed):
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.random((16, 16)) * (rng.random((16, 16)) < 0.2), 1)
    weights += weights.T
    rows, columns = np.nonzero(weights)
    edges = np.searchsorted(rows, np.arange(17)), columns.astype(np.int32), weights[rows, columns]
    parents, sizes, _ = linkage.average_linkage(*edges)
    firsts = linkage.first_leaves(parents, sizes)
    leaves = np.argsort(firsts[:16]).tolist()
    merges = {frozenset(leaves[first : first + size]) for first, size in zip(firsts[16:], sizes[16:], strict=True)}
    assert merges == twins.average_linkage(weights)


def test_a_domain_and_the_whole_protein_are_different_groups():
    segments = np.array([(0, 0, 100), (0, 0, 300), (0, 5, 104), (0, 200, 300), (1, 0, 100)], np.int32)
    assert overlap_groups(*segments.T.copy(), 0.7).tolist() == [0, 1, 0, 2, 3]


def test_choosing_drops_clashes_or_only_duplicates():
    whole, half, again = [(0, 300), (1000, 1300)], [(0, 140), (1000, 1140)], [(5, 300), (1000, 1290)]
    candidates = members(whole, half, again, [(290, 400), (1290, 1400)])
    assert choose(candidates, np.arange(4), True, 0.5, 0.5).tolist() == [True, False, False, True]
    assert choose(candidates, np.arange(4), False, 0.8, 0.8).tolist() == [True, True, False, True]
    assert thin_out(candidates, np.arange(4), 1).tolist() == [0, 3]


def test_a_near_copy_is_represented_but_a_swapped_domain_is_not():
    protein = random_protein(400, 1)
    near = "".join("W" if k % 25 == 0 else letter for k, letter in enumerate(protein[5:]))
    swapped = protein[:320] + random_protein(70, 2)
    assert representatives(*encode(pl.Series([swapped, near, protein])), Likeness(0.5, 40, 0.9)).tolist() == [0, 2, 2]


def test_a_tandem_repeat_is_found_with_its_unit():
    sequences = encode(
        pl.Series([random_protein(500, 3), random_protein(100, 4) + random_protein(37, 5) * 6 + random_protein(80, 6)])
    )
    [(sequence, start, stop, unit)] = tandem_repeats(*sequences, 30)
    assert (sequence, unit) == (1, 37)
    assert (start, stop) == pytest.approx((100, 322), abs=15)


def test_only_the_low_complexity_part_is_masked():
    codes = masked(pl.Series([random_protein(100, 7) + "QQQQQQQPQQQQQQQQQQQQ" + random_protein(100, 8)])).codes(0)
    assert (codes[100:120] == UNKNOWN).sum() >= 19
    assert not (np.delete(codes, np.s_[85:135]) == UNKNOWN).any()


@pytest.mark.parametrize("size", [0, 1, 7, 8, 9, 16, 17, 100, 1000])
def test_twin_the_stable_order_is_numpys(size):
    keys = np.random.default_rng(size).integers(-10, 10, size)
    assert stable_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()
