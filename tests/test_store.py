import shutil
import sqlite3
import subprocess
import sys

import duckdb
import pytest

import everestdb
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
    with pytest.raises(DatabaseError, match="damaged or was cut off"):
        store.connect(path)


def test_a_file_that_lacks_only_its_last_byte_is_refused(path):
    with duckdb.connect(path) as connection:
        store.write_compact_copy(connection, path.with_name("compact.duckdb"))
    path.write_bytes(path.with_name("compact.duckdb").read_bytes()[:-1])
    with pytest.raises(DatabaseError, match="damaged or was cut off"):
        everestdb.open(path)


def test_damage_that_a_query_comes_upon_is_one_line(path, everestdb_cli):
    with store.connect(path) as connection:
        [(block,)] = connection.execute("SELECT max(block_id) FROM pragma_storage_info('sequences')").fetchall()
    data = bytearray(path.read_bytes())
    data[3 * 4096 + block * 256 * 1024 + 100] ^= 0xFF
    path.write_bytes(data)
    for command in (["sql", path, "FROM sequences"], ["export", path, "fasta"]):
        assert everestdb_cli(*command).stderr.startswith(f"error: {path} is damaged or was cut off.\n")
    with pytest.raises(DatabaseError, match="damaged"):
        everestdb.open(path).sql("FROM sequences")


@pytest.mark.parametrize("room", [100, 1_000_000], ids=["for nothing", "for the log alone"])
def test_a_write_on_a_full_disk_fails_and_changes_nothing(path, room, all_rows):
    resource = pytest.importorskip("resource")
    before, limits = all_rows(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(DatabaseError, match=r"\(File too large\), and was left"), store.writing(path) as connection:
            connection.execute(
                "INSERT INTO family_notes (family, note) SELECT range, md5(range::TEXT) FROM range(9000)"
            )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(path.parent.iterdir()) == [path] and all_rows(path) == before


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
