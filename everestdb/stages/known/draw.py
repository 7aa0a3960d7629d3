"""The known families join the discovered ones, whose domains are drawn only where they leave room."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.engine.statistics import MAX_EVALUE, Scale
from everestdb.kernels import align
from everestdb.kernels.alphabet import Sequences, decode
from everestdb.kernels.fitting import align_within
from everestdb.kernels.paths import cigars
from everestdb.kernels.profiles import CONSENSUS, from_bytes
from everestdb.library import competition, stretches
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.flags import family_flags
from everestdb.staging.known import IS_GIVEN, IS_MEMBER
from everestdb.staging.sequences import all_sequences

FAMILIES_PER_TASK = 200


@stage(
    reads=["sequences", "known_records", "known_models", "domain_records"],
    writes=["family_records", "family_models", "domain_records"],
)
def draw(step: Step) -> Iterator[Output]:
    known, models, sequences = step.read("known_records"), step.read("known_models"), all_sequences(step)
    if models.is_empty():
        return
    discovered = stretches.resolved_around(step.read("all_domains"), known)
    step.delete("domain_records")
    yield "domain_records", discovered

    members = known.filter(IS_MEMBER)
    tasks = [(task, members.join(task, "family", "semi")) for task in models.iter_slices(FAMILIES_PER_TASK)]
    domains = pl.concat(step.map(_aligned, tasks, sequences))
    domains = competition.with_architecture(domains, ~IS_GIVEN, *competition.BEST_FIRST)
    origin = pl.when(IS_GIVEN).then(pl.lit("known")).otherwise(pl.lit("inferred"))
    yield (
        "domain_records",
        domains.with_columns(support=1.0, confidence=pl.when(IS_GIVEN).then(1.0), origin=origin).drop("role"),
    )
    yield "family_models", models
    consensus = pl.Series([decode(from_bytes(stored)[:, CONSENSUS]) for stored in models["profile"]])
    yield "family_records", models.select(
        "family", confidence=1.0, consensus=consensus, flags=family_flags(domains, sequences), round=0, cluster_id=0
    )  # fmt: skip


def _aligned(task: tuple[pl.DataFrame, pl.DataFrame], sequences: Sequences) -> pl.DataFrame:
    """The members with a `cigar`, and with their model's scores unless they have a library's."""
    models, members = task[0], task[1].sort("family", "sequence_id", "start", "stop")
    starts, stops = sequences.spans(members)
    edges = np.cumsum([0, *members["family"].rle().struct.field("len")])
    lines, bits, evalues = [], [], []
    for (stored, threshold), first, last in zip(models["profile", "threshold"].rows(), edges, edges[1:], strict=False):
        own_lines, scores = _along(from_bytes(stored), sequences.residues, starts[first:last], stops[first:last])
        lines += own_lines
        bits.append(Scale.bits(scores))
        evalues.append(MAX_EVALUE * 2.0 ** (threshold - bits[-1]))
    return members.with_columns(
        pl.col("bit_score").fill_null(pl.Series(np.concatenate(bits), dtype=pl.Float32)),
        pl.col("evalue").fill_null(pl.Series(np.concatenate(evalues))),
        cigar=pl.Series(lines),
    )


def _along(
    rows: np.ndarray, residues: np.ndarray, starts: np.ndarray, stops: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Each whole stretch against every column, and its score. What the columns cannot hold is an insertion."""
    hits, paths = align_within(rows, residues, starts, stops, 1)
    box = hits[:, align.BOX]
    firsts = np.maximum(starts[box], hits[:, align.START] - hits[:, align.FIRST_COLUMN])
    lasts = np.minimum(stops[box], hits[:, align.STOP] + len(rows) - hits[:, align.LAST_COLUMN])
    lines = [f"{length}I{len(rows)}D" for length in stops - starts]
    held = cigars(paths, np.arange(len(hits)), firsts, lasts, len(rows))
    for member, before, line, after in zip(box, firsts - starts[box], held, stops[box] - lasts, strict=True):
        lines[member] = f"{before}I" * bool(before) + line + f"{after}I" * bool(after)
    return lines, np.bincount(box, hits[:, align.SCORE], len(starts))
