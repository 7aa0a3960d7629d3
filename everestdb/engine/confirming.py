"""Leave-one-out: a seed that chance brought in scores well against its own model, but not against the others' model."""

import numpy as np

from everestdb.engine.composition import DOMAIN_SHARE
from everestdb.engine.statistics import Scale, unbiased
from everestdb.kernels import align
from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.composition import composition_bits
from everestdb.kernels.fitting import MIN_SCORE, align_within, model_of
from everestdb.kernels.paths import lay_out

# A seed with a partner that matches this share of its residues, and this many more, needs no test.
CLOSE_SHARE, CLOSE_EXTRA = 0.35, 12
# A seed may be the best chance hit of several models, and once in, it looks certain. So it needs more than a domain.
MAX_SEED_EVALUE = 5e-4
MAX_BEST_EVALUE = 2e-5  # Among thousands of sequences, a few pairs confirm each other by chance.
MAX_FOLDS = 5  # More doubtful seeds than this are left out several at a time.


def confirmed_model(
    residues: np.ndarray, starts: np.ndarray, stops: np.ndarray, is_vouched: np.ndarray, space: int
) -> np.ndarray | None:
    """The model of those seeds that the rest would find, or None. Even the rest's alignment must not see the seed."""
    rows = model_of(residues, starts, stops)
    hits, paths = align_within(rows, residues, starts, stops, MIN_SCORE)
    cells, _, _ = lay_out(paths, np.arange(len(hits)), residues, len(rows))
    is_residue, evalues = cells < UNKNOWN, np.where(is_vouched, 0.0, 1.0)
    identities = ((cells[:, None] == cells) & is_residue).sum(axis=2) * ~np.eye(len(cells), dtype=bool)
    is_close = identities.max(axis=1, initial=0) >= CLOSE_SHARE * is_residue.sum(axis=1) + CLOSE_EXTRA
    evalues[hits[is_close, align.BOX]] = 0
    doubtful = np.flatnonzero(evalues)
    for fold in range(min(len(doubtful), MAX_FOLDS) * (len(starts) > 1)):
        tested = doubtful[fold::MAX_FOLDS]
        without = model_of(residues, np.delete(starts, tested), np.delete(stops, tested))
        scale = Scale.of(without, space)
        boxes = np.column_stack([0 * tested, 0 * tested + len(without), starts[tested], stops[tested]])
        found, _ = align.align(without, residues, boxes, scale.score_at(MAX_SEED_EVALUE), False, True)
        charge = DOMAIN_SHARE * composition_bits(without, residues, found[:, : align.BOX].copy()).clip(0)
        evalues[tested[found[:, align.BOX]]] = scale.evalue(unbiased(found)) * 2**charge
    if evalues.min() > MAX_BEST_EVALUE:
        return None
    is_kept = evalues <= MAX_SEED_EVALUE
    return rows if is_kept.all() else model_of(residues, starts[is_kept], stops[is_kept])
