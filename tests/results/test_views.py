import polars as pl
import pytest

import everestdb


def residues(frame):
    return {
        (row[0], at)
        for row in frame.select("protein", "seq_start", "seq_end").rows()
        for at in range(row[1], row[2] + 1)
    }


def test_every_view_and_column_has_a_comment(demo):
    schema = demo.schema()
    assert {"proteins", "domains", "resolved_domains", "architectures", "families", "novel_families"} < set(
        schema["view"]
    )
    assert schema.filter(comment="").is_empty()
    assert demo.sql("SELECT view_name FROM duckdb_views() WHERE NOT internal AND comment IS NULL").is_empty()


def test_stored_counts_are_those_of_the_domains_view(demo):
    counted = demo.sql("SELECT family, count(*), count(DISTINCT protein) FROM domains GROUP BY 1 ORDER BY 1")
    assert counted.height > 20
    assert counted.rows() == demo.sql("SELECT family, n_domains, n_proteins FROM families ORDER BY 1").rows()


def test_totals_agree_with_counting_residues_one_by_one(demo):
    domains, known = demo.sql("FROM domains"), demo.sql("FROM known_domains")
    found_residues, known_residues = residues(domains), residues(known)
    apart = {row["protein"][0] for row in domains.iter_slices(1) if not residues(row) & known_residues}
    totals = demo.info()
    assert totals["n_covered_residues"] == len(found_residues)
    assert totals["n_reference_residues"] == len(known_residues)
    assert totals["n_beyond_residues"] == len(found_residues - known_residues)
    assert totals["n_beyond_proteins"] == len(set(domains["protein"]) - set(known["protein"]))
    assert totals["n_extended_proteins"] == len(apart & set(known["protein"]))


def test_architectures_list_the_resolved_domains_of_every_protein(demo):
    chains = demo.sql("SELECT protein, list(family ORDER BY ordinal) FROM resolved_domains GROUP BY 1")
    architectures = dict(demo.sql("SELECT protein, families FROM architectures").rows())
    assert len(architectures) == demo.info()["n_proteins"]
    assert {protein: families for protein, families in architectures.items() if families} == dict(chains.rows())


def test_links_are_listed_from_both_sides(demo):
    links = demo.sql("FROM family_links")
    before = links.filter(link="precedes").select("family", "other_family").rows()
    assert before
    assert sorted(before) == sorted(links.filter(link="follows").select("other_family", "family").rows())


def test_novel_families_are_those_the_reference_leaves_out(demo, demo_reference):
    novel = demo.novel_families()
    assert novel["rank"].to_list() == list(range(1, novel.height + 1))
    assert novel["neighbours"].list.len().max() > 0
    attached = demo.sql("SELECT reference_family FROM known_domains").to_series().implode()
    good = demo.evaluate(demo_reference).families.filter("strict_good")
    is_attached = pl.col("strict_reference_family").is_in(attached)
    assert not set(good.filter(is_attached)["family"]) & set(novel["family"])
    assert good.filter(~is_attached)["family"].is_in(novel["family"].implode()).mean() > 0.7


def test_without_a_reference_nothing_is_called_novel(demo_db):
    database = everestdb.open(demo_db)
    assert database.sql("SELECT count(novel) FROM families").item() == 0
    with pytest.raises(everestdb.InputError, match="no known domains"):
        database.novel_families()


def test_only_shared_names_are_qualified(awkward, awkward_names):
    names = set(awkward.sql("SELECT protein FROM proteins").to_series())
    assert {"orf_0@gut", "orf_0@soil%20one", "only_0", *awkward_names} <= names
    assert "orf_0" not in names
    assert sum("@" in name for name in names) == 20


def test_a_join_on_the_name_alone_does_not_mix_sources(awkward):
    joined = awkward.sql("SELECT d.source = p.source FROM domains d JOIN proteins p USING (protein)").to_series()
    assert joined.all()
    assert len(joined) == awkward.info()["n_domains"] > 0


def test_a_header_that_looks_qualified_is_qualified_too(write_fasta, tmp_path):
    first = write_fasta(tmp_path / "a.faa", {"x": "MKVLWAALLVTFLAG"})
    second = write_fasta(tmp_path / "b.faa", {"x": "MEEPQSDPSVEPPLS", "x@a": "MDYKDHDGDYKDHDI"})
    database = everestdb.build([first, second], tmp_path / "x.duckdb")
    assert sorted(database.sql("SELECT protein FROM proteins").to_series()) == ["x@a", "x@a@b", "x@b"]
