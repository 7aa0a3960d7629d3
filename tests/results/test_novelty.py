import random

import pytest
from drawn import draw, long_sequences, on, write_table

import everestdb
from everestdb.database import store
from everestdb.known.reference import summarising_after


@pytest.fixture
def sequences(demo_fasta):
    return long_sequences(demo_fasta)


@pytest.fixture
def annotated(sequences, tmp_path):
    def make(proteins, families, known, sequences=sequences):
        draw(tmp_path / "drawn.duckdb", sequences, proteins, families).close()
        database = everestdb.open(tmp_path / "drawn.duckdb")
        database.annotate(write_table(tmp_path / "known.tsv", known))
        return database

    return make


def column(database, name):
    return dict(database.sql(f"SELECT family, {name} FROM families").rows())


@pytest.mark.parametrize("later", [("other", 1), ("first", 2)], ids=["another source", "added later"])
def test_a_family_is_judged_on_the_proteins_that_were_examined(annotated, later, output_of, tmp_path):
    families = {
        "EV000001": on([0, *range(10, 30)], 1, 100),  # Known where it was examined.
        "EV000002": on([5, 6, *range(10, 30)], 101, 200),
        "EV000003": on(range(10, 30), 201, 300),
        "EV000004": on([7, *range(10, 30)], 301, 400),  # One miss says too little.
    }
    database = annotated({("first", 1): range(10), later: range(10, 30)}, families, {"A": on([0], 1, 100)})
    assert column(database, "novel") == {"EV000001": False, "EV000002": True, "EV000003": None, "EV000004": None}
    totals = database.info()
    assert [totals[name] for name in ("n_novel_families", "n_unexamined_families", "n_examined_proteins")] == [1, 2, 10]
    assert (totals["n_beyond_proteins"], totals["n_beyond_residues"]) == (3, 300)

    table = write_table(tmp_path / "later.tsv", {"B": on(range(10, 20), 201, 300)})
    for _ in range(2):
        output_of("annotate", database.path, "--reference", table, "--add")
        assert column(database, "novel") == {"EV000001": True, "EV000002": True, "EV000003": False, "EV000004": True}
        assert database.info()["n_reference_domains"] == 11 and len(database.sql("FROM annotation_file")) == 2
    database.annotate(table)
    assert (database.info()["n_reference_domains"], database.info()["n_examined_proteins"]) == (10, 20)


def test_proteins_that_strains_share_do_not_make_the_second_examined(annotated):
    proteins = {("a", 1): range(10), ("b", 1): [*range(8), *range(10, 15)]}
    database = annotated(proteins, {"EV000001": on(range(10, 15), 1, 100)}, {"A": on(range(5), 1, 100)})
    assert database.info()["n_reference_domains"] == 10
    assert column(database, "novel") == {"EV000001": None}


def test_a_family_across_the_joints_of_a_repeat_is_not_novel(annotated):
    units = [span for start in (1, 121, 241) for span in on(range(5), start, start + 99)]
    families = {
        "EV000001": on(range(5), 81, 140),  # A third in each of two units.
        "EV000002": on(range(5), 311, 400),  # A third in one.
        "EV000003": on(range(5), 219, 241),
    }
    database = annotated({("a", 1): range(5)}, families, {"A": units, "twice": on(range(5), 121, 220)})
    assert column(database, "novel") == {"EV000001": False, "EV000002": False, "EV000003": True}
    assert column(database, "known_coverage") == pytest.approx(
        {"EV000001": 2 / 3, "EV000002": 1 / 3, "EV000003": 3 / 23}
    )


def test_only_the_same_domains_earn_a_known_name(annotated):
    families = {
        "EV000001": on(range(6), 5, 100),
        "EV000002": on(range(6, 9), 1, 100),  # The lesser part of the family.
        "EV000003": on(range(9), 101, 150),  # Half of the domain.
    }
    database = annotated({("a", 1): range(9)}, families, {"A": on(range(9), 1, 100), "B": on(range(9), 101, 200)})
    assert column(database, "known_name") == {"EV000001": "A", "EV000002": None, "EV000003": None}


def test_a_few_diverse_members_outrank_many_near_copies(annotated, sequences):
    chance = random.Random(1)

    def relatives(text, n, kept):
        return ["".join(a if chance.random() < kept else chance.choice(sequences[9]) for a in text) for _ in range(n)]

    made = [*relatives(sequences[0], 30, 0.98), *relatives(sequences[1], 5, 0.7), sequences[2]]
    families = {"EV000001": on(range(30), 1, 300), "EV000002": on(range(30, 35), 1, 300)}
    database = annotated({("a", 1): range(36)}, families, {"A": on([35], 1, 100)}, made)
    novel = database.novel_families()
    assert novel["family"].to_list() == ["EV000002", "EV000001"]
    assert novel["identity"].to_list() == pytest.approx([0.52, 0.96], abs=0.06)
    database.note("EV000002", verdict="rejected")
    assert database.novel_families()["family"].to_list() == ["EV000001", "EV000002"]

    with store.writing(database.path) as connection:
        connection.execute("UPDATE family_identities SET identity = -1")  # To tell which are worked out again.
        with summarising_after(connection):
            connection.execute("UPDATE domain_records SET seq_end = 290 WHERE family = 'EV000002'")
    assert database.novel_families().sort("family")["identity"].to_list() == pytest.approx([-1, 0.52], abs=0.06)


def test_of_like_families_the_sure_ordered_and_widespread_come_first(sequences, tmp_path):
    families = {f"EV00000{k}": on(range(6), 1, 200) for k in (1, 2, 3, 4)}
    with draw(tmp_path / "x.duckdb", sequences, {("a", 1): range(6)}, families) as connection:
        connection.execute(
            "UPDATE family_records SET confidence = 0.9, flags = ['disordered'] WHERE family = 'EV000001'"
        )
        connection.execute("UPDATE family_records SET confidence = 0.4 WHERE family = 'EV000002'")
        connection.execute("INSERT INTO link_records VALUES ('EV000004', 'precedes', 'EV000001', 2)")
        connection.execute("INSERT INTO link_records VALUES ('EV000004', 'precedes', 'EV000002', 2)")
    database = everestdb.open(tmp_path / "x.duckdb")
    database.annotate(write_table(tmp_path / "known.tsv", {"A": on([0], 301, 400)}))
    assert database.novel_families()["family"].to_list() == ["EV000004", "EV000003", "EV000002", "EV000001"]
