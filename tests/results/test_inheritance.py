import pytest
from drawn import draw, long_sequences, on, write_table

import everestdb
from everestdb.database.queries import Database
from everestdb.events import ignore
from everestdb.pipeline.inheritance import inherit
from everestdb.pipeline.summary import summarise_run

PROTEINS = {("a", 1): range(12)}
HEAD, TAIL, FEW = on(range(10), 1, 100), on(range(10), 101, 200), on(range(3), 1, 100)


@pytest.fixture
def sequences(demo_fasta):
    return long_sequences(demo_fasta)


@pytest.fixture
def database(sequences, tmp_path):
    draw(tmp_path / "x.duckdb", sequences, PROTEINS, {"EV000001": HEAD, "EV000002": TAIL, "EA000001": FEW}).close()
    database = everestdb.open(tmp_path / "x.duckdb")
    for family, name in {"EV000001": "head", "EV000002": "tail", "EA000001": "few"}.items():
        database.note(family, name=name, note=f"about {name}", verdict="accepted")
    return database


@pytest.fixture
def replace(database, sequences, tmp_path):
    def run(families, release=1, proteins=PROTEINS, sequences=sequences):
        """As a rebuild, or an add, that found these families. Returns where each name leads."""
        with draw(tmp_path / "next.duckdb", sequences, proteins, families, release) as connection:
            for _ in range(2):  # A job may be resumed.
                inherit(connection, database.path, release, ignore)
        (tmp_path / "next.duckdb").replace(database.path)
        found = {name: database.family(name) for name in ("head", "tail", "few")}
        assert all((row["note"], row["verdict"]) == (f"about {name}", "accepted") for name, row in found.items())
        return [row["family"] + "?" * row["orphaned"] for row in found.values()]

    return run


def test_through_a_rebuild_notes_follow_members_and_not_ids(database, replace):
    assert replace({"EV000001": on(range(12), 110, 200), "EV000002": HEAD[2:], "EA000007": FEW}) == [
        *("EV000002", "EV000001", "EA000007")
    ]
    assert summarise_run(database.path, 1).about_notes[:2] == [
        "Notes: 0 stayed, 3 moved with their members, 0 orphaned.",
        "  few (EA000001) moved to EA000007",
    ]


def test_a_note_without_a_family_keeps_its_members_until_one_has_them(database, replace, output_of):
    elsewhere = {"EV000001": on(range(20, 25), 1, 100)}
    assert replace(elsewhere, proteins={("b", 1): range(20, 25)}) == ["EN000002?", "EN000003?", "EN000001?"]
    assert "few (EA000001) has no family now, and is kept as EN000001" in summarise_run(database.path, 1).about_notes[1]
    members = Database(database.path).members("EN000001")
    assert [(row["protein"], row["seq_start"], row["seq_end"]) for row in members] == [
        (f"p{n}", 1, 100) for n in range(3)
    ]
    page = output_of("family", database.path, "few")
    assert "about few" in page and "p2/1-100" in page
    database.note("few", name="few")
    with pytest.raises(everestdb.InputError, match="already called"):
        database.note("EV000001", name="few")
    assert replace({"EV000004": HEAD, "EV000005": on(range(10), 101, 140)}) == ["EV000004", "EN000003?", "EN000001?"]
    assert database.sql("SELECT count(*) FROM orphaned_domains").item() == len(TAIL + FEW)


def test_through_an_add_a_note_keeps_its_id_or_goes_with_its_members(database, replace):
    assert replace({"EV000001": HEAD, "EV000003": TAIL}, release=2) == ["EV000001", "EV000003", "EA000001?"]
    assert database.sql("SELECT family, event FROM family_history").rows() == [("EA000001", "retired")]
    assert replace({"EV000001": HEAD[8:], "EV000003": TAIL[:3], "EV000004": HEAD[:8]}, release=3) == [
        *("EV000004", "EV000003", "EA000001?")
    ]


def test_a_protein_with_another_start_still_counts_as_a_member(replace, sequences):
    longer = ["M" * 150 + text for text in sequences]
    assert replace({"EV000009": on(range(10), 251, 350)}, sequences=longer)[1] == "EV000009"


def test_a_rebuild_keeps_the_reference_and_what_it_has_not_examined(database, replace, tmp_path):
    database.annotate(write_table(tmp_path / "known.tsv", {"A": HEAD}))
    families = {"EV000001": HEAD, "EV000002": TAIL, "EV000003": on(range(12, 20), 1, 100)}
    for _ in range(2):
        replace(families, proteins={("renamed", 1): range(20)})
        assert database.sql("SELECT novel FROM families ORDER BY family")["novel"].to_list() == [False, True, None]
        assert database.sql("SELECT path FROM annotation_file").item().endswith("known.tsv")
