"""The kernels that use vector instructions, against their plain twins, on real sequences and mutants of them."""

import os
import platform
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import twins

from everestdb.inputs.proteins import read_proteins
from everestdb.kernels import align, band, blocks, profiles, seeds, windows
from everestdb.kernels.alphabet import decode, encode
from everestdb.kernels.fitting import align_within


@pytest.fixture(scope="module")
def real(demo_fasta):
    return encode(read_proteins(demo_fasta).proteins["residues"].filter(pl.Series(range(1000)) % 20 == 0))


def mutant(codes, rng):
    codes = np.where(rng.random(len(codes)) < 0.4, rng.integers(0, 20, len(codes)), codes)
    for _ in range(rng.integers(0, 4)):
        at, size = rng.integers(0, len(codes)), rng.integers(1, 40)
        codes = (
            np.insert(codes, at, rng.integers(0, 20, size))
            if rng.random() < 0.5
            else np.delete(codes, np.s_[at + 1 : at + size])
        )
    return decode(np.concatenate([rng.integers(0, 20, rng.integers(0, 20)), codes]))


def case(real, seed, n_targets):
    rng = np.random.default_rng(seed)
    codes = real.codes(seed)[: rng.integers(5, 110)]
    rows = profiles.from_sequence(codes)
    rows[:, [profiles.INSERT_OPEN, profiles.DELETE_OPEN]] = rng.integers(10, 30, (len(rows), 2))
    return rows, encode(pl.Series([mutant(codes, rng) for _ in range(n_targets)])), rng


def test_twin_transpose():
    rng = np.random.default_rng(0)
    source, starts = rng.integers(-128, 128, 9000, np.int8), rng.integers(0, 8000, 64)
    target = np.zeros(blocks.SQUARE, np.int8)
    blocks.transpose(source, starts, target, 0, target.copy())
    assert (source[starts[:, None] + np.arange(64)] == target.reshape(64, 64).T).all()


@pytest.mark.parametrize("seed", range(15))
def test_twin_alignment_is_optimal_and_its_path_earns_its_score(real, seed):
    rows, targets, _ = case(real, seed, 3)
    hits, paths = align_within(rows, targets.residues, targets.starts, targets.starts + targets.lengths, 1)
    assert hits[:, align.SCORE].tolist() == [twins.best_local(rows, targets.codes(k).tolist()) for k in range(3)]
    for k, hit in enumerate(hits):
        runs = paths.runs[paths.offsets[k] : paths.offsets[k + 1]]
        walked = twins.path_score(rows, targets.residues, hit[align.FIRST_COLUMN], hit[align.START], runs)
        assert walked == (hit[align.SCORE], hit[align.LAST_COLUMN], hit[align.STOP])


@pytest.mark.parametrize("seed", range(4))
def test_twin_band_scores(real, seed):
    rows, targets, rng = case(real, seed, 70)
    offsets = rng.integers(-40, 60, 70)
    scores = band.band_scores(rows, *targets, offsets, 100)[:, 0]
    for k in range(0, 70, 3):
        inside = lambda column, position, k=k: -band.REACH <= position - column - offsets[k] < band.REACH  # noqa: E731
        assert scores[k] == min(255, twins.best_local(rows, targets.codes(k).tolist(), inside, gaps_may_touch=False))


@pytest.mark.parametrize(("seed", "n_targets"), [(0, 80), (1, 80), (2, 1200)])  # A word may fill several batches.
def test_twin_diagonals_are_those_with_a_word_and_a_good_window(real, seed, n_targets):
    rows, targets, _ = case(real, seed + 1, n_targets)
    query, shape = profiles.Profiles.of([rows, rows[::-1], rows[3:], rows[:-2]]), seeds.SHAPES[seed]
    bars, firsts = np.array([70, 30, 60, 90]), targets.starts[[0, 0, 40, 0]]
    words = seeds.profile_words(*seeds.likely_classes(query.rows), query.offsets, shape, 2.0)
    positions = seeds.target_words(targets.residues, shape, words[0], np.empty(len(targets.residues), np.int32))
    limits = bars, firsts, np.full(40, 2**62), 2**62
    found = windows.diagonals(windows.spaced(query), query.offsets, words, *targets[:2], positions, *limits)

    classes = {letter: k for k, letters in enumerate(seeds.CLASSES) for letter in letters}
    expected = set()
    for sequence, start in enumerate(targets.starts):
        letters = decode(targets.codes(sequence))
        for i in range(len(letters) - shape[3]):
            word = np.ravel_multi_index([classes[letters[i + step]] for step in shape], (seeds.N_CLASSES,) * 4)
            for place in words[1][words[0][word] : words[0][word + 1]].tolist():
                profile, column = divmod(place, 2048)
                own, top = query.one(profile), column - windows.BEFORE
                window = np.arange(max(0, top), min(len(own), top + windows.WINDOW))
                score = twins.best_ungapped(own[window, targets.residues[start + i - column + window]])
                if score >= bars[profile] and start >= firsts[profile]:
                    pair = profile << windows.SEQUENCE_BITS | sequence
                    expected.add(pair << windows.OFFSET_BITS | i - column + profiles.MAX_COLUMNS)
    assert expected
    assert sorted(found[found >= 0].tolist()) == sorted(expected)


def test_the_best_possible_score_fits_in_sixteen_bits():
    rows = profiles.from_sequence(np.zeros(profiles.MAX_COLUMNS, np.int8))
    rows[:, 0] = profiles.MAX_SCORE
    target = encode(pl.Series(["A" * profiles.MAX_COLUMNS]))
    hits, _ = align_within(rows, target.residues, target.starts, target.starts + target.lengths, 1)
    assert hits[0, align.SCORE] == profiles.MAX_SCORE * profiles.MAX_COLUMNS


@pytest.mark.skipif(platform.machine() != "x86_64", reason="compiles for older x86 processors")
@pytest.mark.parametrize(
    ("cpu", "features"), [("haswell", "+avx2"), ("core2", "+ssse3")], ids=["32 bytes", "16 bytes, as NEON"]
)
def test_narrower_vectors_give_the_same_answers(cpu, features, tmp_path):
    environment = os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        __file__,
        "-k",
        "twin_band or twin_alignment",
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
