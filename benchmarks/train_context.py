"""Train the network that predicts a profile's remote relatives, and install it.

    python benchmarks/train_context.py DATA

Each Pfam family of the training sets is aligned. A few neighbouring members make a profile, and the network learns
what the members unlike them have in each column. It sees no clans, and none of the families that are held out.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from adamw import AdamW
from threadpoolctl import threadpool_limits
from training_sets import SOURCES, labelled_domains, shuffled

from everestdb import trained
from everestdb.engine import context
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import BACKGROUND, encode
from everestdb.kernels.fitting import MIN_SCORE, align_within, model_of
from everestdb.kernels.paths import lay_out

MIN_MEMBERS, MOST_OF_A_SET, MOST_COLUMNS = 5, 30, 400
SUBFAMILY_SIZES = (2, 3, 4, 6, 8, 12, 20, 35)
REMOTE_IDENTITY = 0.27
N_TRAITS, N_CONTEXT = 16, 64
N_STEPS, PROFILES_A_STEP, RATE, DECAY = 14_000, 12, 4e-3, 0.05

Example = tuple[np.ndarray, np.ndarray]  # A profile's rows, and the weights of the remote residues in each column.


def alignments(data: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each family's cells and insertions."""
    stretch = pl.col("residues").str.slice(pl.col("seq_start") - 1, pl.col("seq_end") - pl.col("seq_start") + 1)
    members = []
    for name in SOURCES:
        own = labelled_domains(data, name).join(read_proteins(data / f"{name}.fasta.gz").proteins, "protein")
        own = own.filter(~pl.col("is_held_out")).select("family", stretch).unique().sort(pl.all())
        members.append(shuffled(own, "residues", "context").group_by("family", maintain_order=True).head(MOST_OF_A_SET))
    families = pl.concat(members).group_by("family").agg("residues").sort("family")
    for stretches in families.filter(pl.col("residues").list.len() >= MIN_MEMBERS)["residues"]:
        residues, starts, lengths = encode(stretches)
        rows = model_of(residues, starts, starts + lengths)[:MOST_COLUMNS]
        hits, paths = align_within(rows, residues, starts, starts + lengths, MIN_SCORE)
        yield lay_out(paths, np.arange(len(hits)), residues, len(rows))[:2]


def examples_of(cells: np.ndarray, inserted: np.ndarray, generator: np.random.Generator) -> Iterator[Example]:
    def counts(members: np.ndarray) -> np.ndarray:
        return profiles.column_counts(cells[members], inserted[members], profiles.sequence_weights(cells[members]))

    is_residue = (cells < 20).astype(np.float32)
    letters = (cells[:, :, None] == np.arange(20)).reshape(len(cells), -1).astype(np.float32)
    identity = letters @ letters.T / (is_residue @ is_residue.T + 1)
    for size in np.repeat([size for size in SUBFAMILY_SIZES if size < len(cells)], 2):
        nearness = identity[generator.integers(len(cells))] + generator.normal(0, 0.05, len(cells))
        near = np.argsort(-nearness)[:size]
        remote = np.setdiff1d(np.flatnonzero(identity[near].max(axis=0) < REMOTE_IDENTITY), near)
        if len(remote):
            own, target = counts(near), counts(remote)[:, :20]
            is_there = own[:, :20].any(axis=1)
            # More remote members make a surer target, but are no more independent families.
            yield profiles.from_counts(own[is_there]), target[is_there] / target.sum(axis=1).max() ** 0.7


def gradients(weights: context.Weights, batch: list[Example]) -> list[np.ndarray]:
    """Of the cross-entropy."""
    rows, targets = map(np.concatenate, zip(*batch, strict=True))
    inputs, places = context.inputs_of(rows), context.spaced(np.cumsum([0, *(len(own) for own, _ in batch)]))
    predicted, (windows, both) = context.forward(weights, inputs, places)
    error = (predicted * targets.sum(axis=1, keepdims=True) - targets) / 2000
    _, of_traits, of_context = np.split(
        error @ weights.output[:-1].T * (both > 0), [-N_TRAITS - N_CONTEXT, -N_CONTEXT], 1
    )
    by_tap = (of_context @ weights.window[:-1].T).reshape(len(rows), -1, N_TRAITS)
    laid_out = np.zeros((places[-1] + context.REACH + 1, N_TRAITS), np.float32)
    for tap in range(by_tap.shape[1]):
        laid_out[places + tap - context.REACH] += by_tap[:, tap]
    of_traits = of_traits + laid_out[places] * (both[:, -N_TRAITS - N_CONTEXT : -N_CONTEXT] > 0)
    layers = (inputs, of_traits), (windows, of_context), (both, error)
    return [np.vstack([seen.T @ wrong, wrong.sum(axis=0)]) for seen, wrong in layers]


def fitted(examples: list[Example], generator: np.random.Generator) -> context.Weights:
    """By AdamW."""
    n_seen = context.N_INPUTS + N_TRAITS + N_CONTEXT
    shapes = (context.N_INPUTS, N_TRAITS), ((2 * context.REACH + 1) * N_TRAITS, N_CONTEXT), (n_seen, len(BACKGROUND))
    weights = context.Weights(*(generator.normal(0, 0.5 / n**0.5, (n + 1, m)).astype(np.float32) for n, m in shapes))
    optimiser = AdamW(weights, N_STEPS, RATE, DECAY)
    for step in range(1, N_STEPS + 1):
        slopes = gradients(weights, [examples[k] for k in generator.integers(len(examples), size=PROFILES_A_STEP)])
        optimiser.descend(step, slopes)
    return weights


def main(data: Path) -> None:
    generator = np.random.default_rng(0)
    with threadpool_limits(1):
        examples = [example for aligned in alignments(data) for example in examples_of(*aligned, generator)]
        np.savez(trained.context_file(), **fitted(examples, generator)._asdict())
    print(f"Wrote {trained.context_file()} from {len(examples):,} profiles")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
