"""What `add` does to the file. The quality of what it finds is tested with its stages."""

import shutil

import polars as pl
import pytest

from everestdb import pipeline
from everestdb.database import store
from everestdb.errors import DatabaseError
from everestdb.events import StageFinished, StageStarted

NEW = {"new_1": "MKVLAAGIVGLLLAQWERTYHD", "new_2": "MSTNPKPQRKTKRNT"}
NOTE = "INSERT INTO family_notes (family, note) SELECT min(family), 'mine' FROM family_records"


class Stop(Exception):
    pass


@pytest.fixture
def database(small_db, tmp_path, everestdb_cli):
    yield (path := shutil.copy(small_db, tmp_path / "db.duckdb"))
    assert everestdb_cli("check", path).exit_code == 0


@pytest.fixture
def new(write_fasta, tmp_path):
    return write_fasta(tmp_path / "new.faa", NEW)


def query(path, sql):
    with store.connect(path) as connection:
        return connection.execute(sql).fetchall()


def interrupt(database, new):
    def stop(event):
        if isinstance(event, StageFinished):
            raise Stop

    with pytest.raises(Stop):
        pipeline.add(database, new, on_event=stop)


def test_adding_twice_changes_nothing(database, new, everestdb_cli, tmp_path):
    database.chmod(0o640)
    assert "(2 new)" in everestdb_cli("add", database, new).stdout
    assert query(database, "SELECT protein FROM proteins WHERE added_in = 2 ORDER BY 1") == [("new_1",), ("new_2",)]
    before = database.read_bytes()
    renamed = shutil.copy(new, tmp_path / "renamed.faa")
    new.write_text(new.read_text() + "\n")
    for again in (renamed, new):
        assert "Nothing to add" in everestdb_cli("add", database, again).stdout
    assert database.read_bytes() == before
    assert database.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [database, new, renamed]


def test_an_interrupted_add_changes_nothing_and_resumes(database, new, small_db, tmp_path, all_rows):
    interrupt(database, new)
    assert database.read_bytes() == small_db.read_bytes()
    events = []
    pipeline.add(database, new, on_event=events.append)
    assert min(event.position for event in events if isinstance(event, StageStarted)) == 2
    unbroken = shutil.copy(small_db, tmp_path / "unbroken.duckdb")
    pipeline.add(unbroken, new)
    assert all_rows(database) == all_rows(unbroken)


def test_a_note_written_after_an_interruption_is_kept(database, new):
    interrupt(database, new)
    with store.connect(database, writable=True) as connection:
        connection.execute(NOTE)
    pipeline.add(database, new)
    assert query(database, "SELECT note FROM family_notes") == [("mine",)]


def test_during_an_add_the_database_can_be_read_but_not_written(database, new):
    releases = []

    def intrude(event):
        if isinstance(event, StageStarted) and event.position == 1:
            releases.extend(query(database, "SELECT release FROM releases"))
            with pytest.raises(DatabaseError, match="being built"):
                store.connect(database, writable=True)

    pipeline.add(database, new, on_event=intrude)
    assert releases == [(1,)]


def test_a_grown_file_joins_its_source_and_a_namesake_gets_its_own(database, small_proteins, write_fasta, tmp_path):
    extra = pl.DataFrame([("", "extra", "", NEW["new_1"])], schema=small_proteins.schema, orient="row")
    grown = write_fasta(tmp_path / "grown" / "small.fasta", pl.concat([small_proteins, extra]))
    assert pipeline.add(database, grown).n_added == 1
    namesake = write_fasta(tmp_path / "other" / "small.fasta", {"extra": small_proteins["residues"][0]})
    pipeline.add(database, namesake)
    added = query(database, "SELECT protein, source FROM proteins WHERE added_in > 1 ORDER BY added_in")
    assert added == [("extra@small", "small"), ("extra@other/small", "other/small")]
    assert query(database, "SELECT DISTINCT release FROM sequences ORDER BY 1") == [(1,), (2,)]
