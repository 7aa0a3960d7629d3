"""What a build finds on real proteins."""

import random

import numpy as np
import polars as pl
import pytest

import everestdb
from everestdb.engine import search
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.complexity import masked
from everestdb.kernels.members import Members
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.selector.labels import Reference, Verdicts


@pytest.fixture(scope="module")
def demo(demo_db):
    return everestdb.open(demo_db)


@pytest.fixture(scope="module")
def shuffled(demo_fasta):
    rng = random.Random(1)
    residues = read_proteins(demo_fasta).proteins["residues"]
    return {f"shuffled_{k}": "".join(rng.sample(letters, len(letters))) for k, letters in enumerate(residues)}


@pytest.fixture(scope="module")
def evaluation(demo, demo_reference):
    return demo.evaluate(demo_reference)


@pytest.fixture(scope="module")
def rebuilt(demo_fasta, demo_db, tmp_path_factory):
    def build(settings):
        path = tmp_path_factory.mktemp("rebuilt") / "demo.duckdb"
        return everestdb.build(demo_fasta, path, reuse=demo_db, settings=settings, until="name")

    return build


def test_the_demos_quality(evaluation):
    floors = {"placed": 47, "boxes": 50, "proteins": 15}
    floors |= {"strict_coverage": 46, "strict_accuracy": 46, "paper_coverage": 56, "paper_accuracy": 61}
    assert {name: evaluation.figures[name] for name in floors if evaluation.figures[name] < floors[name]} == {}
    assert evaluation.figures["redundant"] == 0


def test_better_scored_candidates_are_more_often_right(demo, demo_reference):
    sequences = masked(demo.sql("SELECT residues FROM sequences ORDER BY sequence_id")["residues"])
    known = demo.sql(
        """SELECT DISTINCT sequence_id, start - 1 AS start, "end" AS stop, family, family AS clan
        FROM known JOIN proteins USING (protein)
        WHERE sequence_id IN (SELECT representative_id FROM representatives) ORDER BY ALL""",
        tables={"known": pl.read_csv(demo_reference, separator="\t")},
    )
    members = demo.sql(
        """SELECT c.rowid AS id, score, sequence_id, seq_start - 1 AS start, seq_end AS stop
        FROM (SELECT rowid, *, first_member + unnest(range(n_members)) AS member_id FROM candidates) AS c
        JOIN candidate_members USING (round, member_id) ORDER BY ALL"""
    )
    verdicts = Verdicts.of(Members.by_runs(members["id"], members, sequences), Reference.of(known, sequences))
    scores = members.unique("id", maintain_order=True)["score"].to_numpy()[verdicts.judged]
    placed, is_high = verdicts.placed[verdicts.judged], scores > np.median(scores)
    assert placed[is_high].mean() > placed[~is_high].mean() + 0.2


