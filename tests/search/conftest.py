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


@pytest.fixture
def lure(evolution):
    """A query and targets. A chance likeness to its tail leads from `both` into a domain with relatives of its own."""
    domain, neighbour = evolution.protein(200), evolution.protein(90)
    tail = "".join(
        a if k % 5 == 4 else b for k, (a, b) in enumerate(zip(neighbour, evolution.protein(90), strict=True))
    )
    targets = {"both": domain + neighbour} | {f"other{k}": evolution.relative(neighbour, 0.9) for k in range(5)}
    return domain + tail, targets | evolution.decoys(300)
