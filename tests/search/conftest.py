import numpy as np
import pytest

from everestdb.kernels.alphabet import BACKGROUND, LETTERS


class Evolution:
    """Seeded random proteins and their relatives, so that every true boundary is known."""

    def __init__(self):
        self._random = np.random.default_rng(1)

    def protein(self, length):
        return "".join(self._random.choice(list(LETTERS), length, p=BACKGROUND))

    def relative(self, residues, identity):
        kept = self._random.random(len(residues)) < identity
        return "".join(a if keep else b for a, b, keep in zip(residues, self.protein(len(residues)), kept, strict=True))

    def decoys(self, count):
        return {f"decoy{k}": self.protein(300) for k in range(count)}


@pytest.fixture
def evolution():
    return Evolution()
