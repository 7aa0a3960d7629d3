"""Step 1: a representative for each set of near-identical sequences."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import encode
from everestdb.kernels.copies import representatives
from everestdb.stages.contract import Output, Step


def redundancy(step: Step) -> Iterator[Output]:
    chosen = representatives(*encode(step.read("all_sequences")["residues"]))
    yield "representatives", pl.DataFrame({"sequence_id": np.arange(len(chosen)), "representative_id": chosen})
