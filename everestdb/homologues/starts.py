"""What the user gives to search with: proteins, alignments and models."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from everestdb.database import protein_sets
from everestdb.database.alignment import match_columns
from everestdb.database.protein_sets import Paths
from everestdb.database.queries import Row
from everestdb.errors import InputError
from everestdb.inputs import sources
from everestdb.inputs.alignments import Alignment, is_stockholm, read_alignments
from everestdb.inputs.hmm_files import is_hmm_file, read_hmms
from everestdb.kernels.alphabet import decode
from everestdb.kernels.profiles import CONSENSUS

_STRETCH = re.compile(r"(.+)/(\d{1,9})-\d{1,9}")
_COLUMN = re.compile("[A-Z-]")


class Member(NamedTuple):
    protein: str
    seq_start: int
    row: str  # As in A3M.

    def as_row(self) -> Row:
        residues = self.row.replace("-", "").upper()
        steps = groupby("D" if letter == "-" else "I" if letter.islower() else "M" for letter in self.row)
        return {
            "protein": self.protein,
            "seq_start": self.seq_start,
            "seq_end": self.seq_start + len(residues) - 1,
            "residues": residues,
            "cigar": "".join(f"{len(list(run))}{step}" for step, run in steps),
        }

    def part(self, first: int, last: int) -> "Member":
        places = [column.start() for column in _COLUMN.finditer(self.row)]
        before, row = self.row[: places[first]], self.row[places[first] : places[last - 1] + 1]
        return Member(self.protein, self.seq_start + len(before.replace("-", "")), row)


class Start(NamedTuple):
    name: str
    residues: str  # One for each column: of a family, its consensus.
    members: tuple[Member, ...] = ()
    model: np.ndarray | None = None  # An HMM, as a profile.

    def part(self, first: int, last: int) -> "Start":
        members = (member.part(first, last) for member in self.members)
        return Start(
            self.name,
            self.residues[first:last],
            tuple(member for member in members if member.row.strip("-")),
            None if self.model is None else self.model[first:last],
        )


class Starts(NamedTuple):
    by_name: dict[str, Start]
    files: list[str]
    warnings: list[str]


def read_starts(paths: Paths, aligned: bool = False) -> Starts:
    """Stockholm and HMM files are told by their content. FASTA is one alignment if `aligned`."""
    given = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    families = sources.expand(given)[0] if aligned else [one for one in given if is_hmm_file(one) or is_stockholm(one)]
    starts = [start for path in families for start in _families(path)]
    files, warnings = list(map(str, families)), []
    if (others := [path for path in given if path not in families and not aligned]) or not families:
        proteins = protein_sets.from_files(others)
        starts += [Start(*row) for row in proteins.proteins["protein", "residues"].iter_rows()]
        files, warnings = files + proteins.files, proteins.warnings
    for name, count in Counter(start.name for start in starts).items():
        if count > 1:
            raise InputError(f"{count} queries are named {name!r}.", hint="Give each a name of its own.")
    return Starts({start.name: start for start in starts}, files, warnings)


def _families(path: Path) -> Iterator[Start]:
    if not is_hmm_file(path):
        yield from map(_of_alignment, read_alignments(path))
        return
    from everestdb.engine.hmmer import profile_of  # Brings in pyhmmer.

    for hmm in read_hmms(path):
        model = profile_of(hmm)
        yield Start(hmm.name, decode(model[:, CONSENSUS]), model=model)


def _of_alignment(alignment: Alignment) -> Start:
    members = tuple(
        Member(stretch[1], int(stretch[2]), row) if (stretch := _STRETCH.fullmatch(name)) else Member(name, 1, row)
        for name, row in zip(alignment.row_names, alignment.rows, strict=True)
    )
    if re.fullmatch("[A-Z]+", members[0].row):  # As in the A3M file of one protein, whose structure may be wanted.
        return Start(alignment.name, members[0].row, members)
    columns = (Counter(column) for column in zip(*map(match_columns, alignment.rows), strict=True))
    consensus = "".join(max(counts.keys() - {"-"}, key=lambda a: (counts[a], a), default="X") for counts in columns)
    return Start(alignment.name, consensus, members)
