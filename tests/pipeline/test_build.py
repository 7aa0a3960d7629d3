"""What `build` writes, and what it refuses."""

import hashlib
import json
import shutil

import duckdb
import pytest

from everestdb import pipeline
from everestdb.database import store
from everestdb.errors import DatabaseError, InputError
from everestdb.events import Notice, StageFinished, StageStarted
from everestdb.pipeline.resources import parse_size

TINY = {"a": "MKVLAAGIVGLLLAQWERTYHD"}


class Stop(Exception):
    pass


def stop_after_a_stage(event):
    if isinstance(event, StageFinished):
        raise Stop


def query(path, sql):
    with store.connect(path) as connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def tiny(write_fasta, tmp_path):
    return write_fasta(tmp_path / "tiny.fasta", TINY)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.duckdb"


@pytest.fixture
def unfinished(tiny, output):
    with pytest.raises(Stop):
        pipeline.build(tiny, output, on_event=stop_after_a_stage)
    return output


def test_the_file_stands_alone_and_records_its_making(small_db, small_fasta, small_proteins):
    assert sorted(small_db.parent.iterdir()) == [small_db, small_fasta]
    assert query(small_db, "SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal") == [
        ("v1.2.0+",)
    ]
    checksum = hashlib.sha256(small_fasta.read_bytes()).hexdigest()
    assert query(small_db, "SELECT sha256, n_records FROM input_files") == [(checksum, small_proteins.height)]
    [(parameters,)] = query(small_db, "SELECT parameters FROM releases")
    assert json.loads(parameters)["rounds"] == 2
    assert query(small_db, "SELECT arg_min(stage, position), min(wall_seconds) > 0 FROM steps") == [("ingest", True)]
    stored = query(small_db, "SELECT source, protein, description, sequence FROM proteins")
    assert sorted(stored) == sorted(small_proteins.rows())


def test_intermediates_can_be_dropped(small_fasta, small_db, output, checked_build, all_rows):
    checked_build(small_fasta, output, "--drop-intermediates")
    kept = all_rows(small_db)
    assert kept["segments"]
    assert all_rows(output) == {**kept, **{table: [] for table in store.working_tables()}}
    assert query(output, "SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal") == [("v1.2.0+",)]


def test_the_summary_counts_oddities_and_matches(everestdb_cli, output, tmp_path):
    (tmp_path / "known.csv").write_text("protein,start,end,family\na,1,4,F\nz,1,4,F\n")
    fasta = ">a\nMKV*LE\n>b\n>a\nMKV*LE\n"
    result = everestdb_cli("build", "-", "-o", output, "--reference", tmp_path / "known.csv", stdin=fasta)
    assert "1 of 2 known domains matched a protein" in result.stderr
    for line in ["internal stop 1 kept", "empty sequence 1 skipped", "repeated record 1 skipped"]:
        assert line in " ".join(result.stdout.split())
    assert query(output, "SELECT source, protein, sequence_id, seq_end FROM reference_domains") == [
        ("stdin", "a", 0, 4)
    ]
    assert query(output, "SELECT count(*) FROM input_issues") == [(3,)]
    assert everestdb_cli("check", output).exit_code == 0


def test_bad_input_gets_one_line_and_leaves_nothing(everestdb_cli, output, tmp_path):
    result = everestdb_cli("build", "-", "-o", output, stdin="")
    assert (result.exit_code, result.output) == (1, "error: standard input is empty.\n")
    assert not any(tmp_path.iterdir())


def test_a_database_is_replaced_only_by_force_and_only_when_the_new_one_is_whole(small_db, tiny, output):
    shutil.copy(small_db, output)
    with pytest.raises(DatabaseError, match="already exists"):
        pipeline.build(tiny, output)
    with pytest.raises(Stop):
        pipeline.build(tiny, output, force=True, on_event=stop_after_a_stage)
    assert output.read_bytes() == small_db.read_bytes()
    assert pipeline.build(tiny, output, force=True).n_proteins == 1


