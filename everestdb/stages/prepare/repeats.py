"""Step 2: tandem repeats, which would otherwise align with their homologues in every register."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine.search import tasks
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.complexity import masked
from everestdb.kernels.tandem import FIELDS, tandem_repeats
from everestdb.staging.contract import Output, Step, parameter, parameters, stage


@parameters("repeats")
class Tandem:
    min_bits: int = parameter(
        30, "What a stretch must score against itself a unit on, to be beyond chance.", least=10, most=60
    )


@stage(reads=["sequences"], writes=["repeats"])
def repeats(step: Step, tandem: Tandem) -> Iterator[Output]:
    new = step.read("new_sequences")
    sequences = masked(new["residues"])
    for found in step.map(_repeats_in, tasks(sequences.lengths), sequences, tandem):
        yield "repeats", found.with_columns(sequence_id=new["sequence_id"].gather(found["sequence_id"]))


def _repeats_in(task: range, sequences: Sequences, tandem: Tandem) -> pl.DataFrame:
    found = tandem_repeats(sequences.residues, sequences.starts[task], sequences.lengths[task], tandem.min_bits)
    return pl.DataFrame(found, FIELDS, orient="row").with_columns(pl.col("sequence_id") + task.start)
