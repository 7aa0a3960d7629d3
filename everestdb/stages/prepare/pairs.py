"""Step 3: segments that recur, from all representatives against all."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import UNKNOWN, Sequences
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import stored, working

# A family needs enough edges to hold together, not all of them: its models find the rest.
EFFORT = search.Effort(max_evalue=0.1, words_per_column=2.0, chance_windows=150.0, depth=12)
MIN_SEGMENT = 18
KEPT_OF_REPEAT = 30  # At either end, when the unit is shorter.
UNIT_STRENGTH = 30.0


def pairs(step: Step) -> Iterator[Output]:
    sequences, _, is_new = working(step)
    sequences, repeats = sequences._replace(residues=sequences.residues.copy()), step.read("repeats")
    for sequence, start, stop, unit in repeats.iter_rows():
        kept = max(unit, KEPT_OF_REPEAT)
        sequences.codes(sequence)[start + kept : stop - kept] = UNKNOWN
    pieces = search.pieces(sequences.lengths * is_new)
    tasks = [pieces[task.start : task.stop] for task in search.tasks((pieces["stop"] - pieces["start"]).to_numpy())]
    space = int(sequences.lengths.sum())
    for found in step.resumable_map(_alignments, tasks, sequences, is_new, space):
        yield "segments", stored(found)
    yield "segments", stored(_units(repeats.filter(is_new[repeats["sequence_id"].to_numpy()])))


def _alignments(pieces: pl.DataFrame, sequences: Sequences, is_new: np.ndarray, space: int) -> pl.DataFrame:
    queries = profiles.Profiles.of([profiles.from_sequence(sequences.codes(k)[a:b]) for k, a, b in pieces.iter_rows()])
    # Each pair once; but after an add, the new sequences meet the old ones too.
    first_targets = pieces["sequence_id"].to_numpy() + 1 if is_new.all() else None
    hits = search.find(queries, sequences, space, EFFORT, first_targets)
    piece = pieces[hits["profile"]]
    hits = hits.with_columns(query_id=piece["sequence_id"], offset=piece["start"]).filter(
        pl.col("query_id") != pl.col("sequence_id"), pl.col("stop") - pl.col("start") >= MIN_SEGMENT
    )
    first_id = int(sequences.starts[pieces["sequence_id"][0]] + pieces["start"][0]) << 24
    hits = hits.with_columns(origin_id=first_id + pl.int_range(pl.len()))
    query_side = hits.with_columns(
        sequence_id="query_id",
        start=pl.col("offset") + pl.col("first_column"),
        stop=pl.col("offset") + pl.col("last_column"),
    )
    return pl.concat([hits, query_side]).select("origin_id", "sequence_id", "start", "stop", "strength")


def _units(repeats: pl.DataFrame) -> pl.DataFrame:
    """Each repeat's units as segments of one origin, so that a model of a single unit can form."""
    unit = pl.col("unit_length")
    return (
        repeats.filter(unit >= MIN_SEGMENT)
        .with_columns(
            origin_id=-1 - pl.int_range(pl.len()), start=pl.int_ranges("start", pl.col("stop") - unit + 1, unit)
        )
        .explode("start")
        .select("origin_id", "sequence_id", "start", stop=pl.col("start") + unit, strength=UNIT_STRENGTH)
    )


def beyond_chance(sequences: Sequences) -> float:
    """The strength of an alignment that the whole comparison would give by chance once in a hundred times."""
    return float(np.log2(100 * len(sequences.starts)))
