import shutil
import sqlite3
import subprocess
import sys

import duckdb
import pytest

from everestdb.database import store
from everestdb.errors import DatabaseError

HOLD_OPEN = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


@pytest.fixture
def path(small_db, tmp_path):
    return shutil.copy(small_db, tmp_path / "copy.duckdb")


def change(path, statement):
    with duckdb.connect(path) as connection:
        connection.execute(statement)


@pytest.mark.parametrize("writable", [False, True])
@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("DROP TABLE meta", "not an everestdb database"),
        ("DELETE FROM meta WHERE key = 'application'", "not an everestdb database"),
        ("UPDATE meta SET value = '99' WHERE key = 'format_version'", "format version 99, newer"),
        ("UPDATE releases SET finished_at = NULL", "unfinished"),
        ("DELETE FROM releases", "unfinished"),
    ],
)
def test_only_a_finished_database_of_ours_opens(path, statement, message, writable):
    change(path, statement)
    before = path.read_bytes()
    with pytest.raises(DatabaseError, match=rf"copy\.duckdb.*{message}"):
        store.connect(path, writable)
    assert path.read_bytes() == before


def test_files_of_other_kinds(tmp_path):
    (tmp_path / "table.csv").write_text("key,value\napplication,everestdb\n")
    (tmp_path / "proteins.fasta").write_text(">a\nMKV\n")
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE t (a)").connection.close()
    for name in ["table.csv", "proteins.fasta", "other.db"]:
        with pytest.raises(DatabaseError, match=f"{name} is not an everestdb database"):
            store.connect(tmp_path / name)
    with pytest.raises(DatabaseError, match="does not exist"):
        store.connect(tmp_path / "missing.duckdb", writable=True)
    with pytest.raises(DatabaseError, match="is a folder"):
        store.connect(tmp_path)


def test_a_cut_off_database(path):
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(DatabaseError, match="cannot be opened"):
        store.connect(path)


def test_a_file_locked_by_another_program(path):
    with subprocess.Popen(
        [sys.executable, "-c", HOLD_OPEN, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with pytest.raises(DatabaseError, match="locked by another connection"):
            store.connect(path)


def test_sql_reaches_no_other_file(path, small_fasta):
    with store.connect(path) as connection:
        with pytest.raises(duckdb.PermissionException):
            connection.execute("FROM read_text(?)", [str(small_fasta)])
        with pytest.raises(duckdb.Error):
            connection.execute("SET enable_external_access = true")
