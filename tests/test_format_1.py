"""Later releases are held to the files that the first two wrote."""

import io
import lzma
import shutil
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from pyhmmer.plan7 import HMMFile

import everestdb
from everestdb.database import migration, schema, store
from everestdb.engine.statistics import Scale
from everestdb.kernels.profiles import from_bytes

FIXTURES = Path(__file__).parent.parent / "fixtures"
COLUMNS = "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal"
# What a later release works out afresh: scores of 0.1.0, and what follows from the reference.
REVISED = {"bit_score", "evalue", "known_share", "novel", "rank", "neighbours"}


@pytest.fixture(scope="module", params=["0.1.0", "0.2.0"])
def original(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("format_1") / f'it\'s "{request.param}".duckdb'
    path.write_bytes(lzma.decompress((FIXTURES / f"format_1_{request.param}.duckdb.xz").read_bytes()))
    return path


@pytest.fixture
def path(original, tmp_path):
    return Path(shutil.copy(original, tmp_path))


def contents(connection, names):
    return {name: connection.sql(f"FROM {name} ORDER BY ALL").to_dicts() for name in names}


def lasting_names():
    return [name for kind in ("TABLE", "VIEW") for name in schema.definitions(kind) if name != "meta"]


def test_every_view_keeps_its_columns_and_rows(original):
    with duckdb.connect(original, read_only=True) as plain:
        names = [
            name for (name,) in plain.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
        ]
        promised = {name: plain.sql(f"FROM {name}").pl() for name in [*names, "family_history", "input_issues"]}
    assert len(promised) == 12 and len(promised["known_domains"]) and len(promised["resolved_domains"])
    with store.connect(original) as connection:
        for name, before in promised.items():
            now = connection.sql(f"FROM {name}").pl().select(before.columns)
            assert now.schema == before.schema, name
            if name != "novel_families":
                now, before = (rows.drop(REVISED, strict=False).sort(pl.all()) for rows in (now, before))
                assert now.equals(before), name


def test_commands_read_it_and_leave_its_bytes(path, original, everestdb_cli, tmp_path):
    protein = everestdb.open(path).sql("SELECT min(protein) FROM domains").item()
    commands = [["check"], ["info"], ["families"], ["family", "EV000001"], ["protein", protein], ["evaluate"]]
    commands += [["sql", "FROM novel_families"], ["export", "report", "-o", tmp_path / "report.html"]]
    for name, *arguments in commands:
        result = everestdb_cli(name, path, *arguments)
        assert result.exit_code == 0, result.output
    assert everestdb_cli("schema", path).stdout == everestdb_cli("schema").stdout
    assert path.read_bytes() == original.read_bytes()


def test_its_models_are_exported_with_their_thresholds(original, everestdb_cli):
    models = list(HMMFile(io.BytesIO(everestdb_cli("export", original, "hmm").stdout_bytes)))
    assert sorted(model.accession for model in models) == sorted(everestdb.open(original).families()["family"])
    assert all(model.cutoffs.gathering_available() for model in models)


def test_the_first_write_stores_what_readers_saw_and_spares_the_users_own(path, tmp_path):
    with duckdb.connect(path) as plain:
        plain.execute("CREATE TABLE mine AS SELECT 7 AS n; ALTER TABLE repeats ADD COLUMN remark TEXT DEFAULT 'x'")
        working = contents(plain, ["hits", "mine"])
    with store.connect(path) as connection:
        seen = contents(connection, lasting_names())
    with store.writing(path):
        pass
    with duckdb.connect(path, read_only=True) as plain, store.create(tmp_path / "new.duckdb") as new:
        assert migration.is_current(dict(plain.execute("FROM meta").fetchall()))
        assert contents(plain, lasting_names()) == seen and seen["repeats"][0]["remark"] == "x"
        assert contents(plain, working) == working
        wanted = {column for column in new.execute(COLUMNS).fetchall() if column[0] in seen}
        assert wanted <= set(plain.execute(COLUMNS).fetchall())


def test_its_novelty_is_what_annotate_works_out(path, demo_reference):
    database, query = everestdb.open(path), "FROM families LEFT JOIN novel_families USING (family) ORDER BY family"
    seen, totals = database.sql(query), database.info()
    database.annotate(demo_reference)
    assert seen["novel"].any() and database.sql(query).equals(seen) and database.info() == totals


def test_a_name_that_two_families_shared_leads_to_one(path):
    with duckdb.connect(path) as plain:
        plain.execute("INSERT INTO family_notes (family, name) VALUES ('EV000003', 'twin'), ('EV000002', 'Twin')")
    database = everestdb.open(path)
    assert [database.family(name)["family"] for name in ("twin", "twin (EV000003)")] == ["EV000002", "EV000003"]


def test_the_users_own_table_or_view_makes_way_for_a_new_one_of_its_name(path):
    with duckdb.connect(path) as plain:
        plain.execute("CREATE TABLE Orphaned_Notes AS SELECT 1 AS a; CREATE VIEW note_moves AS SELECT 2 AS b")
        plain.execute("CREATE TABLE note_members AS SELECT 3 AS c")
    query = "SELECT *, (SELECT count(*) FROM note_members) FROM own_orphaned_notes, own_note_moves, own_note_members"
    for opened in (store.connect, store.writing, duckdb.connect):
        with opened(path) as connection:
            assert connection.execute(query).fetchall() == [(1, 2, 3, 0)]


def test_a_write_that_fails_leaves_it_as_it_was(path, all_rows):
    before = all_rows(path)
    with pytest.raises(KeyboardInterrupt), store.writing(path):
        raise KeyboardInterrupt
    assert all_rows(path) == before


def test_a_new_table_column_or_view_needs_no_migration(path, monkeypatch):
    text = schema.text
    changed = text().replace("CREATE TABLE repeats (", "CREATE TABLE repeats (\n    purity FLOAT,") + (
        "CREATE TABLE novelties (n INTEGER NOT NULL);\nCREATE VIEW pure AS SELECT purity FROM repeats;\n"
    )
    monkeypatch.setattr(schema, "text", lambda working=False: text(True) if working else changed)
    query = "SELECT count(*) > 0, count(purity), (SELECT count(*) FROM novelties) FROM pure"
    for opened in (store.connect, store.writing, duckdb.connect):
        with opened(path) as connection:
            assert connection.execute(query).fetchall() == [(True, 0, 0)]


def test_its_evalues_are_on_the_engines_scale(original):
    database = everestdb.open(original)
    space = database.sql("SELECT sum(length)::BIGINT FROM sequences WHERE release = 1").item()
    leaders = database.sql("SELECT family, threshold, profile FROM family_models WHERE voter = 0")
    chances = np.array([Scale.of(from_bytes(profile), space).chances for profile in leaders["profile"]])
    assert np.allclose(chances * 2.0 ** -leaders["threshold"].to_numpy(), 0.001, rtol=0.01)
    domains = database.sql("FROM domains WHERE bit_score < 900").join(leaders.with_columns(chances=chances), "family")
    assert np.allclose(np.log2(domains["chances"] / domains["evalue"]), domains["bit_score"], atol=0.01)


def test_scan_and_add_agree_with_its_stored_evalues(path, write_fasta, everestdb_cli, tmp_path):
    database = everestdb.open(path)
    database.note("EV000002", name="kept")
    n_known = database.info()["n_reference_domains"]
    proteins = database.sql("SELECT protein, sequence FROM proteins SEMI JOIN domains USING (protein) ORDER BY 1")
    fasta = write_fasta(tmp_path / "again.faa", {f"{name}+": f"{residues}G" for name, residues in proteins[:20].rows()})
    stored = database.sql("SELECT protein || '+' AS protein, family, seq_start, evalue AS stored FROM domains")
    scanned = database.scan(fasta, threads=1)
    database.add(fasta, threads=1)
    for found in (scanned, database.sql("FROM domains")):
        pairs = found.join(stored, ["protein", "family", "seq_start"]).filter(pl.col("stored") > 0)
        assert len(pairs) >= 10 and (pairs["evalue"] / pairs["stored"]).median() == pytest.approx(1, rel=0.1)
    assert database.family("kept")["family"] == "EV000002" and database.info()["n_reference_domains"] == n_known
    assert everestdb_cli("check", path).exit_code == 0
