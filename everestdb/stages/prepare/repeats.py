"""Step 2: tandem repeats, which would otherwise align with their homologues in every register."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.engine.search import tasks
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.complexity import masked
from everestdb.kernels.tandem import tandem_repeats
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import stored


def repeats(step: Step) -> Iterator[Output]:
    new = step.read("new_sequences")
    sequences = masked(new["residues"])
    for found in step.map(_repeats_in, tasks(sequences.lengths), sequences):
        yield "repeats", stored(found.with_columns(sequence_id=new["sequence_id"].gather(found["sequence_id"])))


def _repeats_in(task: range, sequences: Sequences) -> pl.DataFrame:
    found = tandem_repeats(sequences.residues, sequences.starts[task], sequences.lengths[task])
    found[:, 0] += np.int32(task.start)
    return pl.DataFrame(found, ["sequence_id", "start", "stop", "unit_length"], orient="row")
