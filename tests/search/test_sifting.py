"""A search with one small side skips the seeds for most pairs, and must find just what they would."""

import numpy as np
import pytest

from everestdb.engine import search, sifting
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.alphabet import encode
from everestdb.kernels.profiles import Profiles, from_sequence
from everestdb.kernels.sifting import reaching

EFFORT = search.Effort(max_evalue=100, shapes=4)


@pytest.fixture(scope="module")
def proteins(demo_fasta):
    return encode(read_proteins(demo_fasta).proteins["residues"])


@pytest.mark.parametrize("one", [0, 321, 999])
def test_one_query_or_one_target_gets_the_hits_of_the_plain_search(proteins, one, monkeypatch):
    searched, plain = [], search.find
    monkeypatch.setattr(search, "find", lambda *arguments: searched.append(arguments) or plain(*arguments))
    starts = Profiles.of([from_sequence(proteins.codes(index)[:150]) for index in range(0, 1000, 3)])
    last = Profiles.of([from_sequence(proteins.codes(one)[-200:])])
    for profiles, targets in ((last, proteins), (starts, proteins.take(np.array([one])))):
        hits = sifting.find(profiles, targets, 10**7, EFFORT)
        assert len(hits) and hits.equals(plain(profiles, targets, 10**7, EFFORT))
        fewer_profiles, fewer_targets, *_ = searched.pop()
        assert len(fewer_profiles.rows) * len(fewer_targets.residues) < len(profiles.rows) * len(targets.residues)


def test_nothing_in_reach_gives_an_empty_table(proteins):
    profiles = Profiles.of([from_sequence(proteins.codes(0)[:3])])
    hits = sifting.find(profiles, proteins, 10**7, EFFORT)
    assert hits.is_empty() and hits.schema == search.find(profiles, proteins, 10**7, EFFORT).schema


@pytest.mark.parametrize("seed", range(6))
def test_twin_a_profile_reaches_the_best_of_all_its_diagonals_and_no_more(proteins, seed):
    rng = np.random.default_rng(seed)
    rows, target = from_sequence(proteins.codes(seed)[: rng.integers(1, 400)]), proteins.take(np.array([500 + seed]))
    best, cells = 0, np.zeros(len(rows) + 1, int)
    for code in target.codes(0):
        cells[1:] = (cells[:-1] + rows[:, code]).clip(0, 254)
        best = max(best, cells.max())
    twice = Profiles.of([rows, rows])
    assert reaching(*twice, np.array([best, best + 1]), target.residues)[0].tolist() == [True, best == 254]
