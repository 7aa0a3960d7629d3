"""A step whose code, parameters and inputs are unchanged is skipped, and the rows are those of a whole build."""

import json
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest

import everestdb
from everestdb import pipeline
from everestdb.code_stamps import PACKAGE
from everestdb.errors import InputError
from everestdb.events import StageStarted
from everestdb.pipeline import fingerprints, settings


class Stop(Exception):
    pass


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.duckdb"


def titles_run(fasta, output, **options):
    """Of the stages that ran, but the first."""
    events = []
    pipeline.build(fasta, output, on_event=events.append, **options)
    return [event.title for event in events if isinstance(event, StageStarted) and event.position > 1]


def first_to_run(fasta, output, **options):
    """The title of the first stage after those of the input. The build stops there."""

    def stop(event):
        if isinstance(event, StageStarted) and not event.title.startswith("Storing"):
            raise Stop(event.title)

    with pytest.raises(Stop) as stopped:
        pipeline.build(fasta, output, on_event=stop, **options)
    return str(stopped.value)


@pytest.fixture
def edit(monkeypatch):
    """Makes the fingerprints see a file of the package as changed."""

    def change(pattern):
        files, checksum = set(PACKAGE.glob(pattern)), fingerprints.checksum
        assert files
        monkeypatch.setattr(fingerprints, "checksum", lambda used: checksum(used) + "!" * bool(files & set(used)))

    return change


def test_an_unchanged_build_only_summarises_and_takes_nothing_that_a_user_added(
    small_fasta, small_db, output, all_rows, tmp_path
):
    with duckdb.connect(earlier := shutil.copy(small_db, tmp_path / "earlier.duckdb")) as connection:
        connection.execute("CREATE TABLE private AS SELECT 'unpublished thought' AS note; DELETE FROM totals")
        connection.execute("CREATE MACRO mine(x) AS x; CREATE SCHEMA theirs; CREATE VIEW theirs.v AS FROM private")
    assert titles_run(small_fasta, output, reuse=earlier) == ["Labelling families"]
    assert all_rows(output) == all_rows(small_db)
    assert b"unpublished thought" in Path(earlier).read_bytes()
    assert b"unpublished thought" not in output.read_bytes()


def test_a_changed_parameter_reruns_from_its_stage_and_is_stored_for_add(
    small_fasta, small_db, output, all_rows, everestdb_cli, write_fasta, tmp_path
):
    result = everestdb_cli(
        "build", small_fasta, "-o", output, "--from", small_db, "--rounds", 2, "--set", "cut.min_length=60"
    )
    assert "Round 1: cutting" in result.stderr and "Round 1: searching" not in result.stderr
    whole = everestdb.build(small_fasta, tmp_path / "whole.duckdb", rounds=2, settings={"cut.min_length": 60})
    assert all_rows(output) == all_rows(whole.path)
    shortest = "SELECT min(last_column - first_column + 1) FROM candidates WHERE n_units = 1"
    assert everestdb.open(small_db).sql(shortest).item() < 60 <= whole.sql(shortest).item()

    whole.add(write_fasta(tmp_path / "new.faa", {"new": "MKVLAAGIVGLLLAQWERTYHD"}))
    chosen = [json.loads(text) for text in whole.sql("FROM releases")["parameters"]]
    assert chosen == [{"rounds": 2, "cut.min_length": 60}] * 2
    used = [json.loads(text) for text in whole.sql("FROM steps WHERE stage = 'cut'")["parameters"]]
    assert [values["cut.min_length"] for values in used] == [60] * 4


def test_fewer_rounds_leave_out_the_later_rounds_rows(small_fasta, small_db, output, all_rows, tmp_path):
    assert not any("Round" in title for title in titles_run(small_fasta, output, reuse=small_db, rounds=1))
    assert all_rows(output) == all_rows(everestdb.build(small_fasta, tmp_path / "whole.duckdb", rounds=1).path)


