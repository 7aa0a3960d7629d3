"""The examples in the docs run, and answer."""

import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

import everestdb
from everestdb.inputs.proteins import read_proteins

ROOT = Path(__file__).parent.parent.parent


def blocks(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.fixture
def folder(demo_db, tmp_path, monkeypatch):
    """As the docs assume it, just after the build that demo_db has already run."""
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    shutil.copy(demo_db, tmp_path / "demo.duckdb")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("query", blocks("cookbook", "sql"), ids=lambda query: query[:40])
def test_cookbook(output_of, demo, query, tmp_path):
    (tmp_path / "clades.csv").write_text("source,clade\ndemo,soil\n")
    assert len(output_of("sql", demo.path, "--table", f"clades={tmp_path}/clades.csv", stdin=query).splitlines()) > 1


def test_tutorial(output_of, program, folder, demo_fasta, write_fasta):
    """On the relatives of its protein, which are quick to build."""
    relatives = read_proteins(demo_fasta).proteins.filter(pl.col("description").str.contains("UDP-N-acetylmuram"))
    write_fasta(folder / "fixtures" / demo_fasta.name, relatives)
    (folder / "demo.duckdb").unlink()
    commands = [shlex.split(line, comments=True) for line in "".join(blocks("tutorial", "sh")).splitlines()]
    # Other programs go last, so that a missing one skips nothing else.
    for name, *arguments in sorted(commands, key=lambda command: command[0] != "everestdb"):
        printed = output_of(*arguments) if name == "everestdb" else program(name, *arguments)
        if "-o" in arguments:
            output = folder / arguments[arguments.index("-o") + 1]
            assert (output / "index.html" if output.is_dir() else output).read_bytes(), arguments
        elif name == "everestdb":
            assert printed, arguments
    family = everestdb.open("demo.duckdb").family("MurD_N")
    assert family["novel"]
    assert family["note"] in (folder / "site" / "families" / f"{family['family']}.html").read_text()


def test_python_page(folder):
    build, *examples = blocks("python", "python")
    assert "everestdb.build(" in build
    names = {}
    exec("\n".join(examples), names)
    assert names["database"].family("my favourite")["verdict"] == "accepted"
    assert (folder / "chosen.hmm").read_text().startswith("HMMER3")


def test_curating_page(output_of, folder):
    for line in "".join(blocks("curating", "sh")).splitlines():
        assert output_of(*shlex.split(line)[1:])
    exec("\n".join(blocks("curating", "python")), {})
    assert "join" in output_of("sql", "demo.duckdb", *blocks("curating", "sql"))
