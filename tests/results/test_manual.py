"""The examples in the docs run, and answer."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import everestdb

ROOT = Path(__file__).parent.parent.parent
BUILD = ["everestdb", "build", "fixtures/demo.fasta.gz", "-o", "demo.duckdb"]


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


def test_tutorial(output_of, program, folder):
    lines = "".join(blocks("tutorial", "sh")).replace("\\\n", "").splitlines()
    build, *commands = (shlex.split(line, comments=True) for line in lines)
    assert build == BUILD
    # Other programs go last, so that a missing one skips nothing else.
    for name, *arguments in sorted(commands, key=lambda command: command[0] != "everestdb"):
        printed = output_of(*arguments) if name == "everestdb" else program(name, *arguments)
        if "-o" in arguments:
            output = folder / arguments[arguments.index("-o") + 1]
            assert (output / "index.html" if output.is_dir() else output).read_bytes(), arguments
        elif name == "everestdb":
            assert printed, arguments
    family = everestdb.open("demo.duckdb").family("Sensor")["family"]
    assert "Repeats after the kinase." in (folder / "site" / "families" / f"{family}.html").read_text()


def test_python_page(folder):
    build, *examples = blocks("python", "python")
    assert "everestdb.build(" in build
    names = {}
    exec("\n".join(examples), names)
    assert names["database"].family("my favourite")["verdict"] == "accepted"
    assert (folder / "chosen.hmm").read_text().startswith("HMMER3")
