import subprocess
import sys

import pytest

from everestdb.cli import COMMANDS

LIST_IMPORTS = """
import sys
from everestdb.cli import main
main(sys.argv[1:], standalone_mode=False)
print(*sys.modules)
"""
HEAVY = {"duckdb", "numba", "numpy", "polars", "pyarrow", "pyhmmer", "rich", "textual", "xgboost"}


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["build", "--help"]], ids=" ".join)
def test_help_and_version_import_nothing_heavy(arguments):
    output = subprocess.check_output([sys.executable, "-c", LIST_IMPORTS, *arguments], text=True)
    assert not HEAVY & set(output.splitlines()[-1].split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_listed_command_has_help(command, everestdb_cli):
    assert f"Usage: everestdb {command}" in everestdb_cli(command, "--help").stdout
