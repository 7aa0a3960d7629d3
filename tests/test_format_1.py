"""Later releases are held to a file that the first one wrote."""

import lzma
from pathlib import Path

import pytest

from everestdb.database import store

FIXTURE = Path(__file__).parent.parent / "fixtures" / "format_1.duckdb.xz"


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "format_1.duckdb"
    path.write_bytes(lzma.decompress(FIXTURE.read_bytes()))
    return path


def test_it_has_every_table_and_view_that_this_release_uses(path, tmp_path):
    columns = "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal"
    with store.connect(path) as old, store.create(tmp_path / "new.duckdb") as new:
        assert set(new.execute(columns).fetchall()) <= set(old.execute(columns).fetchall())
        names = [name for (name,) in old.execute("SELECT table_name FROM information_schema.tables").fetchall()]
        rows = {name: old.execute(f"FROM {name}").fetchall() for name in names}
    assert len(rows["proteins"]) == len(rows["architectures"]) == 100
    assert rows["families"] and rows["domains"] and rows["resolved_domains"] and rows["known_domains"]


def test_commands_read_it_and_add_to_it(path, everestdb_cli, small_fasta, tmp_path):
    export = ["export", path, "hmm", "-o", tmp_path / "families.hmm"]
    for command in (["check", path], ["info", path], ["families", path], export, ["add", path, small_fasta]):
        result = everestdb_cli(*command)
        assert result.exit_code == 0, result.output