@pytest.mark.parametrize(
    ("edited", "first"),
    [
        ("kernels/simd.py", "Choosing representatives"),
        ("sql/stages/links_between_groups.sql", "Round 1: grouping segments"),
        ("trained/ends_2.npy", "Round 2: cutting models into candidates"),
        ("stages/families/link.py", "Linking families"),
        ("inputs/fasta_reader.py", "Labelling families"),
    ],
)
def test_an_edit_reruns_from_the_first_stage_that_depends_on_it(small_fasta, small_db, output, edit, edited, first):
    edit(edited)
    assert first_to_run(small_fasta, output, reuse=small_db) == first


def test_no_edit_of_the_families_stages_reruns_a_round(small_fasta, small_db, output, edit):
    for pattern in ("stages/families/*.py", "engine/voting.py", "trained/confidence.json", "trained/choice.ubj"):
        edit(pattern)
    assert "Round" not in first_to_run(small_fasta, output, reuse=small_db)


def test_unfinished_work_keeps_what_an_edit_leaves_valid(small_fasta, small_db, output, edit, all_rows):
    def stop(event):
        if isinstance(event, StageStarted) and event.title == "Linking families":
            raise Stop

    with pytest.raises(Stop):
        pipeline.build(small_fasta, output, reuse=small_db, settings={"link.max_gap": 99}, on_event=stop)
    edit("trained/ends_2.npy")
    assert titles_run(small_fasta, output, force=True)[0] == "Round 2: cutting models into candidates"
    assert all_rows(output) | {"fingerprints": []} == all_rows(small_db) | {"fingerprints": []}


def test_other_names_keep_the_vote_but_other_residues_nothing(small_proteins, small_db, write_fasta, output, tmp_path):
    renamed = write_fasta(tmp_path / "renamed.faa", small_proteins.with_columns(protein="x" + pl.col("protein")))
    assert titles_run(renamed, output, reuse=small_db)[0] == "Settling overlaps"
    assert everestdb.open(output).sql("FROM domains")["protein"].str.starts_with("x").all()
    fewer = write_fasta(tmp_path / "fewer.faa", small_proteins[1:])
    assert first_to_run(fewer, tmp_path / "fewer.duckdb", reuse=small_db) == "Choosing representatives"


def test_a_trial_stops_after_a_stage_and_can_be_read(small_fasta, small_db, output):
    assert titles_run(small_fasta, output, reuse=small_db, until="cut:2") == ["Labelling families"]
    assert everestdb.open(output).sql("SELECT max(round) FROM candidates").item() == 2
    with pytest.raises(InputError, match="no stage 'cut:4'"):
        pipeline.build(small_fasta, output, force=True, until="cut:4")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("cut.min_lenght=25", "Did you mean cut.min_length?"),
        ("min_peak=0.1", "Did you mean cut.min_peak?"),
        ("rounds=2", "--rounds"),
        ("cut.min_length=2.5", "must be a whole number of at least 8, not '2.5'"),
        ("cut.min_length=1e30", "from 8 to 1e+09"),
        ("cut.min_peak=nan", "must be a number from 0 to 1"),
        ("cut.min_peak=0,5", "must be a number from 0 to 1"),
        ("cut.min_length", "is not NAME=VALUE"),
    ],
)
def test_a_bad_setting_is_named(everestdb_cli, small_fasta, output, setting, message):
    result = everestdb_cli("build", small_fasta, "-o", output, "--set", setting)
    assert result.exit_code and message in result.stderr
    assert not any(output.parent.iterdir())


def test_the_list_of_parameters_can_be_given_back(everestdb_cli):
    listed = [line.split()[0] for line in everestdb_cli("build", "--parameters").stdout.splitlines() if line[0] != " "]
    known = pipeline.all_parameters()
    assert settings.checked(dict(text.split("=") for text in listed), known) == {
        name: field.default for name, field in known.items()
    }
