import hashlib
import json
import shutil

import pytest

import everestdb
from everestdb.database import store
from everestdb.exports.methods import STAGES


@pytest.fixture
def methods(output_of):
    return lambda path, *options: " ".join(output_of("export", path, "methods", *options).split())


def test_methods_give_what_is_needed_to_repeat_the_run(methods, demo, demo_fasta):
    text = methods(demo.path)
    version, libraries = demo.sql("SELECT everestdb_version, libraries FROM releases").row(0)
    for fact in (hashlib.sha256(demo_fasta.read_bytes()).hexdigest(), f"everestdb {version}", "known.tsv", "Portugaly"):
        assert fact in text
    assert f"numba {json.loads(libraries)['numba']}" in text
    for (parameters,) in demo.sql("SELECT DISTINCT parameters FROM steps").rows():
        assert all(f"{name}={value}" in text for name, value in json.loads(parameters).items())
    assert str(demo_fasta.parent) not in text


def test_methods_claim_nothing_that_did_not_run(methods, awkward):
    text = methods(awkward.path)
    assert "In one round" in text
    for words in ("FIEFDom", "Gonzalez", "boundaries", "next round", "trained", "were added", "novel"):
        assert words not in text


def test_methods_follow_the_stages_of_each_release(methods, awkward, tmp_path):
    path = shutil.copy(awkward.path, tmp_path)
    with store.writing(path) as connection:
        connection.execute("DELETE FROM steps WHERE stage = 'repeats'")
        connection.execute("INSERT INTO releases SELECT * REPLACE (2 AS release, 'add' AS command) FROM releases")
        connection.execute("INSERT INTO input_files SELECT * REPLACE (2 AS release, 'b.faa' AS path) FROM input_files")
        for stage in ("carry", "pairs", "polish"):
            connection.execute(
                "INSERT INTO steps SELECT * REPLACE (2 AS release, ? AS stage) FROM steps LIMIT 1", [stage]
            )
    build, add = methods(path).split("The proteins of b.faa")
    assert STAGES["repeats"] not in build + add
    assert [(STAGES[stage] in build, STAGES[stage] in add) for stage in ("pairs", "carry")] == [(1, 0), (0, 1)]
    assert "The stage polish was run." in add


def test_every_stage_has_its_sentence(demo_db):
    ran = set(everestdb.open(demo_db).sql("SELECT stage FROM steps")["stage"])
    assert ran <= set(STAGES)


def test_methods_say_which_families_were_kept(methods, awkward):
    assert "the verdict accepted were kept: 1 of" in methods(awkward.path, "--verdict", "accepted")
