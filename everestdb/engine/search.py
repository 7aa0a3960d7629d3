"""Profiles against sequences: seeds, a gapped band, then full alignment. Every search in everestdb is this one."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from everestdb.engine.statistics import Scale, unbiased
from everestdb.errors import InputError
from everestdb.kernels import align, seeds, windows
from everestdb.kernels.alphabet import PADDING, Sequences
from everestdb.kernels.boxes import promising_boxes
from everestdb.kernels.profiles import MAX_COLUMNS, UNITS_PER_BIT, Profiles

CHUNK_RESIDUES = 16_000_000  # Indexed at a time: enough to fill the lanes for most words.
# Searched at a time. Each task indexes all the targets, so more of them need larger tasks to pay for that.
TASK_COLUMNS, MAX_TASK_COLUMNS, RESIDUES_PER_TASK_COLUMN = 300_000, 1_500_000, 32
MIN_LOAD = 100  # A shorter profile counts as this long.
DIAGONALS_PER_COLUMN = 8  # Of a task. Profiles of large families are searched fewer at a time, so as to hold no more.
PIECE_OVERLAP = 200
THINNING = 0.8  # The words that are kept are the rarer ones, so their matches fall faster than their number.
MIN_WORDS = 0.25  # In a column. With fewer, even clear homologues are missed, and indexing is most of the cost anyway.
BAND_SLACK = 2 * UNITS_PER_BIT  # What a gap too long for the band may be worth.


class Effort(NamedTuple):
    max_evalue: float = 1.0
    shapes: int = 2
    words_per_column: float = 2.0  # For each shape.
    chance_windows: float = 400.0  # Unrelated diagonals that a profile may pass to the band.
    # For all profiles or for each: when not 0, about this many of the best alignments over any column.
    depth: int | np.ndarray = 0

    def thinned(self, space: int, full_residues: int) -> "Effort":
        """With fewer seeds in a search of over `full_residues`, so that a profile's cost stops growing with it.

        Shapes go before words, because each is indexed apart and the second adds less than the first.
        """
        share = min(1.0, full_residues / max(space, 1)) ** THINNING
        shapes = max(1, round(share * self.shapes))
        words = max(self.words_per_column * (share * self.shapes / shapes), min(MIN_WORDS, self.words_per_column))
        return self._replace(shapes=shapes, words_per_column=words)


def task_columns(space: int) -> int:
    """The size of a task that searches this many residues."""
    return min(MAX_TASK_COLUMNS, max(TASK_COLUMNS, space // RESIDUES_PER_TASK_COLUMN))


def tasks(lengths: np.ndarray, columns: int = TASK_COLUMNS, multiple: int = 2) -> list[range]:
    """Runs of profiles to search together, of equal size. Their number is a multiple of `multiple`."""
    load = np.cumsum(np.maximum(lengths, MIN_LOAD))
    if not len(load):
        return []
    n_tasks = multiple * -(-load[-1] // (multiple * columns))
    edges = np.unique([0, *np.searchsorted(load, np.arange(1, n_tasks) * load[-1] / n_tasks), len(load)])
    return [range(first, last) for first, last in itertools.pairwise(edges)]


def runs(ids: pl.Series) -> list[tuple[int, slice]]:
    """Each id of a sorted column, with its rows."""
    values, firsts = np.unique(ids.to_numpy(), return_index=True)
    return list(zip(values.tolist(), map(slice, firsts.tolist(), [*firsts[1:].tolist(), len(ids)]), strict=True))


def pieces(lengths: np.ndarray) -> pl.DataFrame:
    """Sequences as overlapping stretches that are short enough to be profiles: sequence_id, start, stop."""
    return (
        pl.DataFrame({"length": lengths})
        .with_row_index("sequence_id")
        .filter(pl.col("length") > 0)
        .with_columns(start=pl.int_ranges(0, (pl.col("length") - PIECE_OVERLAP).clip(1), MAX_COLUMNS - PIECE_OVERLAP))
        .explode("start")
        .select("sequence_id", "start", stop=pl.min_horizontal("length", pl.col("start") + MAX_COLUMNS))
        .cast(pl.Int32)
    )


def find(
    profiles: Profiles, targets: Sequences, space: int, effort: Effort, first_targets: np.ndarray | None = None
) -> pl.DataFrame:
    """Alignments by profile, sequence and start, with E-values for a search of `space` residues.

    Coordinates count from zero with exclusive ends. Profile k skips the sequences before first_targets[k].
    """
    found = []
    for index, scale, boxes in promising(profiles, targets, space, effort, first_targets):
        hits, paths = align.align(
            profiles.one(index), targets.residues, boxes, scale.score_at(effort.max_evalue), True, True
        )
        found.append((index, scale, hits, paths))
    return _as_frame(found, targets, effort)


def promising(
    profiles: Profiles, targets: Sequences, space: int, effort: Effort, first_targets: np.ndarray | None = None
) -> Iterator[tuple[int, Scale, np.ndarray]]:
    """What passes the filters: in order, each profile that has any diagonal, with its scale and its boxes."""
    if len(targets.starts) > 1 << windows.SEQUENCE_BITS:
        raise InputError(f"{len(targets.starts):,} sequences are past the limit of {1 << windows.SEQUENCE_BITS:,}.")
    n_profiles = len(profiles.offsets) - 1
    depths = np.broadcast_to(effort.depth, n_profiles).astype(np.int64)
    keys = _diagonals(profiles, targets, space, effort, depths, first_targets)
    if keys is None:
        for half in np.array_split(np.arange(n_profiles), 2):
            fewer = Profiles.of([profiles.one(index) for index in half])
            firsts = None if first_targets is None else first_targets[half]
            for index, scale, boxes in promising(fewer, targets, space, effort._replace(depth=depths[half]), firsts):
                yield int(half[index]), scale, boxes
        return
    edges = np.append(
        np.searchsorted(keys, np.arange(n_profiles) << windows.SEQUENCE_BITS + windows.OFFSET_BITS), len(keys)
    )
    for index in np.flatnonzero(np.diff(edges)).tolist():
        rows = profiles.one(index)
        scale = Scale.of(rows, space)
        bar = min(255, max(1, scale.score_at(effort.max_evalue) - BAND_SLACK))  # Even an unused lane reaches 0.
        yield index, scale, promising_boxes(rows, keys[edges[index] : edges[index + 1]], *targets, bar, depths[index])


def find_within(profiles: Profiles, targets: Sequences, stretches: pl.DataFrame, effort: Effort) -> pl.DataFrame:
    """As `find`, but with no filters, in rows of profile, sequence_id, start and stop that come in order of profile.

    The rows also bring the `chances` that `find` gave for their profile.
    """
    spans, found = np.column_stack(targets.spans(stretches)), []
    for index, own in runs(stretches["profile"]):
        rows = profiles.one(index)
        scale, boxes = Scale(stretches["chances"][own.start]), np.insert(spans[own], [0, 0], [0, len(rows)], axis=1)
        hits, paths = align.align(rows, targets.residues, boxes, scale.score_at(effort.max_evalue), True, True)
        found.append((index, scale, hits, paths))
    return _as_frame(found, targets, effort)


def path_column(offsets: np.ndarray, steps: np.ndarray) -> pl.Series:
    """By way of a table, since pl.Series would wait for pyarrow.compute to be imported."""
    return pl.DataFrame(pa.record_batch({"path": pa.LargeListArray.from_arrays(offsets, steps)}))["path"]


def window_bars(lengths: np.ndarray, space: int, effort: Effort) -> np.ndarray:
    """For each profile, what a sequence must score with it somewhere, without gaps, to be aligned at all."""
    # A small search keeps the bar of a middling one, or unrelated windows would be most of its work.
    cells = 0.13 * np.maximum(lengths, 1) * max(space, 4_000_000)
    return np.rint(UNITS_PER_BIT * np.log2(cells / effort.chance_windows)).astype(np.int64)


def _diagonals(
    profiles: Profiles,
    targets: Sequences,
    space: int,
    effort: Effort,
    depths: np.ndarray,
    first_targets: np.ndarray | None,
) -> np.ndarray | None:
    """Sorted; or None if there are too many, and several profiles to share them between."""
    lengths = np.diff(profiles.offsets)
    room = DIAGONALS_PER_COLUMN * task_columns(len(targets.residues)) if len(lengths) > 1 else 2**62
    bars = window_bars(lengths, space, effort)
    allowance = np.repeat(np.where(depths, windows.ALLOWANCE_PER_DEPTH * depths, 2**62), lengths // 16 + 1)
    first_positions = np.zeros_like(lengths)
    if first_targets is not None:
        is_last = first_targets == len(targets.starts)
        first_positions = np.where(is_last, 2**40, targets.starts[first_targets - is_last])
    likely = seeds.likely_classes(profiles.rows)
    words = [
        seeds.profile_words(*likely, profiles.offsets, shape, float(effort.words_per_column))
        for shape in seeds.SHAPES[: effort.shapes]
    ]
    found, spaced = [np.empty(0, np.int64)], (windows.spaced(profiles), profiles.offsets)
    first = int(np.searchsorted(targets.starts, first_positions.min(initial=2**40)))
    index = np.empty(0, np.int32)  # Used again and again, because fresh memory costs as much as filling it.
    while first < len(targets.starts):
        last = int(np.searchsorted(targets.starts, targets.starts[first] + CHUNK_RESIDUES))
        origin = targets.starts[first] - PADDING
        residues = targets.residues[origin : targets.starts[last - 1] + targets.lengths[last - 1] + PADDING]
        starts = targets.starts[first:last] - origin
        if len(index) < len(residues):
            index = np.empty(len(residues) * 9 // 8, np.int32)
        for shape, wanted in zip(seeds.SHAPES, words, strict=False):
            positions = seeds.target_words(residues, shape, wanted[0], index)
            keys = windows.diagonals(
                *spaced, wanted, residues, starts, positions, bars, first_positions - origin, allowance, room
            )
            keys = keys[keys >= 0]
            if (room := room - len(keys)) < 0:
                return None
            found.append(keys + (first << windows.OFFSET_BITS))
        first = last
    merged = np.concatenate(found)
    merged.sort()
    return merged


def _as_frame(
    found: list[tuple[int, Scale, np.ndarray, np.ndarray]], targets: Sequences, effort: Effort
) -> pl.DataFrame:
    counts = [len(hits) for _, _, hits, _ in found]
    hits = np.concatenate([np.empty((0, 8), np.int64), *(hits for _, _, hits, _ in found)])
    steps = np.concatenate([np.empty(0, np.int16), *(paths for *_, paths in found)])
    scale = Scale(*np.repeat(np.array([scale for _, scale, _, _ in found]).reshape(-1, 1), counts, axis=0).T)
    sequence = targets.at(hits[:, align.START])
    score = unbiased(hits)
    frame = {
        "profile": np.repeat([index for index, *_ in found], counts).astype(np.int32),
        "sequence_id": sequence.astype(np.int32),
        "start": (hits[:, align.START] - targets.starts[sequence]).astype(np.int32),
        "stop": (hits[:, align.STOP] - targets.starts[sequence]).astype(np.int32),
        "first_column": hits[:, align.FIRST_COLUMN].astype(np.int32),
        "last_column": hits[:, align.LAST_COLUMN].astype(np.int32),
        "bit_score": scale.bits(score).astype(np.float32),
        "evalue": scale.evalue(score),
        "chances": scale.chances,
        "strength": (scale.bits(score) - np.log2(scale.chances)).astype(np.float32),
        "path": path_column(np.append(0, np.cumsum(hits[:, align.N_RUNS])), steps),
    }
    return pl.DataFrame(frame).filter(pl.col("evalue") <= effort.max_evalue).sort("profile", "sequence_id", "start")
