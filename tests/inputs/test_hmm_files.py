import gzip
import io
import lzma

import pyhmmer
import pytest
from pyhmmer import easel, plan7

from everestdb.engine import hmmer
from everestdb.errors import InputError
from everestdb.inputs.hmm_files import is_hmm_file, read_hmms
from everestdb.kernels.alphabet import decode
from everestdb.kernels.profiles import CONSENSUS

UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"


@pytest.fixture(scope="module")
def models():
    models = [hmmer.build_hmm([UBIQUITIN[:length]]) for length in (76, 60, 40)]
    for model in models:
        model.name = f"first_{model.M}"
    return models


def written(models, binary=False):
    stream = io.BytesIO()
    for model in models:
        model.write(stream, binary)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("binary", "saved"),
    [
        (False, bytes),
        (True, bytes),
        (False, gzip.compress),
        (True, lzma.compress),
        (False, lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")),
    ],
)
def test_a_library_is_told_by_its_content(models, tmp_path, binary, saved):
    path = tmp_path / "library"
    path.write_bytes(saved(written(models, binary)))
    assert is_hmm_file(path)
    assert [(model.name, model.M) for model in read_hmms(path)] == [(model.name, model.M) for model in models]


@pytest.mark.parametrize("name", ["library.hmm", "library.hmm.h3m", "library.hmm.h3i"])
def test_a_pressed_library_needs_no_text(models, tmp_path, name):
    pyhmmer.hmmpress(models, tmp_path / "library.hmm")
    assert len(list(read_hmms(tmp_path / name))) == 3


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda models: written(models)[:-3000], "cut off or damaged after the model 'first_60'"),
        (lambda models: written(models).rpartition(b"HMM  ")[0], "cut off or damaged after the model 'first_60'"),
        (lambda models: written(models).replace(b"ALPH", b"A_PH"), "damaged in its first model"),
        (lambda models: written(models, True)[:-3000], "cut off or damaged after the model 'first_60'"),
        (lambda models: gzip.compress(written(models))[:-4], "cut off or damaged"),
        (lambda models: written(models).replace(b"\n      7   ", b"\n      7   -", 1), "damaged in its first model"),
        (lambda models: written([plan7.HMM.sample(easel.Alphabet.dna(), 20, 1)]), "nucleotides"),
        (lambda models: written([*models, plan7.HMM.sample(easel.Alphabet.dna(), 20, 1)]), "nucleotides"),
        (lambda models: b">protein\nMKV\n", "not a library"),
        (lambda models: b"", "not a library"),
    ],
)
def test_a_bad_library_gets_one_clear_line(models, tmp_path, damage, message):
    (tmp_path / "library").write_bytes(damage(models))
    with pytest.raises(InputError, match=message):
        list(read_hmms(tmp_path / "library"))


def test_a_model_becomes_a_profile_of_its_sequence(models):
    rows = hmmer.profile_of(models[0])
    assert decode(rows[:, CONSENSUS]) == UBIQUITIN
    assert (rows[range(76), rows[:, CONSENSUS]] > 0).all()
