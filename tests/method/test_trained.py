"""The shipped selector against its manifest, the manifest against the code, and refitting to a reference."""

import hashlib
import json

import numpy as np
import polars as pl
import pytest

from everestdb import trained
from everestdb.kernels.matching import Known
from everestdb.selector import boosters, network
from everestdb.selector.labels import Reference, Verdicts
from everestdb.selector.refitting import refitted
from everestdb.selector.searched import CHANNELS


@pytest.fixture(scope="module")
def manifest():
    return json.loads(trained.MANIFEST.read_text())


def test_the_files_are_those_that_the_manifest_describes(manifest):
    assert manifest["files"] == {
        file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in trained.all_files()
    }


def test_the_features_are_those_that_were_trained_on(manifest):
    """A build refuses a booster whose features are not those that it computes, so every build checks the rest."""
    features = manifest["features"]
    assert features["ends"] == list(CHANNELS)
    assert features["choice"] == boosters.feature_names(trained.choice_file().read_bytes())
    for round in range(1, trained.ROUNDS + 1):
        assert len(network.from_bytes(trained.ends_file(round).read_bytes())[0]) == len(CHANNELS) + 1
        assert features["candidates"] == boosters.feature_names(trained.candidates_file(round).read_bytes())


def test_a_booster_is_refused_other_features(manifest):
    renamed = pl.DataFrame({f"{name}_": [0.0] for name in manifest["features"]["choice"]})
    with pytest.raises(ValueError, match="other features"):
        boosters.predict(trained.choice_file().read_bytes(), renamed)


def test_refitting_scores_no_clan_by_its_own_labels(manifest):
    rng, names = np.random.default_rng(0), manifest["features"]["choice"]
    families = np.arange(1200) % 30
    features = pl.DataFrame(rng.random((30, len(names)), np.float32)[families], names, orient="row")
    clans = np.array([f"clan {family // 2}" for family in range(30)])
    reference = Reference(Known(*[np.empty(0)] * 4, np.full(30, 40)), np.zeros(30, bool), clans, clans)

    def chances(placed):
        verdicts = Verdicts(families, np.ones(1200, bool), placed, placed, placed)
        return refitted(trained.choice_file().read_bytes(), features, verdicts, reference).chances

    placed, is_changed = rng.random(30)[families], families < 2
    before, after = chances(placed), chances(np.where(is_changed, 1 - placed, placed))
    assert (before == after)[is_changed].all()
    assert (before != after)[~is_changed].any()
