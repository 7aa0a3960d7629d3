"""A HMMER3 model for each new family, with the score that gathers its members."""

from collections.abc import Iterator

import polars as pl

from everestdb import hmmer
from everestdb.alignment import aligned
from everestdb.search.models import evenly
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import in_blocks

FAMILIES_PER_TASK, TASKS_PER_THREAD = 20, 25
MAX_ROWS = 200
MIN_GATHERING = 22.0


def hmms(step: Step) -> Iterator[Output]:
    families = step.read("hmm_members").group_by("family", maintain_order=True).agg("residues", "cigar")
    for block in in_blocks(step, list(families.iter_slices(FAMILIES_PER_TASK)), TASKS_PER_THREAD):
        for rows in step.map(_hmms, block):
            yield "family_hmms", rows


def _hmms(families: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for family, residues, cigars in families.iter_rows():
        hmm = hmmer.build_hmm([aligned(residues[k], cigars[k]) for k in evenly(len(residues), MAX_ROWS)], quick=True)
        weakest = min(hmmer.bit_scores(hmm, residues[:1]), default=0.0)
        rows.append((family, max(MIN_GATHERING, 0.6 * weakest), hmmer.to_bytes(hmm)))
    return pl.DataFrame(rows, ["family", "gathering", "hmm"], orient="row")
