from functools import partial
from pathlib import Path

import duckdb
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import settings

from everestdb.cli import main
from everestdb.inputs.proteins import read_proteins

FIXTURES = Path(__file__).parent.parent / "fixtures"
PROVENANCE = {"releases", "steps", "input_files"}

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.register_profile("fuzz", database=None, deadline=5000, max_examples=20_000)
settings.load_profile("seeded")


def invoke(*arguments, stdin=None):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)


def build_and_check(fasta, path, *options):
    for arguments in (["build", fasta, "-o", path, *options], ["check", path]):
        result = invoke(*arguments)
        assert result.exit_code == 0, result.output
    return path


@pytest.fixture(scope="session")
def everestdb_cli():
    """Runs a command in this process, and returns click's result."""
    return invoke


@pytest.fixture(scope="session")
def checked_build():
    """`checked_build(fasta, path, *options)` builds a database, checks it and returns its path."""
    return build_and_check


@pytest.fixture(scope="session")
def write_fasta():
    def write(path, proteins):
        """`proteins` is a frame as read_proteins gives it, or a dictionary from header to residues."""
        if isinstance(proteins, pl.DataFrame):
            proteins = {f"{row['protein']} {row['description']}": row["residues"] for row in proteins.to_dicts()}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f">{header}\n{residues}\n" for header, residues in proteins.items()), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def all_rows():
    def rows(path):
        """Every table's rows, less the times and paths that differ between runs."""
        with duckdb.connect(path, read_only=True) as connection:
            tables = {name for (name,) in connection.execute("SELECT table_name FROM duckdb_tables()").fetchall()}
            return {name: connection.execute(f"FROM {name} ORDER BY ALL").fetchall() for name in tables - PROVENANCE}

    return rows


@pytest.fixture(scope="session")
def demo_fasta():
    return FIXTURES / "demo.fasta.gz"


@pytest.fixture(scope="session")
def demo_reference():
    return FIXTURES / "demo.domains.tsv.gz"


@pytest.fixture(scope="session")
def demo_db(demo_fasta, tmp_path_factory):
    """A real, checked build of the demo. Tests share it, so copy it before writing."""
    return build_and_check(demo_fasta, tmp_path_factory.mktemp("demo") / "demo.duckdb")


@pytest.fixture(scope="session")
def small_proteins(demo_fasta, demo_reference):
    """The shortest members of the demo's four largest families: enough for families, and quick to build."""
    proteins = read_proteins(demo_fasta).proteins
    members = pl.read_csv(demo_reference, separator="\t", infer_schema=False).select("protein", "family").unique()
    largest = members["family"].value_counts().sort("count", "family").tail(4)
    chosen = (
        proteins.join(members.join(largest, on="family"), on="protein")
        .sort(pl.col("residues").str.len_bytes(), "protein")
        .group_by("family")
        .head(12)
    )
    return proteins.join(chosen, on="protein", how="semi", maintain_order="left").with_columns(source=pl.lit("small"))


@pytest.fixture(scope="session")
def small_fasta(small_proteins, write_fasta, tmp_path_factory):
    return write_fasta(tmp_path_factory.mktemp("small") / "small.fasta", small_proteins)


@pytest.fixture(scope="session")
def small_db(small_fasta):
    """A checked build of small_fasta. Tests share it, so copy it before writing."""
    return build_and_check(small_fasta, small_fasta.with_suffix(".duckdb"))


@pytest.fixture(scope="session")
def start_cluster():
    from distributed import LocalCluster

    # Dask would otherwise listen on every interface.
    return partial(
        LocalCluster,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        threads_per_worker=1,
    )


@pytest.fixture(scope="module")
def cluster(start_cluster):
    """Two Dask worker processes."""
    with start_cluster(n_workers=2) as cluster:
        yield cluster
