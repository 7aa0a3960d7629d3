"""The shipped selector against its manifest, and the manifest against the code."""

import hashlib
import json

import polars as pl
import pytest

from everestdb import trained
from everestdb.selector import boosters, network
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
