"""The sum over a hit's alignments, against a plain Forward algorithm and on unrelated coiled coils."""

import numpy as np
import polars as pl
import pytest

from everestdb.homologues.finding import THOROUGH, find
from everestdb.kernels import forward, summing
from everestdb.kernels.alphabet import BACKGROUND, codes_of, encode
from everestdb.kernels.profiles import Profiles, from_sequence


def plain_forward(model, codes):
    total, (matched, inserted, deleted) = 0.0, np.zeros((3, len(model)))
    for code in codes:
        onward = matched * model[:, forward.MATCH] + inserted + deleted * model[:, forward.STOP_DELETING]
        inserted = inserted * model[:, forward.KEEP_INSERTING] + matched * model[:, forward.INSERT]
        matched = (1 + np.append(0, onward[:-1])) * model[:, code]
        for k in range(1, len(model)):
            deleted[k] = matched[k - 1] * model[k - 1, forward.DELETE] + deleted[k - 1] * summing.LONGER_GAP
        total += matched.sum()
    return np.log2(total)


def summed(query, target, boxes, ranks):
    profile, targets = Profiles.of([from_sequence(codes_of(query.encode()))]), encode(pl.Series([target]))
    boxes = np.array(boxes) + targets.starts[0] * np.array([0, 0, 1, 1])
    owners, every = np.zeros(len(boxes), np.int32), np.arange(len(boxes))
    return summing.summed_bits(profile, targets.residues, boxes, owners, np.array(ranks), every)


def test_the_sum_is_that_of_a_plain_forward_algorithm(evolution):
    query = evolution.protein(70)
    target = evolution.relative(query[:20] + "WPG" + query[20:45] + query[50:], 0.5)
    model, codes = summing.as_probabilities(from_sequence(codes_of(query.encode()))), codes_of(target.encode())
    assert model[:, :20] @ BACKGROUND == pytest.approx(1, abs=1e-5)
    [(forwards, backwards)] = summed(query, target, [[5, 60, 5, 58]], [1.0])
    assert forwards == pytest.approx(plain_forward(model, codes), abs=0.01)
    assert backwards == pytest.approx(plain_forward(model, codes[::-1]) - np.log2(70 * 68), abs=0.01)


@pytest.mark.parametrize("side", [1, -1])
def test_a_weak_hit_borrows_nothing_from_a_better_one_beside_it(evolution, side):
    query = evolution.protein(100)
    target = "".join([query, evolution.protein(40)][::side])
    boxes = [[0, 100, 0, 100], [0, 15, 105, 120], [0, 15, 122, 137]]
    if side < 0:
        boxes = [[0, 15, 3, 18], [0, 15, 20, 35], [0, 100, 40, 140]]
    strong, *weak = summed(query, target, boxes, [1e-50, 2.0, 1.0][::side])[::side, 0]
    assert strong > 150 and max(weak) < 25


def test_coiled_coils_do_not_gain_by_their_many_registers():
    random, heptad = np.random.default_rng(1), ["LIVMN", *["EKQARSD"] * 2, "LLAMY", *["EKQARTHG"] * 3]
    coils = encode(pl.Series(["".join(random.choice(list(one)) for one in heptad * 25) for _ in range(60)]))
    hits = find(Profiles.of([from_sequence(coils.codes(0))]), coils, THOROUGH._replace(max_evalue=0.002))
    assert 0 in hits["sequence_id"] and len(hits) < 20  # All sixty pass by their forward sums alone.