@pytest.mark.parametrize(
    ("statement", "message"),
    [("DROP TABLE meta", "not an everestdb"), ("UPDATE meta SET value = '99' WHERE key = 'format_version'", "newer")],
)
def test_even_force_spares_a_foreign_or_newer_file(small_db, tiny, output, statement, message):
    with duckdb.connect(shutil.copy(small_db, output)) as connection:
        connection.execute(statement)
    before = output.read_bytes()
    with pytest.raises(DatabaseError, match=message):
        pipeline.build(tiny, output, force=True)
    assert output.read_bytes() == before


def test_an_input_is_never_the_output(tiny, output):
    before = tiny.read_bytes()
    output.symlink_to(tiny)
    for path in (tiny, output):
        with pytest.raises(InputError, match="both the database and an input"):
            pipeline.build(tiny, path, force=True)
    assert tiny.read_bytes() == before


def test_a_folder_of_the_users_is_not_taken_for_a_workspace(tiny, output, write_fasta):
    theirs = write_fasta(store.work_folder(output) / "theirs.fasta", TINY)
    with pytest.raises(DatabaseError, match="in the way"):
        pipeline.build(tiny, output)
    assert theirs.exists()


def test_places_that_cannot_be_written(tiny, output, tmp_path):
    with pytest.raises(DatabaseError, match=r"the folder .*missing does not exist"):
        pipeline.build(tiny, tmp_path / "missing" / "out.duckdb")
    with pytest.raises(DatabaseError, match=r"cannot be written \(Not a directory"):
        pipeline.build(tiny, output, temp_dir=tiny / "spill")
    with pytest.raises(DatabaseError, match="is a folder"):
        pipeline.build(tiny, tmp_path)
    with pytest.raises(DatabaseError, match="DuckDB needs a path"):
        pipeline.build(tiny, tmp_path / "why?.duckdb")
    assert list(tmp_path.iterdir()) == [tiny]


def test_a_running_build_keeps_out_readers_and_other_builds(everestdb_cli, tiny, output):
    refusals = []

    def intrude(event):
        if isinstance(event, StageStarted) and event.position == 1:
            refusals.extend(everestdb_cli(*command) for command in (["check", output], ["build", tiny, "-o", output]))

    assert pipeline.build(tiny, output, on_event=intrude).n_proteins == 1
    assert [(result.exit_code, "being built" in result.stderr) for result in refusals] == [(1, True), (1, True)]


def test_unfinished_work_is_never_taken_for_a_database(unfinished, everestdb_cli, tiny):
    for path in (unfinished, store.work_folder(unfinished) / "work.duckdb"):
        for command in (["check", path], ["info", path], ["sql", path, "SELECT 1"], ["add", path, tiny]):
            result = everestdb_cli(*command)
            assert result.exit_code == 1 and "is unfinished" in result.stderr


def test_changed_input_or_parameters_are_never_mixed_with_old_work(unfinished, tiny, write_fasta):
    with pytest.raises(DatabaseError, match="differs in its parameters"):
        pipeline.build(tiny, unfinished, rounds=1)
    write_fasta(tiny, {"b": "MSTNPKPQRKTKRNT"})
    with pytest.raises(DatabaseError, match="differs in its proteins"):
        pipeline.build(tiny, unfinished)
    pipeline.build(tiny, unfinished, force=True)
    assert query(unfinished, "SELECT protein FROM proteins") == [("b",)]


def test_work_of_another_version_is_started_again(unfinished, tiny, monkeypatch):
    monkeypatch.setattr(pipeline.job, "version", lambda _: "99")
    events = []
    pipeline.build(tiny, unfinished, on_event=events.append)
    assert any("Starting again" in event.text for event in events if isinstance(event, Notice))
    assert query(unfinished, "SELECT everestdb_version FROM releases") == [("99",)]


def test_too_little_memory_is_refused_with_an_amount_that_works(tiny, output, tmp_path):
    with pytest.raises(InputError, match=r"--memory 100M is too little.*need at least \d+M") as refusal:
        pipeline.build(tiny, output, memory="100M")
    needed = str(refusal.value).split()[-1].rstrip(".")
    assert pipeline.build(tiny, output, memory=needed, temp_dir=tmp_path / "spill").n_proteins == 1
    assert not any((tmp_path / "spill").iterdir())


def test_sizes():
    assert [parse_size(text) for text in ("2G", "1.5gib", "800 MB")] == [2 << 30, 3 << 29, 800 << 20]
    with pytest.raises(InputError, match="not a size"):
        parse_size("2000")
