"""Leave-one-out: a seed that chance brought in scores well against its own model, but not against the others' model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from everestdb.kernels import align
from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.fitting import MIN_SCORE, align_within
from everestdb.kernels.paths import lay_out
from everestdb.search.statistics import Scale, unbiased

# A seed with a partner that matches this share of its residues, and this many more, needs no test.
CLOSE_SHARE, CLOSE_EXTRA = 0.35, 12
MAX_FOLDS = 5  # More doubtful seeds than this are left out several at a time.

Maker = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


class Test(NamedTuple):
    space: int
    max_evalue: float


def confirmed_model(make: Maker, residues: np.ndarray, starts: np.ndarray, stops: np.ndarray, test: Test) -> np.ndarray:
    """The model of those seeds that the rest would find. Even the alignment of the rest must not see the seed."""
    rows = make(residues, starts, stops)
    hits, paths = align_within(rows, residues, starts, stops, MIN_SCORE)
    cells, _, _ = lay_out(paths, np.arange(len(hits)), residues, len(rows))
    is_residue, is_kept = cells < UNKNOWN, np.zeros(len(starts), bool)
    identities = ((cells[:, None] == cells) & is_residue).sum(axis=2) * ~np.eye(len(cells), dtype=bool)
    is_close = identities.max(axis=1, initial=0) >= CLOSE_SHARE * is_residue.sum(axis=1) + CLOSE_EXTRA
    is_kept[hits[is_close, align.BOX]] = True
    doubtful = np.flatnonzero(~is_kept)
    for fold in range(min(len(doubtful), MAX_FOLDS) * (len(starts) > 1)):
        tested = doubtful[fold::MAX_FOLDS]
        without = make(residues, np.delete(starts, tested), np.delete(stops, tested))
        bar = Scale.of(without, test.space).score_at(test.max_evalue)
        boxes = np.column_stack([0 * tested, 0 * tested + len(without), starts[tested], stops[tested]])
        found, _ = align.align(without, residues, boxes, bar, False, True)
        is_kept[tested[found[unbiased(found) >= bar, align.BOX]]] = True
    is_kept[0] |= not is_kept.any()
    return rows if is_kept.all() else make(residues, starts[is_kept], stops[is_kept])
