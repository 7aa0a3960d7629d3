import shutil
import subprocess

import polars as pl
import pytest
from marked import marked_database

import everestdb

AWKWARD_NAMES = [
    "a;b=c,d",
    "<script>alert(1)</script>",
    'say"it\'s"',
    "=SUM(A1)",
    "#hash",
    "007",
    "1e5",
    "NA",
    "é%41&amp;",
]
AWKWARD_TEXT = "=<b onload=\"x\">[acyl] & 'co'; a|b\ttab\nline \x1b[31m"


@pytest.fixture(scope="session")
def annotated_db(demo_db, demo_reference, tmp_path_factory):
    """The demo with a reference that lacks every third family, so that some families are sure to be novel."""
    folder = tmp_path_factory.mktemp("annotated")
    known = pl.read_csv(demo_reference, separator="\t", infer_schema=False)
    known.filter(pl.col("family").rank("dense") % 3 > 0).write_csv(folder / "known.tsv", separator="\t")
    database = everestdb.open(shutil.copy(demo_db, folder))
    database.annotate(folder / "known.tsv")
    return database.path


@pytest.fixture(scope="session")
def demo(annotated_db):
    return everestdb.open(annotated_db)


@pytest.fixture
def writable(annotated_db, tmp_path):
    return everestdb.open(shutil.copy(annotated_db, tmp_path))


@pytest.fixture(scope="session")
def awkward(small_proteins, write_fasta, tmp_path_factory):
    """Two sources that both use orf_0 to orf_9 for different proteins, with names and notes that look like code."""
    folder = tmp_path_factory.mktemp("awkward")
    residues = small_proteins["residues"].to_list()
    first = {f"orf_{number} {AWKWARD_NAMES[1]} kinase": text for number, text in enumerate(residues[:10])}
    second = {f"orf_{number}": text for number, text in enumerate(residues[10:20])}
    second |= {f"only_{number}": text for number, text in enumerate(residues[20:])}
    # Each name gets a sequence from every family, so that it is sure to reach the exports.
    first |= {name: "".join(residues[number::12]) for number, name in enumerate(AWKWARD_NAMES)}
    paths = [write_fasta(folder / "soil one.faa", first), write_fasta(folder / "gut.faa", second)]
    database = everestdb.build(paths, folder / "awkward.duckdb", rounds=1)
    database.note(database.families()["family"][0], name=AWKWARD_TEXT, note=AWKWARD_TEXT, verdict="accepted")
    return database


@pytest.fixture(scope="session")
def marked(demo_fasta, tmp_path_factory):
    return marked_database(tmp_path_factory.mktemp("marked"), demo_fasta)


@pytest.fixture
def exported(tmp_path):
    def export(database, format, **options):
        path = tmp_path / f"export.{'html' if format == 'report' else format}"
        database.export(format, path, **options)
        return path

    return export


@pytest.fixture
def in_browser(program, tmp_path):
    def load(address):
        """The page as Chromium has it once its scripts have run."""
        options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}/user"]
        return program("chromium", *options, "--dump-dom", address)

    return load


@pytest.fixture(scope="session")
def awkward_names():
    return set(AWKWARD_NAMES)


@pytest.fixture(scope="session")
def awkward_text():
    return AWKWARD_TEXT


@pytest.fixture(scope="session")
def empty(write_fasta, tmp_path_factory):
    """A database of one protein and no families."""
    fasta = write_fasta(
        tmp_path_factory.mktemp("empty") / "one.fasta", {"lonely": "MKVLWAALLVTFLAGCQAKVEQAVETEPEPELRQQ"}
    )
    return everestdb.build(fasta, fasta.with_suffix(".duckdb"))


@pytest.fixture(scope="session")
def output_of(everestdb_cli):
    def run(*arguments, stdin=None):
        result = everestdb_cli(*arguments, stdin=stdin)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture(scope="session")
def error_of(everestdb_cli):
    def run(*arguments, stdin=None):
        result = everestdb_cli(*arguments, stdin=stdin)
        assert result.exit_code != 0, result.output
        return result.stderr

    return run


@pytest.fixture(scope="session")
def program():
    def run(name, *arguments, **options):
        """The output of another tool. Skips the test where it is not installed."""
        if not shutil.which(name):
            pytest.skip(f"{name} is not installed")
        result = subprocess.run([name, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
        assert result.returncode == 0, result.stderr + result.stdout
        return result.stdout

    return run
