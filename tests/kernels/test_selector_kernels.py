"""The arithmetic behind cutting, choosing and drawing, against plain twins and cases with one right answer."""

import itertools

import numpy as np
import polars as pl
import pytest

from everestdb.kernels import chains, cuts, ends, levels, overlaps, periods
from everestdb.kernels.alphabet import BACKGROUND
from everestdb.kernels.matching import Known, placings
from everestdb.kernels.members import Members
from everestdb.kernels.profiles import from_sequence
from everestdb.kernels.tracks import BIN
from everestdb.known.diagrams import score_diagrams
from everestdb.selector import network


def residues(rng, length):
    return rng.choice(20, length, p=BACKGROUND).astype(np.int8)


def worn(rng, codes, share):
    return np.where(rng.random(len(codes)) < share, residues(rng, len(codes)), codes)


def members(*candidates):
    sizes = np.array([len(stretches) for stretches in candidates])
    return Members(np.cumsum(sizes) - sizes, sizes, *np.concatenate(candidates).T.copy())


def test_the_networks_gradients_are_those_of_its_loss():
    rng = np.random.default_rng(0)
    weights = [matrix.astype(float) for matrix in network.untrained(5, 2, rng)]
    batch = network.Batch(rng.normal(size=(90, 5)), np.array([50, 40]))
    targets, importance = rng.random((2, 90, 2))

    def loss():
        chances, _ = network.forward(weights, batch)
        return -(importance * (targets * np.log(chances) + (1 - targets) * np.log1p(-chances))).sum()

    for matrix, slopes in zip(weights, network.gradients(weights, batch, targets, importance), strict=True):
        for cell in ((0, 1), (len(matrix) // 2, 0), (-2, 1), (-1, 0)):
            before = loss()
            matrix[cell] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slopes[cell], rel=1e-3, abs=1e-4)


def test_a_models_chances_do_not_depend_on_those_beside_it():
    rng = np.random.default_rng(1)
    stored = network.to_bytes(network.untrained(5, 2, rng))
    models = [rng.normal(size=(size, 5)) for size in (30, 1500, 700, 45)]
    alone = np.concatenate([network.chances(stored, [model]) for model in models])
    assert network.chances(stored, models) == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("period", [24, 34, 42, 100])
def test_a_worn_repeat_has_its_period_and_a_unit_in_each_turn(period):
    rng = np.random.default_rng(period)
    unit = residues(rng, period)
    codes = np.concatenate([residues(rng, 60), *(worn(rng, unit, 0.3) for _ in range(6)), residues(rng, 60)])
    [repeat], steps = periods.repeats_in(from_sequence(codes))
    assert repeat[periods.PERIOD] == pytest.approx(period, abs=1)

    starting, stopping = np.zeros((2, len(codes) // BIN + 2), np.float32)
    starting[60 // BIN] = 1  # Only the array's own start shows the register.
    units = periods.units_of(repeat, steps, starting, stopping)
    firsts, lasts = units[units[:, 0] == 0, 1:].T
    assert len(firsts) <= 7  # A last turn needs only a third of it to align, since real ones are worn.
    assert firsts[:6].tolist() == pytest.approx([60 + period * k for k in range(6)], abs=2)
    assert (lasts - firsts)[:6].tolist() == pytest.approx([period] * 6, abs=2)


def test_few_random_proteins_have_a_period():
    rng = np.random.default_rng(0)
    assert sum(len(periods.repeats_in(from_sequence(residues(rng, 300)))[0]) for _ in range(100)) <= 10


def test_a_sure_joint_is_cut_and_a_doubtful_one_is_tried_both_ways():
    def ranges(joint):
        chances = np.zeros((len(cuts.CHANCES), 51), np.float32)
        chances[cuts.STARTING, [0, 20]], chances[cuts.STOPPING, [20, 50]] = (0.9, joint), (joint, 0.9)
        return sorted(map(tuple, cuts.likely_ranges(chances, np.zeros(200, int), cuts.Limits(20, 0.04, 2.5, 5.0))))

    assert ranges(0.01) == [(0, 200)]
    assert ranges(0.4) == [(0, 80), (0, 200), (80, 200)]
    assert ranges(0.95) == [(0, 80), (80, 200)]


def test_members_are_cut_off_at_the_widest_gaps_and_described_up_to_there():
    strengths = np.array([300, 280, 260, 40, 36, 33, 30, 8, 7, 4, 3, 1.0])
    rows = np.zeros((len(strengths), len(cuts.MEMBER_FIELDS)))
    rows[:, cuts.STRENGTH], rows[:, cuts.STOP] = strengths, 100 + np.arange(12)
    room, ids = np.zeros(12, int), np.arange(12) // 2
    found = pl.DataFrame(levels.levels(rows, room, room, ids, np.ones(6, np.int32)), levels.FIELDS, orient="row")
    assert found["size"].to_list() == [3, 7, 9, 11]
    assert found["length_spread"].to_list() == pytest.approx([np.log(rows[:n, cuts.STOP]).std() for n in (3, 7, 9, 11)])
    assert found["sequences_each"].to_list() == pytest.approx([2 / 3, 4 / 7, 5 / 9, 6 / 11])


@pytest.mark.parametrize("seed", range(8))
def test_regret_is_what_the_best_division_loses_by_having_a_stretch(seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(64, 500, 9)
    stretches, scores = np.column_stack([starts, starts + rng.integers(20, 300, 9)]), rng.random(9)
    cores = [chains._core(*stretch) for stretch in stretches]
    divisions = [
        chosen
        for size in range(1, 10)
        for chosen in itertools.combinations(range(9), size)
        if all(
            min(cores[a][1], cores[b][1]) <= max(cores[a][0], cores[b][0]) for a, b in itertools.combinations(chosen, 2)
        )
    ]
    best_with = np.array([max(scores[list(chosen)].sum() for chosen in divisions if k in chosen) for k in range(9)])
    packed = members(*stretches[:, None])
    found = chains.regrets(packed, overlaps.file_stretches(packed, np.zeros), scores, 0.0)
    assert found == pytest.approx(best_with.max() - best_with, abs=1e-4)


def test_a_candidate_hears_each_rival_once_and_in_its_relation():
    packed = members([(100, 400)], [(110, 390)], [(100, 220)], [(64, 900)], [(300, 700)], [(410, 500)], [(600, 700)])
    scores = np.array([0.5, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7])
    [row] = overlaps.company(packed, overlaps.file_stretches(packed, np.zeros), scores, np.array([0]), 12)
    heard = dict(zip(overlaps.FIELDS, row, strict=True))
    assert [heard[f"{relation}_best"] for relation in overlaps.RELATIONS] == [0.1, 0.3, 0.2, 0.4, 0, 0.6]
    assert heard["heard"] == pytest.approx(1)


@pytest.mark.parametrize("seed", range(8))
def test_the_selector_learns_the_rule_that_evaluate_scores(seed):
    rng = np.random.default_rng(seed)

    def row_of_stretches(count, shortest, longest):
        return np.cumsum(rng.integers([0, shortest], [12, longest], (count, 2))).reshape(-1, 2)

    known, boxes = row_of_stretches(40, 30, 90), row_of_stretches(70, 20, 60)
    packed = Known(*known.T.copy(), known[:, 1].copy(), np.zeros(40, int), np.array([40]))
    [(n_on_known, n_placing, _)] = placings(members(boxes), packed, np.array([True]))
    frames = (
        pl.DataFrame({"protein": "p", "seq_start": rows[:, 0] + 1, "seq_end": rows[:, 1], "family": "f"})
        for rows in (boxes, known)
    )
    verdicts = score_diagrams(*frames).boxes["verdict"]
    assert n_on_known == verdicts.count()
    assert n_placing == (verdicts == "useful").sum()


@pytest.mark.parametrize(("inserted", "deleted"), [(0, 0), (7, 0), (80, 0), (0, 9)])
def test_an_end_is_aligned_across_a_gap(inserted, deleted):
    rng = np.random.default_rng(inserted)
    model = residues(rng, 60)
    codes = np.concatenate([model[:20], residues(rng, inserted), model[20 + deleted :], residues(rng, 150)])
    runs = ends.tail(from_sequence(model), codes)
    assert runs[1::2] == [inserted - deleted] * bool(inserted or deleted)
    assert sum(runs[::2]) == 60 - deleted


def test_an_end_with_no_likeness_is_mostly_carried_straight_on_and_stops_with_its_protein():
    rng = np.random.default_rng(0)
    tails = [ends.tail(from_sequence(residues(rng, 25)), residues(rng, 200)) for _ in range(50)]
    assert sum(runs == [25] for runs in tails) >= 35
    model = residues(rng, 60)
    assert ends.tail(from_sequence(model), model[:35]) == [35]
