"""Profile against profile, on the families of the demo."""

import numpy as np
import polars as pl
import pytest

import everestdb
from everestdb.engine import context, relating
from everestdb.kernels import comparing
from everestdb.kernels.alphabet import BACKGROUND, encode
from everestdb.kernels.fitting import MIN_SCORE, align_within, model_of
from everestdb.kernels.paths import lay_out
from everestdb.kernels.profiles import (
    DELETE_OPEN,
    GAP_EXTEND,
    INSERT_OPEN,
    MAX_SCORE,
    ROW,
    Profiles,
    from_bytes,
    from_sequence,
)


@pytest.fixture(scope="module")
def leaders(demo_db):
    stored = everestdb.open(demo_db).sql("FROM family_models WHERE voter = 0 ORDER BY family")["profile"]
    return [from_bytes(one) for one in stored]


def plain_bits(query, target):
    """The best local alignment and its bonus for runs, cell by cell, with true logarithms and no rounding."""
    p, q = (BACKGROUND * 2 ** (rows[:, :20] / 4) for rows in (query, target))
    p, q = p / p.sum(axis=1, keepdims=True), q / q.sum(axis=1, keepdims=True)
    bits = np.log2(p @ (2 * q / (p.mean(axis=0) + q.mean(axis=0))).T) - comparing.SHIFT_BITS
    costs = (comparing.GAP_SCALE * query[:, [INSERT_OPEN, DELETE_OPEN]].astype(int) - comparing.GAP_DISCOUNT) / 8
    nothing = (0, ())
    cell, inserted, deleted = {}, {}, {}
    for (j, i), score in np.ndenumerate(bits.clip(max=MAX_SCORE / 8)):
        for gaps, before, cost in ((inserted, (j, i - 1), costs[j, 0]), (deleted, (j - 1, i), costs[j - 1, 1])):
            (opened, by), (extended, through) = cell.get(before, nothing), gaps.get(before, nothing)
            gaps[j, i] = max((opened - cost, by), (extended - GAP_EXTEND / 8, through))
        total, path = cell.get((j - 1, i - 1), nothing)
        cell[j, i] = max(nothing, (total + score, (*path, score)), inserted[j, i], deleted[j, i])
    total, path = max(cell.values())
    runs = sum(np.dot(path[step:], path[:-step]) for step in range(1, comparing.RUN_REACH + 1))
    sharpness = [max(comparing.LEAST_SHARPNESS, (e * np.log2(e / BACKGROUND)).sum(axis=1).mean()) for e in (p, q)]
    return (total + comparing.RUN_WEIGHT * runs) / np.prod(sharpness) ** comparing.SHARPNESS_POWER, len(path)


@pytest.mark.parametrize("seed", range(6))
def test_the_kernel_scores_as_its_plain_twin(leaders, seed):
    rng = np.random.default_rng(seed)
    query = np.concatenate(leaders[seed::7])[: rng.integers(60, 100)]
    target = np.insert(np.delete(query, np.s_[15:18], 0), 35, np.concatenate(leaders[::-1])[:4], 0)
    changed = rng.random(len(target)) < 0.3
    changed[:12] = changed[-12:] = False  # Firm ends, or rounding decides between paths that tie.
    target[changed] = rng.permutation(target[changed])
    [(bits, n_aligned)] = comparing.compare(query, Profiles.of([leaders[0], target]), np.array([1]))
    expected, n_expected = plain_bits(query, target)
    assert (bits, n_aligned) == (pytest.approx(expected, rel=0.06, abs=1), pytest.approx(n_expected, abs=8))


def test_evalues_count_chance_matches(leaders):
    """They are set by real families, which share helices and turns. Reversed ones share fewer."""
    queries, pairs = context.of_own(Profiles.of(leaders[:50])), np.argwhere(np.ones((50, 80)))
    pairs = pl.DataFrame(pairs, relating.PAIR, orient="row")

    def evalues(direction):
        targets = context.of_own(Profiles.of([rows[::direction] for rows in leaders[50:130]]))
        return relating.related(pairs, queries, targets, relating.MUTUAL, 80, 1.0)["evalue"]

    assert 50 / 4 <= (evalues(1) > 0.01).sum() <= 50 * 4
    assert len(evalues(-1)) <= 50
    blank = Profiles.of([np.zeros((1, ROW), np.int8), np.random.default_rng(0).permutation(leaders[0])])
    assert relating.related(pairs[:2], queries, context.of_own(blank), relating.MUTUAL, 80, 0.01).is_empty()


def test_a_profile_is_predicted_the_same_alone_as_in_company(leaders):
    own = Profiles.of(leaders[:40])
    together, only = context.of_own(own).soft, context.of_own(own, np.array([7])).soft
    assert abs(only.one(7).astype(int) - together.one(7)).mean() < 0.001 < abs(only.one(7) - leaders[7]).mean()
    assert (only.one(8) == leaders[8]).all()


def test_context_foretells_remote_members_better_than_blosum(demo_db):
    """One member of each family is the profile, and those under 30% identical to it are to be foretold."""
    database, gains = everestdb.open(demo_db), []
    query = "SELECT list(sequence[seq_start:seq_end]) FROM domains JOIN proteins USING (protein) GROUP BY family"
    for stretches in database.sql(query).to_series():
        residues, starts, lengths = encode(stretches.sort())
        family = model_of(residues, starts, starts + lengths)
        hits, paths = align_within(family, residues, starts, starts + lengths, MIN_SCORE)
        cells = lay_out(paths, np.arange(len(hits)), residues, len(family))[0]
        cells = cells[:, (cells[:1] < 20).any(axis=0)]
        remote = cells[(cells == cells[:1]).sum(axis=1) < 0.3 * (cells < 20).sum(axis=1)]
        if len(remote):
            plain, columns, letters = from_sequence(cells[0].copy()), np.nonzero(remote < 20)[1], remote[remote < 20]
            foretold = context.of_own(Profiles.of([plain])).soft.rows
            gains += list(foretold[columns, letters].astype(int) - plain[columns, letters])
    assert len(gains) > 10_000 and np.mean(gains) > 0.1


def test_related_families_are_linked_and_close_ones_share_a_clan(demo_db):
    database = everestdb.open(demo_db)
    links = database.sql("SELECT family, other_family, evalue FROM family_links WHERE link = 'related_to'")
    assert len(links) > 10
    assert {(b, a, evalue) for a, b, evalue in links.rows()} == set(links.rows())
    clans = dict(database.sql("SELECT family, clan FROM families WHERE clan IS NOT NULL").rows())
    assert set(clans) == {a for a, b, _ in links.rows() if a in clans and clans[a] == clans.get(b)}
    assert all(clans[clan.replace("EC", "EV")] == clan for clan in clans.values())
