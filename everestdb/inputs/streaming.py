"""The proteins of one FASTA file, a batch at a time, for files that are larger than memory."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import polars as pl

from everestdb.errors import InputError
from everestdb.inputs import sources
from everestdb.inputs.accepting import accept
from everestdb.inputs.fasta_reader import COMMENT_MARKS, LEADING_BLANKS, read_fasta
from everestdb.inputs.lines import Line, Lines, excerpt
from everestdb.inputs.names import STDIN, stored_path
from everestdb.inputs.records import Record

BATCH_CHARACTERS = 4_000_000
PROTEINS = pl.Schema(dict.fromkeys(["protein", "description", "residues"], pl.String()))


class ProteinStream:
    """Iterate once. The first batch is read at once, so that the wrong kind of file is refused before any work."""

    def __init__(self, path: str | Path) -> None:
        path = Path(path)
        self.source, self.path = sources.possible_names(path)[0], stored_path(path)
        self.n_records = 0
        self._lines = Lines(path)
        self._batches = (self._proteins(body) for body in _bodies(self._lines))
        self._first = next(self._batches)
        # A checksum would take a reading of its own.
        is_file = path != STDIN and path.is_file()
        self.identity = f"{self.path} {(path.stat().st_size, path.stat().st_mtime_ns) if is_file else ''}"

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return chain([self._first], self._batches)

    @property
    def sha256(self) -> str:
        """Of what has been read so far."""
        return self._lines.sha256

    def _proteins(self, body: list[Line]) -> pl.DataFrame:
        # Nothing is looked up by these names, so one that is used twice is no error.
        parsed = (r._replace(is_aligned=True) for r in read_fasta(self._lines, body) if isinstance(r, Record))
        records = accept(self._lines, parsed)[0]
        self.n_records += len(records)
        return pl.DataFrame(list(zip(*records, strict=True))[1:4], PROTEINS, orient="col")


def _bodies(lines: Lines) -> Iterator[list[Line]]:
    """Runs of whole records. The last is never a short one, which alone could pass for DNA or be empty."""
    held: list[Line] = []
    body: list[Line] = []
    size = 0
    for line in lines:
        text = line[1].lstrip(LEADING_BLANKS)
        if text.startswith(">"):
            if size > BATCH_CHARACTERS:
                if held:
                    yield held
                held, body, size = body, [], 0
        elif not body:
            if text and not text.startswith(COMMENT_MARKS):
                raise lines.error(line[0], f"not a FASTA file: it starts with {excerpt(text)}.")
            continue
        body.append(line)
        size += len(text)
        if size > 10 * BATCH_CHARACTERS:  # No protein is so long, and the reader says so.
            break
    if not body:
        raise InputError(f"{lines.name} is empty.")
    yield held + body
