import os
import shutil
from pathlib import Path

import pytest

import everestdb
from everestdb.database.guard import refuse_to_destroy
from everestdb.errors import InputError


@pytest.fixture
def folder(small_db, small_fasta, demo_reference, tmp_path, monkeypatch):
    """The current folder: a database whose inputs lie in data/, and are not where it remembers them."""
    (tmp_path / "data").mkdir()
    shutil.copy(small_fasta, tmp_path / "data" / "moved.fasta")
    shutil.copy(demo_reference, tmp_path / "data" / "known.tsv.gz")
    shutil.copy(small_db, tmp_path / "other.db")
    shutil.copy(small_db, tmp_path / "own.duckdb")
    (tmp_path / "link.tsv").symlink_to("other.db")
    monkeypatch.chdir(tmp_path / "data")
    everestdb.open(tmp_path / "own.duckdb").annotate("known.tsv.gz")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_no_command_writes_over_an_input_or_a_database(folder, error_of):
    reasons = {
        "data/moved.fasta": "an input",
        "data/known.tsv.gz": "an input",
        "own.duckdb": "a database",
        "other.db": "a database",
        "link.tsv": "a database",
        "other.db.wal": "the log of a database",
    }
    before = {file: file.read_bytes() for file in folder.rglob("*.*")}
    for command in (["export", "own.duckdb", "tsv"], ["sql", "own.duckdb", "SELECT 1"], ["evaluate", "own.duckdb"]):
        for output, reason in reasons.items():
            assert f"{output} is {reason}, so it will not be overwritten" in error_of(*command, "-o", output)
    assert {file: file.read_bytes() for file in folder.rglob("*.*")} == before


def test_a_database_given_by_its_path_protects_its_inputs_too(folder):
    with pytest.raises(InputError, match="is an input"):
        refuse_to_destroy(["data/moved.fasta"], ["link.tsv"])


def test_any_other_file_is_replaced_whatever_its_name(folder, output_of):
    Path("text.duckdb").write_text("12345678DUCK, but no database")
    output_of("export", "own.duckdb", "tsv", "-o", "text.duckdb")
    assert Path("text.duckdb").read_text().startswith("protein")


def test_two_outputs_cannot_share_a_file(folder, error_of):
    Path("alias.tsv").symlink_to("rows.tsv")
    for other in ("rows.tsv", "data/../rows.tsv", "alias.tsv"):
        assert "Two outputs" in error_of("evaluate", "own.duckdb", "-o", "rows.tsv", "--fates", other)
    assert not Path("rows.tsv").exists()
    refuse_to_destroy([os.devnull, os.devnull, None, None])
