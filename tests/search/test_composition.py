import numpy as np
import polars as pl
import pytest

from everestdb.kernels.alphabet import BACKGROUND, encode
from everestdb.kernels.composition import composition_bits
from everestdb.kernels.profiles import UNITS_PER_BIT, from_sequence


def test_shared_composition_earns_bits_and_an_opposite_one_loses_them():
    sequences = encode(pl.Series(["LIVFAGLM" * 10, "FLAVXIGL" * 10, "KEDRSNQK" * 10]))
    rows = from_sequence(sequences.codes(0))
    boxes = np.array([[10, 70, start, start + 80] for start in sequences.starts[1:]])
    alike, opposite = composition_bits(rows, sequences.residues, boxes)

    odds = (2 ** (rows[10:70, :20] / UNITS_PER_BIT)).mean(axis=0)
    known = [code for code in sequences.codes(1) if code < 20]
    assert alike == pytest.approx(60 * np.log2(odds[known].mean() / (odds @ BACKGROUND)))
    assert opposite < 0 < alike
