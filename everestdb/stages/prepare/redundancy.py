"""Step 1: a representative for each set of near-identical sequences."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import encode
from everestdb.kernels.copies import Likeness, representatives
from everestdb.staging.contract import Output, Step, parameter, parameters, stage


@parameters("redundancy")
class NearCopies:
    min_shared_words: float = parameter(
        0.5, "The share of its words of four that a near-copy has: about 85% identity.", most=1
    )
    max_unshared_run: int = parameter(40, "A longer stretch with no word in common could be a domain of its own.")
    min_length_ratio: float = parameter(
        0.9, "A much shorter sequence ends elsewhere, which is evidence of a domain's end.", most=1
    )


@stage(reads=["sequences"], writes=["representatives"])
def redundancy(step: Step, near: NearCopies) -> Iterator[Output]:
    likeness = Likeness(near.min_shared_words, near.max_unshared_run, near.min_length_ratio)
    chosen = representatives(*encode(step.read("all_sequences")["residues"]), likeness)
    yield "representatives", pl.DataFrame({"sequence_id": np.arange(len(chosen)), "representative_id": chosen})
