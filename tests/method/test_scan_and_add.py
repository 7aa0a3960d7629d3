import io
import random
import re
import shutil

import polars as pl
import pytest

import everestdb
from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.engine import voting
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.alphabet import LETTERS
from everestdb.kernels.complexity import masked
from everestdb.staging.history import history

SPAN = ["protein", "seq_start", "seq_end", "family"]


@pytest.mark.parametrize(("view", "resolved"), [("domains", False), ("resolved_domains", True)])
def test_scanning_the_input_gives_back_its_domains(demo_db, demo_fasta, view, resolved):
    database = everestdb.open(demo_db)
    scanned, stored = database.scan(demo_fasta, resolved=resolved), database.sql(f"FROM {view}").drop("origin")
    assert scanned.columns == stored.columns
    by_relatives = ["partial_start", "partial_end"]  # A scan knows only the marks, and the demo has none.
    assert scanned.drop(by_relatives).sort(SPAN).rows() == stored.drop(by_relatives).sort(SPAN).rows()


def test_a_protein_alone_gets_the_domains_it_gets_in_company(demo_db, everestdb_cli):
    database = everestdb.open(demo_db)
    name, residues = database.sql(
        "SELECT protein, sequence FROM proteins JOIN architectures USING (protein) ORDER BY n_domains DESC, 1"
    ).row(0)
    result = everestdb_cli("scan", demo_db, "-", stdin=f">{name}\n{residues}\n")
    scanned = pl.read_csv(io.StringIO(result.stdout), separator="\t")
    assert (
        scanned[SPAN].rows() == database.sql("FROM domains WHERE protein = ? ORDER BY seq_start", [name])[SPAN].rows()
    )


def test_a_worn_unit_counts_only_beside_a_sure_one(demo_db, write_fasta, tmp_path):
    database, rng = everestdb.open(demo_db), random.Random(0)
    family = database.sql("FROM families WHERE len(flags) = 0 AND len(consensus) < 120 ORDER BY n_domains DESC, family")
    unit, proteins = family["consensus"][0], {}
    for k in range(60):
        worn = "".join(letter if rng.random() < 0.15 + k / 200 else rng.choice(LETTERS) for letter in unit)
        proteins |= {f"alone_{k}": worn, f"beside_{k}": f"{unit}GSEKDPG{worn}"}
    found = database.scan(write_fasta(tmp_path / "worn.fasta", proteins), compete=False).filter(
        family=family["family"][0]
    )
    alone = found.filter(pl.col("protein").str.starts_with("alone"))
    beside = found.filter(pl.col("protein").str.starts_with("beside"), pl.col("seq_start") > len(unit) - 5)
    assert len(beside) >= len(alone) + 5
    assert alone["evalue"].max() < 0.002 < beside["evalue"].max()


def test_a_long_array_of_repeats_gets_whole_alignments(demo_db):
    with Database(demo_db).connection() as connection:
        voters = connection.sql(store.sql_text("stages/family_models")).pl()
        shortest = "SELECT arg_min(consensus, len(consensus)) FROM families WHERE len(consensus) >= 30"
        [(unit,)] = connection.sql(shortest).fetchall()
    rng = random.Random(0)
    worn = "".join(letter if rng.random() < 0.45 else rng.choice(LETTERS) for letter in unit * (20_000 // len(unit)))
    domains = voting.accepted(voters, masked(pl.Series([unit + worn])), 10**9)
    assert len(domains) > 50
    for start, stop, cigar in domains["start", "stop", "cigar"].rows():
        assert re.fullmatch(r"(\d+[MID])+", cigar)
        assert sum(map(int, re.findall(r"(\d+)[MI]", cigar))) == stop - start


def test_scan_writes_by_the_files_ending_and_spares_its_input(demo_db, small_fasta, everestdb_cli, tmp_path):
    for name in ("out.gff3", "out.bed"):
        assert everestdb_cli("scan", demo_db, small_fasta, "-o", tmp_path / name).exit_code == 0
    gff3, bed = (
        [line.split("\t") for line in (tmp_path / name).read_text().splitlines() if line[0] != "#"]
        for name in ("out.gff3", "out.bed")
    )
    assert len(bed) > 20
    assert [(int(row[3]) - 1, int(row[4])) for row in gff3] == [(int(row[1]), int(row[2])) for row in bed]
    assert "is an input" in everestdb_cli("scan", demo_db, small_fasta, "-o", small_fasta).output


def test_without_competition_the_losers_are_listed_too(demo_db, demo_fasta):
    database = everestdb.open(demo_db)
    offered = database.scan(demo_fasta, compete=False)
    assert len(offered) > offered["in_architecture"].sum() == database.info()["n_domains"]


def test_nothing_found_is_an_empty_table(demo_db, everestdb_cli):
    result = everestdb_cli("scan", demo_db, "-", stdin=">short\nMKV\n")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)


def test_add_extends_families_founds_new_ones_and_keeps_ids(
    demo_fasta, demo_reference, small_proteins, small_db, write_fasta, everestdb_cli, tmp_path
):
    database = everestdb.open(shutil.copy(small_db, tmp_path))
    before = database.families()
    database.note(before["family"][0], name="mine")
    rest = read_proteins(demo_fasta).proteins.join(small_proteins, "protein", "anti")
    database.add(write_fasta(tmp_path / "rest.fasta", rest))
    assert everestdb_cli("check", database.path).exit_code == 0
    assert database.info()["n_proteins"] == 1000
    assert database.family("mine")["n_domains"] > before["n_domains"][0]
    assert before["family"].is_in(database.families()["family"].implode()).mean() >= 0.9
    assert database.evaluate(demo_reference).figures["paper_coverage"] >= 40
    assert set(database.families()["family"]) <= set(database.sql("FROM family_history")["family"])


def test_history_tells_merges_and_splits_from_deaths_and_births():
    def domains(**families):
        rows = [(family, sequence, 0, 100) for family, sequences in families.items() for sequence in sequences]
        return pl.DataFrame(rows, ["family", "sequence_id", "start", "stop"], orient="row")

    before = domains(big=range(10), absorbed=(10, 11, 12), lost=(13, 14, 15))
    after = domains(big=(*range(6), 10, 11), twig=(6, 7, 8, 20), fresh=(21, 22, 23))
    assert sorted(history(before, after).select("family", "event", "other_family").rows()) == [
        ("absorbed", "merged_into", "big"),
        ("fresh", "created", None),
        ("lost", "retired", None),
        ("twig", "split_from", "big"),
    ]
