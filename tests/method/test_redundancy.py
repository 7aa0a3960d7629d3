"""Which sequences stand for which, on real proteins that are spliced and cut here."""

import random

import duckdb
import polars as pl
import pytest

from everestdb.inputs.proteins import read_proteins
from everestdb.pipeline.jobs import build

WHOLE, CUT_AT_START, CUT_AT_END = (f"# 1 # 9 # 1 # ID=1_1;partial={mark}" for mark in ("00", "10", "01"))


def mutated(residues, every):
    chance = random.Random(residues)
    others = (chance.choice("ADEGIKLNQRSTV".replace(letter, "")) for letter in residues)
    return "".join(pair[k % every == every - 1] for k, pair in enumerate(zip(residues, others, strict=True)))


@pytest.fixture(scope="module")
def prepared(demo_fasta, demo_reference, write_fasta, tmp_path_factory):
    """For each protein: its representative, its gene and its partial ends. The numbers mark unrelated proteins."""
    families = pl.read_csv(demo_reference, separator="\t").group_by("protein").agg(pl.col("family").min())
    proteins = read_proteins(demo_fasta).proteins.join(families, "protein").sort("protein")
    long = proteins.filter(pl.col("residues").str.contains("^M.{380,600}$")).unique("family", maintain_order=True)
    a, b, c, d, e, f, g = long["residues"][:7]
    exon = "".join(random.Random(0).sample(a[:60], 60))
    first = {
        "1.long": a,
        "1.skipped": a[:100] + a[200:],
        "1.other_end": a[:250] + exon,
        "2.long gene:G2": b,
        "2.little_shared gene:G2": b[:40] + exon[::-1] * 2,
        "3.one gene:G3a": c,
        "3.another gene:G3b": c[:100] + exon + c[250:],
        "4.whole": d,
        "4.paralogue": mutated(d, 40),
        "5.whole": e,
        "6.whole": f,
        f"7.partial {CUT_AT_START}": g[100:],
    }
    second = {
        "1.elsewhere": a[:50] + a[150:300] + exon + a[300:],
        "5.middle": mutated(e[80:260], 15),
        "5.start": mutated(e[:200], 15),
        f"6.short_but_whole {WHOLE}": mutated(f[:200], 15),
    }
    folder = tmp_path_factory.mktemp("genes")
    files = [write_fasta(folder / f"{name}.faa", rows) for name, rows in {"first": first, "second": second}.items()]
    build(files, folder / "out.duckdb", until="redundancy", threads=1)
    with duckdb.connect(folder / "out.duckdb", read_only=True) as connection:
        rows = connection.sql(
            """SELECT p.protein, q.protein, gene, partial_start, partial_end FROM proteins p
            JOIN genes USING (protein) JOIN representatives r USING (sequence_id)
            JOIN proteins q ON q.sequence_id = r.representative_id"""
        ).fetchall()
    return {protein: tuple(rest) for protein, *rest in rows}


def test_unnamed_isoforms_are_one_gene_within_their_source_only(prepared):
    assert prepared["1.skipped"] == prepared["1.other_end"] == prepared["1.long"] == ("1.long", "1.long", False, False)
    assert prepared["1.elsewhere"][:2] == ("1.elsewhere", "1.elsewhere")


def test_names_overrule_likeness(prepared):
    assert prepared["2.little_shared"][:2] == ("2.long", "G2")
    assert [prepared[name][:2] for name in ("3.one", "3.another")] == [("3.one", "G3a"), ("3.another", "G3b")]


def test_a_close_paralogue_is_a_gene_of_its_own(prepared):
    assert prepared["4.paralogue"][0] == prepared["4.whole"][0]
    assert prepared["4.paralogue"][1] != prepared["4.whole"][1]


def test_a_fragment_hides_behind_a_close_relative_unless_it_is_marked_as_whole(prepared):
    assert prepared["5.middle"] == ("5.whole", "5.middle", True, True)
    assert prepared["5.start"] == ("5.whole", "5.start", False, True)
    assert prepared["6.short_but_whole"] == ("6.short_but_whole", "6.short_but_whole", False, False)


def test_a_fragment_without_relatives_stands_for_itself(prepared):
    assert prepared["7.partial"] == ("7.partial", "7.partial", True, False)


@pytest.mark.parametrize("is_marked", [True, False])
def test_the_rounds_do_not_see_fragments_of_remote_relatives(is_marked, demo_fasta, write_fasta, tmp_path):
    chance, records = random.Random(0), {}
    for number, residues in enumerate(read_proteins(demo_fasta).proteins["residues"][::12]):
        cuts = [int(len(residues) * chance.uniform(0.4, 0.6)) for _ in range(2)]
        records[f"whole_{number} {WHOLE * is_marked}"] = residues
        records[f"start_{number} {CUT_AT_END * is_marked}"] = mutated(residues[: cuts[0]], 4)
        records[f"end_{number} {CUT_AT_START * is_marked}"] = mutated(residues[cuts[1] :], 4)
    build(write_fasta(tmp_path / "in.faa", records), tmp_path / "out.duckdb", until="redundancy", threads=1)
    with duckdb.connect(tmp_path / "out.duckdb", read_only=True) as connection:
        shares = connection.sql(
            """SELECT split_part(protein, '_', 1), avg((sequence_id = representative_id)::INT),
                avg(partial_start::INT), avg(partial_end::INT)
            FROM proteins JOIN genes USING (protein) JOIN representatives USING (sequence_id) GROUP BY 1"""
        ).fetchall()
    expected = {"whole": [1, 0, 0], "start": [0, 0, 1], "end": [0, 1, 0]}
    assert {kind: rest for kind, *rest in shares} == {k: pytest.approx(v, abs=0.15) for k, v in expected.items()}
