import csv
import io
import json
import subprocess
import sys

import polars as pl
import pytest
from click.testing import CliRunner

from everestdb.cli import main

COMMAND = [sys.executable, "-c", "from everestdb.cli import main; main()"]
VALUES = "SELECT 'a\tb \"c\"' AS text, -1.5 AS number, NULL AS nothing, '=1+1' AS formula"


@pytest.mark.parametrize(("format", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_delimited_output_quotes_text_and_guards_formulas(output_of, demo_db, format, separator):
    rows = csv.reader(io.StringIO(output_of("sql", demo_db, VALUES, "--format", format)), delimiter=separator)
    assert list(rows) == [["text", "number", "nothing", "formula"], ['a\tb "c"', "-1.5", "", "'=1+1"]]


def test_verbatim_leaves_formulas_alone(output_of, demo_db):
    assert output_of("sql", demo_db, "SELECT '=1' AS a", "--verbatim") == "a\n=1\n"


def test_json_is_one_array(output_of, demo_db):
    assert json.loads(output_of("sql", demo_db, "SELECT range AS n, ['x'] AS l FROM range(2)", "--format", "json")) == [
        {"n": 0, "l": ["x"]},
        {"n": 1, "l": ["x"]},
    ]
    assert json.loads(output_of("sql", demo_db, "SELECT 1 WHERE false", "--format", "json")) == []


def test_a_table_is_aligned(output_of, demo_db):
    query = "FROM (VALUES ('a', 1), ('[b]\x1b', 100)) t(name, n)"
    assert output_of("sql", demo_db, query, "--format", "table").splitlines() == ["name    n", "a       1", "[b]   100"]


def test_the_ending_of_the_output_chooses_the_format(output_of, demo, tmp_path):
    output_of("sql", demo.path, "FROM families ORDER BY family", "-o", tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").equals(demo.sql("FROM families ORDER BY family"))


def test_a_query_comes_from_a_file_or_standard_input(output_of, demo_db, tmp_path):
    query = "-- é\nSELECT count(*) AS n FROM proteins; -- all; of them\n"
    (tmp_path / "query.sql").write_text(query, encoding="utf-8")
    assert output_of("sql", demo_db, "-f", tmp_path / "query.sql") == "n\n1000\n"
    assert output_of("sql", demo_db, stdin=query) == "n\n1000\n"


def test_an_endless_result_streams_and_stops_quietly(demo_db):
    arguments = [*COMMAND, "sql", str(demo_db), "FROM range(1000000000000)"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"range\n", b"0\n"]
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_users_table_keeps_names_that_look_like_numbers(output_of, awkward, tmp_path):
    (tmp_path / "mine.csv").write_text("id;weight\n007;2\n1e5;3.5\n")
    query = "SELECT protein, 2 * weight AS twice FROM proteins JOIN mine ON protein = id ORDER BY 1"
    printed = output_of("sql", awkward.path, query, "--table", f"mine={tmp_path / 'mine.csv'}")
    assert printed == "protein\ttwice\n007\t4.0\n1e5\t7.0\n"


def test_a_users_table_may_be_parquet_or_a_frame(demo, tmp_path):
    mine = pl.DataFrame({"protein": ["sp|Q1IYK9|ALR_DEIGD"]})
    mine.write_parquet(tmp_path / "mine.parquet")
    for table in (mine, tmp_path / "mine.parquet"):
        assert demo.sql("SELECT length FROM proteins JOIN mine USING (protein)", tables={"mine": table}).item() == 355


@pytest.mark.parametrize(
    ("option", "message"),
    [("mine", "NAME=FILE"), ("mine=absent.csv", "absent.csv"), ("Domains=x.csv", "already has a table")],
)
def test_a_bad_table_is_explained(error_of, demo_db, option, message):
    assert message in error_of("sql", demo_db, "SELECT 1", "--table", option)


def test_sql_reaches_no_other_file_and_changes_nothing(error_of, demo_db, tmp_path):
    (tmp_path / "mine.csv").write_text("a\n1\n")
    assert "no other file" in error_of("sql", demo_db, f"FROM read_csv('{tmp_path}/mine.csv')")
    assert "no other file" in error_of("sql", demo_db, f"COPY families TO '{tmp_path}/out.csv'")
    assert "cannot change" in error_of("sql", demo_db, "DELETE FROM family_records")
    assert "locked" in error_of("sql", demo_db, "SET enable_external_access = true")


def test_a_mistake_shows_the_message_and_the_views(error_of, demo_db):
    message = error_of("sql", demo_db, "FROM familes")
    assert 'Did you mean "families"' in message
    assert "novel_families" in message
    assert "no rows" in error_of("sql", demo_db, stdin="")


def test_a_query_that_fails_late_keeps_the_older_output(error_of, demo_db, tmp_path):
    output = tmp_path / "out.tsv"
    output.write_text("older")
    query = "SELECT CASE WHEN range = 400000 THEN error('late') END FROM range(500000)"
    assert "late" in error_of("sql", demo_db, query, "-o", output)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize("arguments", [["sql", "FROM families"], ["info"]])
def test_quick_commands_import_nothing_heavy(demo_db, arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], arguments[0], str(demo_db), *arguments[1:]]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "duckdb" in imported
    assert not imported & {"polars", "numpy", "pyarrow", "rich", "pyhmmer", "numba"}


def test_piped_output_is_utf_8_in_any_locale(demo_db):
    result = CliRunner(charset="ascii").invoke(main, ["sql", str(demo_db), "SELECT chr(235) AS x"])
    assert result.stdout_bytes == "x\n\u00eb\n".encode()
