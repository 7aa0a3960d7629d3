"""A HMMER3 model for each new family, with the score that gathers its members."""

from collections.abc import Iterator

import polars as pl

from everestdb import hmmer
from everestdb.alignment import aligned
from everestdb.search.models import evenly
from everestdb.stages.contract import Output, Step

FAMILIES_PER_TASK = 20
MAX_ROWS = 200
MAX_SCORED = 9
USUAL_GATHERING, LEAST_GATHERING = 22.0, 10.0
FLANK_BITS = 10.0  # A short domain scores about this much less inside its protein than alone.


def hmms(step: Step) -> Iterator[Output]:
    families = step.read("hmm_members").group_by("family", maintain_order=True).agg("residues", "cigar")
    for rows in step.resumable_map(_hmms, list(families.iter_slices(FAMILIES_PER_TASK))):
        yield "family_hmms", rows


def _hmms(families: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for family, residues, cigars in families.iter_rows():
        hmm = hmmer.build_hmm([aligned(residues[k], cigars[k]) for k in evenly(len(residues), MAX_ROWS)], quick=True)
        weakest = [residues[k] for k in evenly(len(residues) // 12 + 1, MAX_SCORED)]
        rows.append((family, _gathering(hmmer.bit_scores(hmm, weakest)), hmmer.to_bytes(hmm)))
    return pl.DataFrame(rows, ["family", "gathering", "hmm"], orient="row")


def _gathering(weakest_scores: list[float]) -> float:
    """Well below the members, which the model has seen, but above chance unless members lie there too."""
    weakest = min(weakest_scores, default=USUAL_GATHERING + FLANK_BITS)
    return max(0.6 * weakest, min(USUAL_GATHERING, weakest - FLANK_BITS), LEAST_GATHERING)
