"""Step 8: every model of this round against every representative."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine import search
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.models import COLUMNS_PER_SEED, Depth, model_ranges, model_reader
from everestdb.staging.sequences import WORKING_TABLES, working


@parameters("rescan")
class Searching:
    max_evalue: float = parameter(
        1.0, "Loose, because chance hits seldom agree with one another.", least=1e-100, most=1000
    )
    shapes: int = parameter(2, "Shapes of seed word. More find more remote homologues, more slowly.", least=1, most=6)
    words_per_column: float = parameter(
        2.0, "Seed words of each shape. More find more, more slowly.", least=0.1, most=100
    )
    chance_windows: float = parameter(
        400.0, "Unrelated diagonals that a query may pass to the gapped filter.", least=1, most=1e6
    )
    full_residues: int = parameter(
        14_000_000, "A larger input gets fewer and rarer seeds, so that its cost stays linear."
    )


@stage(reads=[*WORKING_TABLES, "models", "hits"], writes=["hits"])
def rescan(step: Step, searching: Searching, depth: Depth) -> Iterator[Output]:
    (ids, lengths, n_seeds, _), sequences = step.read("model_sizes"), working(step).sequences
    tasks = model_ranges(ids, lengths + COLUMNS_PER_SEED * n_seeds, search.task_columns(int(sequences.lengths.sum())))
    for hits in step.resumable_map(_hits, tasks, sequences, searching, depth, load=model_reader(step)):
        yield "hits", hits


def _hits(models: pl.DataFrame, sequences: Sequences, searching: Searching, depth: Depth) -> pl.DataFrame:
    profiles = Profiles.of([from_bytes(profile) for profile in models["profile"]])
    space, depths = int(sequences.lengths.sum()), depth.of(models["n_seeds"].to_numpy())
    effort = search.Effort(
        searching.max_evalue, searching.shapes, searching.words_per_column, searching.chance_windows, depths
    )
    hits = search.find(profiles, sequences, space, effort.thinned(space, searching.full_residues))
    return hits.with_columns(model_id=models["model_id"].gather(hits["profile"])).drop("profile", "evalue", "chances")
