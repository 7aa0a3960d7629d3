"""What a build imports, and what it records of it."""

import json
import subprocess
import sys
from importlib.metadata import version

import everestdb
from everestdb.pipeline import libraries

REFUSE_THEN_LOAD = """
import sys
from everestdb.cli import main
from everestdb.pipeline import libraries

assert main(["build", "-", "-o", sys.argv[1]], standalone_mode=False) == 1
assert not {"numba", "numpy", "xgboost", "everestdb.stages"} & set(sys.modules)
libraries.require_xgboost()
assert "xgboost" in sys.modules and "sklearn" not in sys.modules
"""


def test_a_refusal_waits_for_no_stage_and_xgboost_for_no_scikit_learn(tmp_path):
    command = [sys.executable, "-c", REFUSE_THEN_LOAD, tmp_path / "out.duckdb"]
    result = subprocess.run(command, input=f">gene\n{'ACGT' * 500}\n", text=True, capture_output=True)
    assert result.returncode == 0 and "holds DNA" in result.stderr, result.stderr


def test_a_release_records_the_libraries_versions(small_db):
    recorded = json.loads(everestdb.open(small_db).sql("FROM releases")["libraries"].item())
    assert recorded["numba"] == version("numba")
    assert {"python", "duckdb", "xgboost"} <= set(recorded)


def test_a_mac_without_libomp_gets_one_line(everestdb_cli, small_fasta, monkeypatch, tmp_path):
    (tmp_path / "xgboost.py").write_text("raise ValueError('Library not loaded: @rpath/libomp.dylib')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)
    monkeypatch.setattr(libraries.platform, "system", lambda: "Darwin")
    result = everestdb_cli("build", small_fasta, "-o", tmp_path / "out.duckdb")
    assert result.exit_code == 1 and result.stderr.splitlines()[-1].endswith("brew install libomp")
