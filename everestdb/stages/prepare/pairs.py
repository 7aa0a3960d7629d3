"""Step 3: segments that recur, from all representatives against all."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import UNKNOWN, Sequences
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.sequences import WORKING_TABLES, working


@parameters("pairs")
class Pairing:
    max_evalue: float = parameter(
        0.01, "A looser one lets chance alignments join unrelated clusters.", least=1e-100, most=1000
    )
    shapes: int = parameter(2, "Shapes of seed word. More find more remote homologues, more slowly.", least=1, most=6)
    words_per_column: float = parameter(
        2.0, "Seed words of each shape. More find more, more slowly.", least=0.1, most=100
    )
    chance_windows: float = parameter(
        150.0, "Unrelated diagonals that a query may pass to the gapped filter.", least=1, most=1e6
    )
    full_residues: int = parameter(
        14_000_000, "A larger input gets fewer and rarer seeds, so that its cost stays linear."
    )
    depth: int = parameter(
        12, "Alignments over any residue. A family needs few to hold together: models find the rest."
    )
    min_segment: int = parameter(18, "Anything shorter is a motif, not a domain.", least=1)
    kept_of_repeat: int = parameter(30, "Residues compared at either end of a repeat of short units: enough to align.")
    unit_strength: float = parameter(30.0, "The strength given to the units of a repeat: that of a clear alignment.")

    def effort(self) -> search.Effort:
        return search.Effort(self.max_evalue, self.shapes, self.words_per_column, self.chance_windows, self.depth)


@stage(reads=[*WORKING_TABLES, "repeats"], writes=["segments"])
def pairs(step: Step, pairing: Pairing) -> Iterator[Output]:
    sequences, _, is_new = working(step)
    sequences, repeats = sequences._replace(residues=sequences.residues.copy()), step.read("repeats")
    for sequence, start, stop, unit in repeats.iter_rows():
        kept = max(unit, pairing.kept_of_repeat)
        sequences.codes(sequence)[start + kept : stop - kept] = UNKNOWN
    pieces, space = search.pieces(sequences.lengths * is_new), int(sequences.lengths.sum())
    lengths = (pieces["stop"] - pieces["start"]).to_numpy()
    tasks = [pieces[task.start : task.stop] for task in search.tasks(lengths, search.task_columns(space))]
    for found in step.resumable_map(_alignments, tasks, sequences, is_new, space, pairing):
        yield "segments", found
    yield "segments", _units(repeats.filter(is_new[repeats["sequence_id"].to_numpy()]), pairing)


def _alignments(
    pieces: pl.DataFrame, sequences: Sequences, is_new: np.ndarray, space: int, pairing: Pairing
) -> pl.DataFrame:
    queries = profiles.Profiles.of([profiles.from_sequence(sequences.codes(k)[a:b]) for k, a, b in pieces.iter_rows()])
    # Each pair once; but after an add, the new sequences meet the old ones too.
    first_targets = pieces["sequence_id"].to_numpy() + 1 if is_new.all() else None
    effort = pairing.effort().thinned(space, pairing.full_residues)
    hits = search.find(queries, sequences, space, effort, first_targets)
    piece = pieces[hits["profile"]]
    hits = hits.with_columns(query_id=piece["sequence_id"], offset=piece["start"]).filter(
        pl.col("query_id") != pl.col("sequence_id"), pl.col("stop") - pl.col("start") >= pairing.min_segment
    )
    first_id = int(sequences.starts[pieces["sequence_id"][0]] + pieces["start"][0]) << 24
    hits = hits.with_columns(origin_id=first_id + pl.int_range(pl.len()))
    query_side = hits.with_columns(
        sequence_id="query_id",
        start=pl.col("offset") + pl.col("first_column"),
        stop=pl.col("offset") + pl.col("last_column"),
    )
    return pl.concat([hits, query_side]).select("origin_id", "sequence_id", "start", "stop", "strength")


def _units(repeats: pl.DataFrame, pairing: Pairing) -> pl.DataFrame:
    """Each repeat's units as segments of one origin, so that a model of a single unit can form."""
    unit = pl.col("unit_length")
    return (
        repeats.filter(unit >= pairing.min_segment)
        .with_columns(
            origin_id=-1 - pl.int_range(pl.len()), start=pl.int_ranges("start", pl.col("stop") - unit + 1, unit)
        )
        .explode("start")
        .select("origin_id", "sequence_id", "start", stop=pl.col("start") + unit, strength=pairing.unit_strength)
    )
