"""Name what lies between the resolved domains: signal peptides, disorder, linkers and the like."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.regions import regions_of
from everestdb.staging.sequences import all_sequences

SEQUENCES_PER_TASK = 2000


@stage(reads=["sequences", "domain_records"], writes=["region_records"])
def regions(step: Step) -> Iterator[Output]:
    sequences, domains = all_sequences(step), step.read("resolved_stretches")
    n_sequences = len(sequences.starts)
    blocks = np.split(np.arange(n_sequences), range(SEQUENCES_PER_TASK, n_sequences, SEQUENCES_PER_TASK))
    tasks = [(ids, domains.filter(pl.col("sequence_id").is_between(ids[0], ids[-1]))) for ids in blocks]
    step.delete("region_records")
    for rows in step.map(_in_block, tasks, sequences):
        yield "region_records", rows


def _in_block(task: tuple[np.ndarray, pl.DataFrame], sequences: Sequences) -> pl.DataFrame:
    ids, domains = task
    found = regions_of(sequences.take(ids), domains.with_columns(pl.col("sequence_id") - ids[0]))
    return found.with_columns(pl.col("sequence_id") + ids[0])
