"""What bounds memory must not change a result."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import everestdb
from everestdb.engine import search
from everestdb.engine.spill import Spill
from everestdb.kernels import alphabet, profiles
from everestdb.kernels.complexity import masked
from everestdb.pipeline import runner
from everestdb.stages.rounds.group import in_whole_runs
from everestdb.staging import models


def test_a_build_in_tiny_blocks_gives_the_same_rows(small_fasta, small_db, all_rows, monkeypatch, tmp_path):
    for module, name, value in (
        (runner, "BLOCK_ROWS", 37),
        (runner, "CHECKPOINT_SECONDS", 0),
        (models, "MODELS_AT_A_TIME", 2),
        (alphabet, "ENCODED_AT_A_TIME", 7),
    ):
        monkeypatch.setattr(module, name, value)
    assert all_rows(everestdb.build(small_fasta, tmp_path / "blocks.duckdb").path) == all_rows(small_db)


def test_profiles_with_too_many_diagonals_are_searched_apart(small_proteins, monkeypatch):
    targets = masked(small_proteins["residues"])
    queries = profiles.Profiles.of([profiles.from_sequence(targets.codes(k)) for k in range(len(targets.starts))])
    arguments = queries, targets, 10**6, search.Effort(), np.arange(len(targets.starts)) + 1
    together = search.find(*arguments)
    monkeypatch.setattr(search, "DIAGONALS_PER_COLUMN", 0)
    assert len(together) > 100
    assert search.find(*arguments).equals(together)


def test_a_large_search_gets_fewer_seeds_and_keeps_its_clear_hits(small_proteins):
    effort, full = search.Effort(), 10**6
    thinned = [effort.thinned(space, full) for space in (0, full, 1_250_000, 2 * full, 6 * full, 100 * full)]
    assert thinned[0] == thinned[1] == effort
    seeds = [(each.shapes, round(each.words_per_column, 2)) for each in thinned[2:]]
    assert seeds == [(2, 1.67), (1, 2.3), (1, 0.95), (1, search.MIN_WORDS)]
    targets = masked(small_proteins["residues"])
    queries = profiles.Profiles.of([profiles.from_sequence(targets.codes(k)) for k in range(len(targets.starts))])
    with_all, with_few = (search.find(queries, targets, full, each) for each in (effort, thinned[-2]))
    clear = with_all.filter(pl.col("evalue") < 1e-20)
    assert len(clear.join(with_few, ["profile", "sequence_id"], "semi")) >= 0.97 * len(clear) > 50
    assert len(with_few) < len(with_all)


@given(st.lists(st.integers(0, 9), min_size=1), st.integers(1, 5))
def test_blocks_are_cut_between_values(values, size):
    blocks = list(in_whole_runs(pl.DataFrame({"n": sorted(values)}).iter_slices(size), "n"))
    assert pl.concat(blocks)["n"].to_list() == sorted(values)
    assert sum(block["n"].n_unique() for block in blocks) == len(set(values))


@pytest.mark.parametrize("length", [0, 5, 2**20, 2**20 + 1])
def test_spilled_arrays_are_whole_and_leave_no_file(tmp_path, length):
    spill, rows = Spill(tmp_path), pl.DataFrame({"n": np.arange(length), "half": np.arange(length, dtype="f4") / 2})
    assert pl.DataFrame(spill.columns([rows[:3], rows[3:]])).equals(rows)
    zeros = spill.zeros(length, np.int32)
    zeros += 1
    assert (zeros.dtype, zeros.sum()) == (np.int32, length)
    assert not list(tmp_path.iterdir())
