"""Step 8: every model of this round against every representative."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import model_ranges, model_reader, stored, working

EFFORT = search.Effort(max_evalue=1.0)


def rescan(step: Step) -> Iterator[Output]:
    ids, lengths, _ = step.read("model_sizes")
    for hits in step.resumable_map(_hits, model_ranges(ids, lengths), working(step).sequences, load=model_reader(step)):
        yield "hits", stored(hits.with_columns(pl.col("first_column") + 1))


def search_depth(n_seeds: np.ndarray) -> np.ndarray:
    """A model of a few members of a huge family need not find them all; its larger siblings will."""
    return 60 + 10 * n_seeds


def _hits(models: pl.DataFrame, sequences: Sequences) -> pl.DataFrame:
    profiles = Profiles.of([from_bytes(profile) for profile in models["profile"]])
    effort = EFFORT._replace(depth=search_depth(models["n_seeds"].to_numpy()))
    hits = search.find(profiles, sequences, int(sequences.lengths.sum()), effort)
    return hits.with_columns(model_id=models["model_id"].gather(hits["profile"])).drop("profile", "evalue")