@pytest.mark.parametrize("of", ["families", "domains"])
def test_confidence_is_the_chance_of_placing_a_domain_and_ranks_by_it(of, demo, evaluation):
    judged = evaluation.diagrams.boxes.drop_nulls("verdict").with_columns(right=pl.col("verdict") == "useful")
    if of == "families":
        judged = judged.group_by("family").agg(pl.mean("right")).join(demo.families(), "family")
    else:
        judged = judged.join(demo.sql("FROM resolved_domains"), ["protein", "seq_start"])
    lower, upper = judged.sort("confidence").iter_slices((len(judged) + 1) // 2)
    assert judged["confidence"].mean() == pytest.approx(judged["right"].mean(), abs=0.1)
    assert upper["right"].mean() > lower["right"].mean() + 0.2


def test_models_are_cut_between_domains(rebuilt, evaluation, demo_reference):
    uncut = rebuilt({"cut.min_peak": 1}).evaluate(demo_reference)
    assert uncut.figures["placed"] < evaluation.figures["placed"] - 8


def test_scouts_find_members_that_the_leader_misses(rebuilt, demo):
    with_scouts, without = (
        database.sql("SELECT DISTINCT pick_id, sequence_id FROM voted_domains")
        for database in (demo, rebuilt({"model_sets.max_scouts": 0}))
    )
    assert len(with_scouts.join(without, without.columns, "anti")) >= 10
    assert without.join(with_scouts, without.columns, "anti").is_empty()


def test_every_domain_is_aligned_from_end_to_end(demo):
    gapped = demo.sql(
        """SELECT count(*) FROM domain_records
        WHERE regexp_extract(cigar, '^(?:\\d+D)?(\\d+)M\\d+[ID]', 1) <> ''
            AND regexp_extract(cigar, '^(?:\\d+D)?(\\d+)M', 1)::INT < aligned_start - seq_start"""
    )
    assert gapped.item() >= 5


def test_a_tandem_repeats_units_lie_end_to_end_in_one_family(demo):
    arrays = demo.sql(
        """WITH next AS (
            SELECT family, lead(family) OVER along AS other, lead(seq_start) OVER along - seq_end - 1 AS gap
            FROM resolved_domains WINDOW along AS (PARTITION BY protein ORDER BY seq_start)
        )
        SELECT median(gap) AS gap, avg((family = other)::INT) AS alike FROM next WHERE gap < 40
        GROUP BY family HAVING count(*) FILTER (family = other) >= 20"""
    )
    assert len(arrays) >= 3
    assert arrays["gap"].median() <= 2
    assert arrays["alike"].median() >= 0.9


def test_every_round_keeps_its_tables(demo):
    for table in ("groups", "clusters", "models", "hits", "candidates"):
        assert demo.sql(f"SELECT DISTINCT round FROM {table} ORDER BY 1")["round"].to_list() == [1, 2]
    assert demo.sql("SELECT DISTINCT round FROM segments ORDER BY 1")["round"].to_list() == [0, 1]


def test_near_copies_have_domains_of_their_own(demo):
    share = demo.sql(
        """SELECT avg((sequence_id IN (SELECT sequence_id FROM domain_records))::INT) FROM representatives
        WHERE sequence_id <> representative_id AND representative_id IN (SELECT sequence_id FROM domain_records)"""
    ).item()
    assert share >= 0.95


def test_repeats_are_reported_unit_by_unit(demo):
    most = demo.sql(
        """SELECT count(*) AS n, any_value(flags) AS flags FROM domains JOIN families USING (family)
        GROUP BY protein, family ORDER BY n DESC LIMIT 1"""
    )
    assert most["n"].item() >= 8
    assert "repeat" in most["flags"].item()


def test_both_levels_are_kept_and_linked(demo):
    assert {"precedes", "sub_domain_of", "super_domain_of"} <= set(demo.sql("FROM family_links")["link"])
    assert demo.sql("SELECT family FROM alternative_families ANTI JOIN family_links USING (family)").is_empty()
    assert demo.sql("FROM family_links WHERE family = other_family").is_empty()


def test_shuffled_proteins_found_no_family_and_join_none(demo, shuffled, write_fasta, checked_build, tmp_path):
    fasta = write_fasta(tmp_path / "shuffled.fasta", shuffled)
    assert everestdb.open(checked_build(fasta, tmp_path / "shuffled.duckdb")).families().is_empty()
    assert demo.scan(fasta)["protein"].n_unique() <= 1


def test_evalues_count_chance_hits(demo, shuffled):
    models = Profiles.of([from_bytes(stored) for stored in demo.sql("SELECT profile FROM family_models")["profile"]])
    targets = masked(pl.Series(shuffled.values()))
    evalues = search.find(models, targets, int(targets.lengths.sum()), search.Effort())["evalue"].to_numpy()
    expected = 0.1 * (len(models.offsets) - 1)
    assert expected / 4 < np.sum(evalues <= 0.1) < 2 * expected


def test_a_reference_refits_the_choice_which_the_database_keeps(
    demo, demo_db, demo_fasta, demo_reference, checked_build, tmp_path
):
    options = ("--reference", demo_reference, "--from", demo_db)
    trained = everestdb.open(checked_build(demo_fasta, tmp_path / "trained.duckdb", *options))
    assert trained.sql("SELECT name FROM selectors")["name"].to_list() == ["choice"]
    assert trained.evaluate().figures["placed"] >= 45
    assert not trained.families()["confidence"].equals(demo.families()["confidence"])
    assert demo.sql("FROM selectors").is_empty()


def test_a_reference_too_small_to_learn_from_changes_no_family(
    small_fasta, small_db, demo_reference, everestdb_cli, tmp_path
):
    result = everestdb_cli("build", small_fasta, "-o", tmp_path / "few.duckdb", "--reference", demo_reference)
    assert "the shipped selector is used" in result.output
    with_reference, without = (
        everestdb.open(path).sql("FROM domains ORDER BY ALL") for path in (tmp_path / "few.duckdb", small_db)
    )
    assert with_reference.equals(without)


def test_chance_seeds_do_not_confirm_themselves(demo_fasta, shuffled, write_fasta, checked_build, tmp_path):
    folder = write_fasta(tmp_path / "in" / "shuffled.fasta", shuffled).parent
    (folder / demo_fasta.name).write_bytes(demo_fasta.read_bytes())
    mixed = everestdb.open(checked_build(folder, tmp_path / "mixed.duckdb"))
    assert mixed.sql("SELECT count(DISTINCT protein) FROM domains WHERE source = 'shuffled'").item() <= 1


def test_a_familys_own_residues_in_another_order_are_no_domain(demo, write_fasta, tmp_path):
    rng = random.Random(1)
    members = demo.sql(
        """SELECT string_agg(residues[seq_start:seq_end], '' ORDER BY sequence_id, seq_start) AS letters
        FROM domain_records JOIN sequences USING (sequence_id) GROUP BY family ORDER BY family"""
    )
    alike = {f"alike_{k}": "".join(rng.choices(letters, k=2000)) for k, letters in enumerate(members["letters"])}
    assert len(demo.scan(write_fasta(tmp_path / "alike.fasta", alike))) <= 2


def test_picks_that_are_hardly_a_whole_family_are_left_out(rebuilt, evaluation, demo_reference):
    with_them = rebuilt({"pick.min_family_score": 0}).evaluate(demo_reference).figures
    assert evaluation.figures["strict_accuracy"] > with_them["strict_accuracy"]
    assert evaluation.figures["strict_coverage"] > with_them["strict_coverage"] - 2
