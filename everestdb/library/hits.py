"""A library's domains on sequences: the engine's filters choose the pairs, and those are scored as HMMER would."""

import numpy as np
import polars as pl
import pyarrow as pa

from everestdb.engine import hmmsearch, search
from everestdb.kernels import envelopes
from everestdb.kernels.align import START
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.profiles import Profiles
from everestdb.library.cache import Library, entries

# The filters are set for a search of a fixed size, so that a protein gets the same domains alone as in company.
SPACE = 4_000_000
EFFORT = search.Effort(max_evalue=0.3, shapes=3, words_per_column=3, chance_windows=1500)
MAX_EVALUE = 1e-5  # For a model with no gathering thresholds: 100,000 proteins then have about one chance hit.

SCHEMA = pl.Schema(
    {
        **dict.fromkeys(["model", "sequence_id", "start", "stop"], pl.Int32()),
        "bit_score": pl.Float32(),
        "evalue": pl.Float64(),
    }
)


def tasks(library: Library, threads: int = 2) -> list[range]:
    return search.tasks(library.models["length"].to_numpy(), multiple=threads)


def loaded(library: Library, task: range) -> tuple[int, pa.Table]:
    return task.start, library.part(task)


def hits(task: tuple[int, pa.Table], sequences: Sequences, n_models: int) -> pl.DataFrame:
    """Rows of SCHEMA. As in hmmscan, an E-value is for one sequence against all `n_models`."""
    first, models = task[0], entries(task[1])
    pieces = search.pieces(np.array([len(entry.profile) for entry in models])).rows()
    profiles = Profiles.of([models[index].profile[start:stop] for index, start, stop in pieces])
    targets: list[list[np.ndarray]] = [[] for _ in models]
    for piece, _, boxes in search.promising(profiles, sequences, SPACE, EFFORT):
        if len(boxes):
            targets[pieces[piece][0]].append(sequences.at(boxes[:, START]))
    parts = [np.empty((0, len(SCHEMA)))]
    for index, ((_, model, gathering), own) in enumerate(zip(models, targets, strict=True)):
        if own:
            bars = gathering or [model.statistics.forward_bar(MAX_EVALUE / n_models)] * 2
            found = hmmsearch.reported(model, sequences, np.unique(np.concatenate(own)), *bars)
            evalues = n_models * model.statistics.p_values(found[:, envelopes.BITS])
            parts.append(np.column_stack([np.full(len(found), first + index), found[:, : envelopes.BITS + 1], evalues]))
    return pl.DataFrame(np.concatenate(parts), SCHEMA.names(), orient="row").cast(SCHEMA)


def described(found: pl.DataFrame, library: Library) -> pl.DataFrame:
    """With each model's family, name, label and clan in place of its number."""
    return found.drop("model").hstack(library.models.drop("length")[found["model"]])
