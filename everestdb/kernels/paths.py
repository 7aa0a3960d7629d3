"""Reading alignments' paths: which residue stands in which column."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import ABSENT, DELETED


class Paths(NamedTuple):
    """Alignment k starts at residue starts[k] and first_columns[k], and follows runs[offsets[k] : offsets[k + 1]]."""

    starts: np.ndarray
    first_columns: np.ndarray
    offsets: np.ndarray
    runs: np.ndarray

    @classmethod
    def of(cls, hits: pl.DataFrame, origins: np.ndarray) -> "Paths":
        """The paths of the engine's hits. `origins` has the place of each sequence in its packed array."""
        return cls(
            origins[hits["sequence_id"].to_numpy()] + hits["start"].to_numpy(),
            hits["first_column"].to_numpy().astype(np.int64),
            np.append(0, np.cumsum(hits["path"].list.len().to_numpy(), dtype=np.int64)),
            hits["path"].explode(empty_as_null=False).to_numpy(writable=True),
        )

    def between(self, first: int, last: int) -> "Paths":
        return Paths(self.starts[first:last], self.first_columns[first:last], self.offsets[first : last + 1], self.runs)


@kernel
def lay_out(
    paths: Paths, which: np.ndarray, residues: np.ndarray, n_columns: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By alignment and column: the cell, the residues inserted after it (255 at most), and its position.

    A deleted column has the next residue's position. Columns beyond the alignment continue its end diagonals.
    """
    cells = np.full((len(which), n_columns), ABSENT, np.int8)
    inserted, positions = np.zeros(cells.shape, np.uint8), np.empty(cells.shape, np.int64)
    for index, path in enumerate(which):
        position, column = paths.starts[path], paths.first_columns[path]
        for before in range(column):
            positions[index, before] = position - column + before
        for k, run in enumerate(paths.runs[paths.offsets[path] : paths.offsets[path + 1]]):
            if k % 2 == 0:
                for i in range(run):
                    cells[index, column + i], positions[index, column + i] = residues[position + i], position + i
                position, column = position + run, column + run
            elif run > 0:
                inserted[index, column - 1] = min(255, run)
                position += run
            else:
                for i in range(-run):
                    cells[index, column + i], positions[index, column + i] = DELETED, position
                column -= run
        for after in range(column, n_columns):
            positions[index, after] = position + after - column
    return cells, inserted, positions


def cigars(paths: Paths, which: np.ndarray, starts: np.ndarray, stops: np.ndarray, n_columns: int) -> list[str]:
    """These alignments, carried straight on to `starts` and `stops`, against every column."""
    lines = []
    for path, start, stop in zip(which.tolist(), starts.tolist(), stops.tolist(), strict=True):
        runs = paths.runs[paths.offsets[path] : paths.offsets[path + 1]].tolist()
        before = int(paths.starts[path]) - start
        skipped = int(paths.first_columns[path]) - before
        runs[0] += before
        runs[-1] += stop - start - sum(run for run in runs if run > 0)
        steps = [
            (skipped, "D"),
            *((abs(run), "M" if k % 2 == 0 else "I" if run > 0 else "D") for k, run in enumerate(runs)),
        ]
        steps.append((n_columns - sum(count for count, kind in steps if kind != "I"), "D"))
        lines.append("".join(f"{count}{kind}" for count, kind in steps if count))
    return lines
