"""Arrays kept in files, for what grows with the homology in the input and so cannot be budgeted beforehand.

They are as quick as any array while memory is free, and the system writes them out when it is not.
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import numpy.typing as npt
import polars as pl

ZEROS_AT_A_TIME = 2**20


class Spill(NamedTuple):
    """Its files have no names, so each is gone with its array, even after a kill."""

    folder: Path | None

    def columns(self, frames: Iterable[pl.DataFrame]) -> dict[str, np.ndarray]:
        """The numeric columns of one or more frames, end to end."""
        files: dict[str, tuple[IO[bytes], np.dtype]] = {}
        for frame in frames:
            for column in frame:
                values = np.ascontiguousarray(column.to_numpy())
                if column.name not in files:
                    files[column.name] = tempfile.TemporaryFile(dir=self.folder), values.dtype  # noqa: SIM115
                files[column.name][0].write(values.data)
        return {name: _mapped(*file) for name, file in files.items()}

    def zeros(self, length: int, dtype: npt.DTypeLike) -> np.ndarray:
        # They are really written: filling a sparse file on a full disk would kill the process without a word.
        sizes = (min(ZEROS_AT_A_TIME, length - first) for first in range(0, length + 1, ZEROS_AT_A_TIME))
        return self.columns(pl.DataFrame({"zeros": np.zeros(size, dtype)}) for size in sizes)["zeros"]


def _mapped(file: IO[bytes], dtype: np.dtype) -> np.ndarray:
    with file:
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+")) if file.tell() else np.empty(0, dtype)
