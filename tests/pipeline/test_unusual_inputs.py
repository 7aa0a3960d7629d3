import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from everestdb.database import store

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def protein(length, seed=0):
    return "".join(random.Random(seed).choices(AMINO_ACIDS, k=length))


def mutated(residues, share, seed):
    rng = random.Random(seed)
    return "".join(rng.choice(AMINO_ACIDS) if rng.random() < share else residue for residue in residues)


def query(path, sql):
    with store.connect(path) as connection:
        return connection.execute(sql).fetchall()


def test_order_and_threads_change_nothing(small_proteins, small_db, write_fasta, checked_build, all_rows, tmp_path):
    shuffled = write_fasta(tmp_path / "small.fasta", small_proteins.sample(fraction=1, shuffle=True, seed=1))
    rows = all_rows(small_db)
    assert rows["domain_records"]
    for threads in (1, 5):
        assert all_rows(checked_build(shuffled, tmp_path / f"{threads}.duckdb", "--threads", threads)) == rows


@pytest.mark.parametrize(
    ("proteins", "reason"),
    [
        ({"a": protein(200)}, "only one protein"),
        ({f"copy{n}": protein(200) for n in range(20)}, "all 20 proteins are copies of one sequence"),
        ({f"p{n}": protein(200, n) for n in range(30)}, "too few of the 30 distinct sequences have homologues"),
    ],
    ids=["one", "copies", "no homologues"],
)
def test_a_set_without_families_is_valid_and_says_why(proteins, reason, write_fasta, everestdb_cli, tmp_path):
    output = tmp_path / "out.duckdb"
    assert reason in everestdb_cli("build", write_fasta(tmp_path / "in.faa", proteins), "-o", output).stdout
    assert everestdb_cli("check", output).exit_code == 0
    assert query(output, "SELECT count(*), count(architecture) FROM architectures") == [(len(proteins), 0)]


def test_giants_and_repeats(small_proteins, write_fasta, checked_build, tmp_path):
    giants = {
        "titin": "".join(mutated(protein(95), 0.55, n) + protein(n % 30, n) for n in range(320)),
        "vast": protein(60_000, 1) + small_proteins["residues"][0] + protein(60_000, 2),
        "repeats": protein(28, 3) * 5000,
        "run": "Q" * 50_000,
        "run_inside": protein(100, 4) + "A" * 20_000 + protein(100, 5),
        "unknown": "X" * 5000,
        "one_residue": "M",
    }
    fasta = write_fasta(tmp_path / "in.faa", {**dict(small_proteins.select("protein", "residues").rows()), **giants})
    output = checked_build(fasta, tmp_path / "out.duckdb")
    found = dict(query(output, "SELECT protein, n_domains FROM architectures"))
    assert found["titin"] > 200
    assert found["vast"] > 0
    assert found["run"] == found["unknown"] == found["one_residue"] == 0


@st.composite
def proteomes(draw):
    """Proteins made of a few domains, with copies, rare residues and stops between them."""
    domains = [protein(length, length) for length in draw(st.lists(st.integers(20, 150), min_size=1, max_size=3))]
    parts = st.sampled_from(domains) | st.text(AMINO_ACIDS + "UOBZJX*", min_size=1, max_size=20)
    chains = draw(st.lists(st.lists(parts, min_size=1, max_size=5), min_size=8, max_size=25))
    sequences = [f"L{mutated(''.join(chain), 0.3, n)}E" for n, chain in enumerate(chains)]
    return {f"p{n}": residues for n, residues in enumerate([*sequences, sequences[0]])}


@settings(max_examples=4)
@given(proteins=proteomes())
def test_any_proteome_gives_a_consistent_database(proteins, write_fasta, checked_build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("proteome")
    output = checked_build(write_fasta(folder / "in.faa", proteins), folder / "out.duckdb", "--rounds", 2)
    assert dict(query(output, "SELECT protein, sequence FROM proteins")) == proteins
    architectures = dict(query(output, "SELECT protein, architecture FROM architectures"))
    assert architectures["p0"] == architectures[f"p{len(proteins) - 1}"]
