from pathlib import Path

import pytest
from click.testing import CliRunner

from everestdb.cli import main

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="session")
def demo_fasta():
    return FIXTURES / "demo.fasta.gz"


@pytest.fixture(scope="session")
def demo_reference():
    return FIXTURES / "demo.domains.tsv.gz"


@pytest.fixture(scope="session")
def demo_db(demo_fasta, tmp_path_factory):
    """A real, checked build of the demo. Tests share it, so copy it before writing."""
    path = tmp_path_factory.mktemp("demo") / "demo.duckdb"
    for arguments in (["build", str(demo_fasta), "-o", str(path)], ["check", str(path)]):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
    return path
